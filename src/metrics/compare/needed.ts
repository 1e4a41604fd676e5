import { changeOf, mean, movementOf, type Pair, passRateOf } from './pairs';

/** Roughly what it would take to tell a change of this size. Either would do. */
export interface Needed {
  change: number;
  moreTasks: number;
  /** For each task and condition. Null if no number would do, or if one trial cannot show that. */
  moreTrials: number | null;
}

/** With fewer changed tasks, even all one way is too likely by chance. */
export const MIN_TASKS = 6;
/** Standard errors for a test at 5% that finds the change four times in five. */
const MARGIN = 1.96 + 0.84;
const SMALLEST_CHANGE = 0.02;
const USUAL_CHANGE = 0.1;
const MAX_TRIALS = 100;

export function neededFor(pairs: readonly Pair[]): Needed {
  const changes = pairs.map(changeOf);
  const tasks = changes.length;
  const seen = mean(changes);
  const change = Math.abs(seen) < SMALLEST_CHANGE ? USUAL_CHANGE : Math.abs(seen);
  const spread = changes.reduce((sum, one) => sum + (one - seen) ** 2, 0) / Math.max(1, tasks - 1);
  const moving = Math.max(change, pairs.filter(movementOf).length / tasks);
  const enough = Math.max((MARGIN / change) ** 2 * spread, MIN_TASKS / moving);
  return {
    change,
    moreTasks: Math.max(1, Math.ceil(enough - 1e-9) - tasks),
    moreTrials: tasks < MIN_TASKS ? null : trialsFor(pairs, spread, tasks * (change / MARGIN) ** 2),
  };
}

/** More trials shrink only that part of the spread which is noise within a task. */
function trialsFor(pairs: readonly Pair[], spread: number, tolerable: number): number | null {
  const samplesOf = ({ cells }: Pair) => cells.flatMap(({ before, after }) => [before, after]);
  const sizes = pairs.flatMap(samplesOf).map(({ length }) => length);
  const noise = mean(
    pairs.map((pair) => {
      const variances = samplesOf(pair).map(
        (own) => (passRateOf(own) * (1 - passRateOf(own))) / Math.max(1, own.length - 1),
      );
      return (2 * mean(variances)) / pair.cells.length;
    }),
  );
  const room = tolerable - Math.max(0, spread - noise);
  if (noise === 0 || room <= 0) return null;
  const more = Math.max(1, Math.ceil(mean(sizes) * (noise / room - 1)));
  return more <= MAX_TRIALS ? more : null;
}
