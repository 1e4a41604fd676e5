import { count, listOf } from '../../base/text/wording';
import type { importTask } from './import-task';

type ImportedTask = ReturnType<typeof importTask>;

/** What the user should know of the imported tasks before running them. */
export function notesOn(tasks: readonly ImportedTask[]): string[] {
  const some = (test: (task: ImportedTask) => unknown, tell: (which: string) => string) => {
    const ids = tasks.filter(test).map(({ id }) => id);
    const named = ids.join().length < 100 ? ` (${listOf(ids, 'and')})` : '';
    return ids.length > 0 ? [tell(count(ids.length, 'task') + named)] : [];
  };
  const fields = new Set(tasks.flatMap((task) => Object.keys(task['x-tau2'] ?? {})));
  return [
    ...[...fields].flatMap((field) =>
      some(
        (task) => task['x-tau2']?.[field] !== undefined,
        (which) =>
          field === 'message_history'
            ? `${which} began part-way through a conversation. Its writes are in "setup", and its messages, under "x-tau2", are not played.`
            : `"${field}" has no equivalent. It is kept under "x-tau2" in ${which}, and has no effect.`,
      ),
    ),
    ...some(
      ({ reward_basis }) => reward_basis?.length === 0,
      (which) =>
        `Nothing is graded in ${which}. tau2-bench passes any agent there; add an "expect" to run them here.`,
    ),
    ...some(
      ({ reward_basis, expect }) => expect.judge && reward_basis?.includes('NL_ASSERTION'),
      (which) =>
        `A judge has a say in ${which}. Without "models.judge" they can fail, but not pass.`,
    ),
    "The customer is Rehearse's own simulator, so pass rates are not comparable with tau2-bench's.",
  ];
}
