import { XMLBuilder } from 'fast-xml-parser';
import { groupBy } from '../../base/data/group';
import { explainCheck } from '../../grading/explain';
import { caveatsOf } from '../../metrics/caveats';
import { showCondition } from '../../metrics/conditions';
import { gateOfRun } from '../../metrics/run-metrics';
import { rulingsOf } from '../../metrics/summary';
import { taskOf } from '../../metrics/totals';
import { totalOf } from '../../metrics/usage';
import type { Outcome } from '../../metrics/verdict';
import type { ReportInput } from './contents';

interface Case {
  name: string;
  ms?: number;
  /** Null is an error: neither a pass nor a failure of the agent's. */
  holds: boolean | null;
  /** A gate that only waits for the missing episodes, which are errors already. */
  skipped?: boolean;
  lines: readonly string[];
  rulings?: readonly string[];
}

/** XML has no way to write most control characters, not even escaped. */
const legalXml = (_: string, value: unknown) =>
  String(value).replace(/[^\P{Cc}\n\t]|\p{Cs}|[\uFFFE\uFFFF]/gu, '\uFFFD');

/** A suite for each task with a case for each episode, and one for the gate. */
export function junitReport({ run, tasks, pathOf }: ReportInput): string {
  const { header, episodes } = run;
  const mark = header.offline ? ' [offline]' : '';
  const groups = [...groupBy(episodes, ({ digest }) => taskOf(digest))].map(([task, own]) => ({
    name: task,
    file: tasks.get(task)?.location?.file,
    cases: own.map((summary): Case => {
      const { outcome, digest } = summary;
      return {
        name: (header.recorded ? `recording ${digest.id}` : showCondition(digest, true)) + mark,
        ms: totalOf(digest.spending).ms,
        holds: outcome.verdict === 'ungraded' ? null : outcome.verdict === 'passed',
        lines: reasonsOf(outcome),
        rulings: [...(outcome.overruled ? [outcome.reason ?? ''] : []), ...rulingsOf(summary)],
      };
    }),
  }));
  const gate = gateOfRun(run).map(
    ({ metric, holds, value, message }): Case => ({
      name: metric + mark,
      holds,
      skipped: holds === null && value !== null,
      lines: [message],
    }),
  );
  if (gate.length > 0) groups.push({ name: 'gate', file: undefined, cases: gate });
  const caveats = caveatsOf(run).join('\n');
  const testsuite = groups.map(({ name, file, cases }) => ({
    '@name': name,
    ...countsOf(cases),
    testcase: cases.map((one) => ({
      '@classname': name,
      '@file': file && pathOf(file),
      ...caseOf(one),
    })),
    'system-out': caveats || undefined,
  }));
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
    ...countsOf(groups.flatMap(({ cases }) => cases)),
    testsuite,
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({ testsuites })}`;
}

/** Why an episode did not pass, a line for each reason. */
function reasonsOf({ violations, checks, reason }: Outcome): string[] {
  const failures = checks.filter(({ holds }) => holds === false).flatMap(explainCheck);
  const details = violations.map(({ detail }) => detail);
  return [...new Set([...(reason ? [reason] : []), ...details, ...failures])];
}

function countsOf(cases: readonly Case[]) {
  const having = (wanted: boolean | null) =>
    cases.filter(({ holds, skipped }) => holds === wanted && !skipped).length;
  return { '@tests': cases.length, '@failures': having(false), '@errors': having(null) };
}

function caseOf({ name, ms = 0, holds, skipped, lines, rulings = [] }: Case) {
  const problem = { '@message': lines[0], '#text': lines.join('\n') };
  const kind = holds === null ? 'error' : 'failure';
  return {
    '@name': name,
    '@time': ms / 1000,
    ...(!holds && { [skipped ? 'skipped' : kind]: problem }),
    'system-out': rulings.join('\n') || undefined,
  };
}
