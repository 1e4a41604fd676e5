import { isObject, type JsonObject } from '../../base/data/json';
import { nameInWords } from '../../suite/domain/tool-name';

/** A task as it is written to a file. */
export type WrittenTask = JsonObject & { id: string };

/** An id that is fit for a command line, and that `taken` did not have until now. */
export function claimId(wanted: string, taken: Set<string>): string {
  const stem =
    wanted
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .slice(0, 70)
      .replace(/^-|-$/g, '') || 'task';
  let id = stem;
  for (let n = 2; taken.has(id); n++) id = `${stem}-${n}`;
  taken.add(id);
  return id;
}

/**
 * The task as it is filed. `identifies` is only a guess, and a wrong one would fail whatever the agent
 * did. So it counts only in the tasks that ask for it, and in all others the customer is `signedIn`.
 */
export function generated(task: WrittenTask, signedIn: boolean): WrittenTask {
  const { id, description = '', ...rest } = task;
  return { id, description, generated: true, ...(signedIn && { identified: true }), ...rest };
}

/** The customer knows these too. What they knew stays, since calls and results rest on it. */
export function knowing(task: WrittenTask, more: JsonObject): WrittenTask {
  const { user } = task;
  if (!isObject(user) || !isObject(user.knows)) return task;
  const names = Object.keys(user.knows).map(nameInWords);
  const added = Object.entries(more).filter(([name]) => !names.includes(nameInWords(name)));
  return { ...task, user: { ...user, knows: { ...user.knows, ...Object.fromEntries(added) } } };
}
