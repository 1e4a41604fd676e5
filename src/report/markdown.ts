import { causesOf, gridOf, showRate } from '../metrics/breakdown';
import { entryOf, showInterval, showValue } from '../metrics/catalogue';
import { agreementOf, showAgreement } from '../metrics/opinions';
import { showTally, tally } from '../metrics/tally';
import { breachesOf, showBreach } from '../metrics/thresholds';
import { addUp, showSpending } from '../metrics/usage';
import { excerpt, listOf } from '../text/wording';
import { caveatsOf } from './caveats';
import { gateOfRun } from './run-gate';
import { metricsOfRun } from './run-metrics';
import type { Source } from './source';

const MOST_CAUSES = 20;

/** Short enough for a job's summary or a comment on a pull request. */
export function markdownReport({ run }: Source): string {
  const { header, episodes } = run;
  const digests = episodes.map(({ digest }) => digest);
  const metrics = metricsOfRun(run);
  const { columns, rows } = gridOf(digests);
  const causes = causesOf(digests);
  const reasons = new Map(episodes.map(({ outcome }) => [outcome.id, outcome.reason ?? '']));
  const gate = gateOfRun(run);
  const notes = [
    ...gate.map(
      ({ holds, message }) =>
        `Gate ${holds ? 'passed' : holds === null ? 'undecided' : 'failed'}: ${message}`,
    ),
    ...breachesOf(metrics, header.metrics)
      .filter(({ metric }) => !gate.some((check) => check.metric === metric))
      .map(showBreach),
    ...agreementOf(digests.flatMap(({ opinions }) => opinions)).map(
      (one) => `${showAgreement(one)}.`,
    ),
    ...Object.entries(addUp(digests.map(({ spending }) => spending))).map(
      ([role, spent]) => `${role}: ${showSpending(spent)}`,
    ),
  ];
  const sections = [
    `# Rehearse: ${showTally(tally(digests))}${header.offline ? ' (offline)' : ''}`,
    ...caveatsOf(run).map((caveat) => `> ${inert(caveat)}`),
    notes.map((note) => `- ${inert(note)}`).join('\n'),
    '## Pass rate',
    table(
      [
        'Persona',
        ...columns.map(({ modality, injection }) =>
          injection === 'none' ? modality : `${modality}, ${injection} injection`,
        ),
      ],
      rows.map(({ persona, cells }) => [
        persona,
        ...cells.map(
          (cell) => `${showRate(cell)} (${cell.passed} of ${cell.passed + cell.failed})`,
        ),
      ]),
    ),
    '## Metrics',
    table(
      ['Metric', 'Value', '95% interval', 'n'],
      Object.entries(metrics).map(([key, { value, interval, reason, n }]) => [
        `${entryOf(key).name} (${key})`,
        showValue(value),
        reason ?? showInterval(interval),
        String(n),
      ]),
    ),
    ...(causes.length > 0
      ? [
          '## What did not pass',
          table(
            ['Cause', 'Episodes', 'Tasks', 'For one'],
            causes
              .slice(0, MOST_CAUSES)
              .map(({ cause, verdict, digests, tasks }) => [
                cause,
                `${digests.length} ${verdict}`,
                listOf(tasks, 'and'),
                excerpt(reasons.get(digests[0]?.id ?? '') ?? ''),
              ]),
          ),
          causes.length > MOST_CAUSES
            ? `There are ${causes.length - MOST_CAUSES} rarer causes.`
            : '',
        ]
      : []),
    `Run ${inert(header.id)}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map(inert).join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

/** One line that renders as it reads. A word joiner keeps a forge from making links and mentions of it. */
function inert(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\`*[\]|~#$!]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replace(/[&<>]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? sign)
    .replace(/@|:(?=\/\/)|\bwww(?=\.)/gi, '$&&#8288;');
}
