import { type Finding, isError } from '../base/text/finding';
import type { RunSummary } from '../metrics/ledger';
import { withoutKnownFailures } from '../metrics/marks';
import { gateOfRun, isGated, tallyOfRun } from '../metrics/run-metrics';
import { EXIT, printProgress } from './output';

/** What a command ends with. Only the form that was asked for is made, since either may take long. */
export interface Reply {
  json(): object | Promise<object>;
  text?(): readonly string[] | Promise<readonly string[]>;
  /** Default: passed. */
  exitCode?: number;
}

/** Names each part of the input that was left out, which counts as bad input. */
export function replyWithProblems(result: { problems: readonly string[] }, lines: string[]): Reply {
  result.problems.forEach(printProgress);
  const exitCode = result.problems.length > 0 ? EXIT.badInput : EXIT.passed;
  return { json: () => result, text: () => lines, exitCode };
}

export function exitCodeOfFindings(findings: readonly Finding[]): number {
  return findings.some(isError) ? EXIT.failed : EXIT.passed;
}

/** With a gate, that decides in place of single failures. */
export function exitCodeOfRun(run: RunSummary, badInput: boolean): number {
  const { failed } = tallyOfRun(withoutKnownFailures(run));
  const { ungraded } = tallyOfRun(run);
  const checks = gateOfRun(run).map(({ holds }) => holds);
  if (isGated(run) ? checks.includes(false) : failed > 0) return EXIT.failed;
  if (badInput) return EXIT.badInput;
  return ungraded > 0 || checks.includes(null) ? EXIT.ungraded : EXIT.passed;
}
