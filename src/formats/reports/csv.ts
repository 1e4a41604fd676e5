import { stringify } from 'csv-stringify/sync';
import { caveatsOf } from '../../metrics/caveats';
import type { MeasureKey } from '../../metrics/measures/measures';
import { rulingsOf } from '../../metrics/rulings';
import { totalOf } from '../../metrics/usage';
import type { ReportInput } from './source';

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

/** Named ahead, so that a run with no episodes still has its heading. */
const COLUMNS = [
  'id',
  'task',
  'persona',
  'modality',
  'voice',
  'injection',
  'trial',
  'verdict',
  'goal_achieved',
  'violations',
  'cause',
  'reason',
  ...MEASURES,
  'calls',
  'input_tokens',
  'output_tokens',
  'cost',
  'cached',
  'offline',
  'rulings',
  'overruled_from',
  'overruled_reason',
  'caveats',
];

/** A row for each episode. An empty cell is a figure with nothing to count, or an unknown cost. */
export function csvReport({ run }: ReportInput): string {
  const { header, episodes } = run;
  const caveats = caveatsOf(run).join(' ');
  const rows = episodes.map((summary) => {
    const { outcome, digest } = summary;
    const { calls, input, output, cost } = totalOf(digest.spending);
    const { id, task, persona, modality, backend, injection, trial, verdict, cause, sums } = digest;
    const figures = MEASURES.map((key) => [key, sums[key] && sums[key][0] / sums[key][1]]);
    return {
      id,
      task,
      persona,
      modality,
      voice: backend,
      injection,
      trial,
      verdict,
      goal_achieved: outcome.goalAchieved,
      violations: outcome.violations.length,
      cause,
      reason: outcome.reason,
      ...Object.fromEntries(figures),
      calls,
      input_tokens: input,
      output_tokens: output,
      cost,
      cached: digest.cached ?? false,
      offline: header.offline,
      rulings: rulingsOf(summary).join('\n'),
      overruled_from: outcome.overruled?.from,
      overruled_reason: outcome.overruled?.reason,
      caveats,
    };
  });
  // A spreadsheet would run a cell that starts with "=".
  return stringify(rows, {
    header: true,
    columns: COLUMNS,
    escape_formulas: true,
    quoted_match: /[\r;\t]/,
    cast: { boolean: String },
  });
}
