import type { JsonObject } from '../data/json';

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
 * `identifies` is only a guess, and a wrong one would fail whatever the agent did. So it counts only
 * in the tasks that ask for it, and in all others the customer is signed in.
 */
export function signedIn(task: WrittenTask): WrittenTask {
  const { id, description = '', ...rest } = task;
  return { id, description, identified: true, ...rest };
}
