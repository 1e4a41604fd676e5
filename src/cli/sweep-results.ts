import { excerpt, listOf } from '../base/text/wording';
import { causesOf, gridOf, showRate } from '../metrics/breakdown';
import type { RunSummary } from '../metrics/ledger';
import { showFigures, showMissedThresholds } from './figures';
import { spaced, table } from './layout';
import { paint } from './output';
import { type Closing, closingLines } from './results';

/** A sweep has too many episodes to list, so they are told by condition and by cause. */
export function sweepReport(run: RunSummary, around: Closing): string[] {
  const digests = run.episodes.map(({ digest }) => digest);
  const { columns, rows } = gridOf(digests);
  const passRates = [
    [
      'Pass rate',
      ...columns.map(({ modality }, at) =>
        modality === columns[at - 1]?.modality ? '' : modality,
      ),
    ],
    ['injection', ...columns.map(({ injection }) => injection)],
    ...rows.map(({ persona, cells }) => [persona, ...cells.map(showRate)]),
  ];
  const causes = causesOf(digests).flatMap(
    ({ cause, verdict, digests: [first, ...more], tasks }) => {
      const reason = run.episodes.find(({ digest }) => digest === first)?.outcome.reason ?? '';
      return [
        `${paint(verdict === 'failed' ? 'red' : 'yellow', `${more.length + 1} ${verdict}`)}: ${cause}`,
        `    in ${listOf(tasks, 'and')}`,
        paint('dim', `    ${first?.id}: ${excerpt(reason, 300)}`),
      ];
    },
  );
  return spaced([
    table(passRates, { gap: '   ' }),
    causes,
    around.metrics ? showFigures(run) : [],
    [...showMissedThresholds(run), ...closingLines(run, around)],
  ]);
}
