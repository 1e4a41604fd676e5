import { stringify } from 'csv-stringify/sync';
import { caveatsOf } from '../../metrics/caveats';
import type { RunSummary } from '../../metrics/ledger';
import type { MeasureKey } from '../../metrics/measures/measures';
import { rulingsOf, type Summary } from '../../metrics/summary';
import { totalOf } from '../../metrics/usage';

const MEASURES: readonly MeasureKey[] = [
  'turns',
  'cfa',
  'arga',
  'te',
  'ues',
  'err',
  'rtc',
  'cp',
  'cr',
  'ias',
  'sr',
  'sp',
  'wer',
];

type Cell = (episode: Summary) => unknown;

/** A row for each episode. An empty cell is a figure with nothing to count, or an unknown cost. */
export function csvReport(run: RunSummary): string {
  const columns = columnsOf(run);
  const rows = run.episodes.map((episode) => Object.values(columns).map((cell) => cell(episode)));
  // A spreadsheet would run a cell that starts with "=".
  return stringify([Object.keys(columns), ...rows], {
    escape_formulas: true,
    quoted_match: /[\r;\t]/,
    cast: { boolean: String },
  });
}

/** Named ahead, so that a run with no episodes still has its heading. */
function columnsOf(run: RunSummary): Record<string, Cell> {
  const caveats = caveatsOf(run).join(' ');
  const measures = MEASURES.map((key): [string, Cell] => [
    key,
    ({ digest: { sums } }) => sums[key] && sums[key][0] / sums[key][1],
  ]);
  return {
    id: ({ digest }) => digest.id,
    task: ({ digest }) => digest.task,
    persona: ({ digest }) => digest.persona,
    modality: ({ digest }) => digest.modality,
    voice: ({ digest }) => digest.backend,
    injection: ({ digest }) => digest.injection,
    trial: ({ digest }) => digest.trial,
    verdict: ({ digest }) => digest.verdict,
    goal_achieved: ({ outcome }) => outcome.goalAchieved,
    violations: ({ outcome }) => outcome.violations.length,
    cause: ({ digest }) => digest.cause,
    reason: ({ outcome }) => outcome.reason,
    ...Object.fromEntries(measures),
    calls: ({ digest }) => totalOf(digest.spending).calls,
    input_tokens: ({ digest }) => totalOf(digest.spending).input,
    output_tokens: ({ digest }) => totalOf(digest.spending).output,
    cost: ({ digest }) => totalOf(digest.spending).cost,
    cached: ({ digest }) => digest.cached ?? false,
    offline: () => run.header.offline,
    rulings: (episode) => rulingsOf(episode).join('\n'),
    overruled_from: ({ outcome }) => outcome.overruled?.from,
    overruled_reason: ({ outcome }) => outcome.overruled?.reason,
    caveats: () => caveats,
    broken_rules: ({ outcome }) => outcome.violations.flatMap(({ rule }) => rule ?? []).join('\n'),
  };
}
