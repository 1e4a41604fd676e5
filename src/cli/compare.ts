import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import type { Comparison } from '../metrics/compare/comparison';
import { StoredRuns } from '../store/stored-runs';
import { compareStored, previousOf } from '../workflows/compare/compare';
import { showComparison } from './comparison';
import { openRun } from './episode-source';
import { EXIT } from './exit-codes';
import { printJson, printResult } from './output';

export async function compare(
  names: string[],
  flags: { suite?: string; task?: string; json?: boolean },
): Promise<number> {
  const [first = 'previous', second, ...more] = names;
  if (more.length > 0) throw new SetupError(`Name two runs to compare, not ${names.length}.`);
  const { dir, stored: after } = await openRun(second, flags);
  const before =
    first === 'previous'
      ? await previousOf(dir, new StoredRuns(), after)
      : (await openRun(first, flags)).stored;
  if (!before)
    throw new SetupError(
      'No earlier run of the same kind shares a graded task with that one. Name two runs.',
    );

  if (before.file === after.file)
    throw new SetupError(
      'Both are the same run. With no run named, the last is compared with the one before it.',
    );

  const comparison = await compareStored({ before, after }, flags.task);
  const changed = comparison.changed.map(({ task }) => task);
  if (flags.task !== undefined && !changed.includes(flags.task))
    throw new SetupError(
      `"${flags.task}" is no task that changed. ${changed.length > 0 ? suggestion(flags.task, changed) : 'None did.'}`,
    );
  if (flags.json) printJson(comparison);
  else printResult(showComparison(comparison, flags.task));
  return exitCodeOf(comparison);
}

function exitCodeOf({ verdict, tasks, missing }: Comparison): number {
  if (verdict === 'worse') return EXIT.failed;
  return tasks === 0 || missing.before + missing.after > 0 ? EXIT.ungraded : EXIT.passed;
}
