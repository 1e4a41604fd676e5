import { groupBy } from '../base/data/group';
import { memoize } from '../base/data/memoize';
import type { PastOutcome } from './latest';

const byTask = memoize((latest: readonly PastOutcome[]) => groupBy(latest, ({ task }) => task));

/** A task's episodes in the newest run that has it. */
export function lastOfTask(latest: readonly PastOutcome[], task: string): PastOutcome[] {
  const own = byTask(latest).get(task) ?? [];
  return own.filter(({ run }) => run === own[0]?.run);
}

/** The results that still speak of their tasks, in any run. The stand-in's are never mixed with a model's. */
export function currentOf(
  latest: readonly PastOutcome[],
  tasks: readonly { id: string; fingerprint?: string }[],
): PastOutcome[] {
  return tasks
    .flatMap(({ id, fingerprint }) =>
      (byTask(latest).get(id) ?? []).filter((one) => one.fingerprint === fingerprint),
    )
    .filter(({ offline }) => offline === latest[0]?.offline);
}
