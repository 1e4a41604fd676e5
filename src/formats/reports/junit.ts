import { XMLBuilder } from 'fast-xml-parser';
import { groupBy } from '../../base/data/collections';
import { explainCheck } from '../../grading/explain';
import { caveatsOf } from '../../metrics/caveats';
import { stepsOf } from '../../metrics/compare/divergence';
import { showCondition } from '../../metrics/conditions';
import type { RunSummary } from '../../metrics/ledger';
import { knownFailureOf } from '../../metrics/marks';
import { gateOfRun } from '../../metrics/run-metrics';
import { rulingsOf, type Summary } from '../../metrics/summary';
import type { GateCheck } from '../../metrics/thresholds';
import { taskOf } from '../../metrics/totals';
import { totalOf } from '../../metrics/usage';
import type { Outcome } from '../../metrics/verdict';
import type { StoredRun } from '../../store/stored-run';
import { failuresToTell, type ReportInput, transcriptLines } from './contents';
import { failedChecks } from './outcome-findings';

/** The element that tells of each verdict. An error is neither a pass nor a failure of the agent's. */
const PROBLEMS = { passed: undefined, failed: 'failure', ungraded: 'error' } as const;

type Problem = 'failure' | 'error' | 'skipped';

/** Some CI servers refuse a large file. */
const MAX_TRANSCRIPTS_SIZE = 2_000_000;
const LEFT_OUT = 'The conversation was left out for room.';

/** XML has no way to write most control characters, not even escaped. */
const legalXml = (_: string, value: unknown) =>
  String(value).replace(/[^\P{Cc}\n\t]|\p{Cs}|[\uFFFE\uFFFF]/gu, '\uFFFD');

/** A suite for each task with a case for each episode, and one for the gate. */
export async function junitReport({ run, tasks, pathOf }: ReportInput, stored: StoredRun) {
  const { header, episodes } = run;
  const mark = header.offline ? ' [offline]' : '';
  const caveats = caveatsOf(run).join('\n');
  const transcripts = await transcriptsOf(run, stored);
  const suiteOf = (name: string, cases: readonly object[], file?: string) => ({
    '@name': name,
    ...countsOf(cases),
    testcase: cases.map((one) => ({ '@classname': name, '@file': file && pathOf(file), ...one })),
    'system-out': caveats || undefined,
  });
  const episodeCase = (summary: Summary) => {
    const { outcome, digest } = summary;
    const rulings = [...(outcome.overruled ? [outcome.reason ?? ''] : []), ...rulingsOf(summary)];
    const known = outcome.verdict === 'failed' && knownFailureOf(run, digest.task);
    const lines = [...(known ? [`Known failure: ${known}`] : []), ...reasonsOf(outcome)];
    if (outcome.verdict === 'failed') lines.push('', ...(transcripts.get(digest.id) ?? [LEFT_OUT]));
    return {
      '@name': (header.recorded ? `recording ${digest.id}` : showCondition(digest, true)) + mark,
      '@time': totalOf(digest.spending).ms / 1000,
      ...elementOf(known ? 'skipped' : PROBLEMS[outcome.verdict], lines),
      'system-out': rulings.join('\n') || undefined,
    };
  };
  const testsuite = [...groupBy(episodes, ({ digest }) => taskOf(digest))].map(([task, own]) =>
    suiteOf(task, own.map(episodeCase), tasks.get(task)?.location?.file),
  );
  for (const { task, reason } of header.marks?.filter((one) => one.mark === 'skip') ?? [])
    testsuite.push(
      suiteOf(task, [{ '@name': task + mark, '@time': 0, ...elementOf('skipped', [reason]) }]),
    );
  const gate = gateOfRun(run).map((check) => ({
    '@name': check.metric + mark,
    '@time': 0,
    ...elementOf(problemOfGate(check), [check.message]),
  }));
  if (gate.length > 0) testsuite.push(suiteOf('gate', gate));
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
    tagValueProcessor: legalXml,
    attributeValueProcessor: legalXml,
  });
  const testsuites = {
    '@name': `Rehearse ${header.id}${mark}`,
    ...countsOf(testsuite.flatMap(({ testcase }) => testcase)),
    testsuite,
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({ testsuites })}`;
}

async function transcriptsOf(run: RunSummary, stored: StoredRun): Promise<Map<string, string[]>> {
  const transcripts = new Map<string, string[]>();
  let room = MAX_TRANSCRIPTS_SIZE;
  for (const { digest } of failuresToTell(run)) {
    const lines = transcriptLines(stepsOf(await stored.episode(digest.id)));
    room -= Buffer.byteLength(lines.join('\n'));
    if (room < 0) break;
    transcripts.set(digest.id, lines);
  }
  return transcripts;
}

/** Why an episode did not pass, a line for each reason. */
function reasonsOf(outcome: Outcome): string[] {
  const { violations, reason } = outcome;
  const failures = failedChecks(outcome).flatMap(explainCheck);
  const details = violations.map(({ detail }) => detail);
  return [...new Set([...(reason ? [reason] : []), ...details, ...failures])];
}

/** A gate that only waits for the missing episodes is skipped, since those are errors already. */
function problemOfGate({ holds, value }: GateCheck): Problem | undefined {
  if (holds === null) return value === null ? 'error' : 'skipped';
  return holds ? undefined : 'failure';
}

function elementOf(problem: Problem | undefined, lines: readonly string[]) {
  return problem && { [problem]: { '@message': lines[0], '#text': lines.join('\n') } };
}

function countsOf(cases: readonly object[]) {
  const having = (problem: Problem) => cases.filter((one) => problem in one).length;
  return {
    '@tests': cases.length,
    '@failures': having('failure'),
    '@errors': having('error'),
    '@skipped': having('skipped'),
  };
}
