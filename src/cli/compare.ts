import { SetupError } from '../base/text/setup-error';
import type { Comparison } from '../metrics/compare/comparison';
import { compare } from '../workflows/compare/compare';
import { storeFolder } from '../workflows/locate';
import { showComparison } from './comparison';
import { EXIT } from './exit-codes';
import { printJson, printResult } from './output';

export async function compareCommand(
  names: string[],
  flags: { suite?: string; task?: string; json?: boolean },
): Promise<number> {
  const [before, after, ...more] = names;
  if (more.length > 0) throw new SetupError(`Name two runs to compare, not ${names.length}.`);
  const comparison = await compare(storeFolder(flags.suite), { before, after, task: flags.task });
  if (flags.json) printJson(comparison);
  else printResult(showComparison(comparison, flags.task));
  return exitCodeOf(comparison);
}

function exitCodeOf({ verdict, tasks, missing }: Comparison): number {
  if (verdict === 'worse') return EXIT.failed;
  return tasks === 0 || missing.before + missing.after > 0 ? EXIT.ungraded : EXIT.passed;
}
