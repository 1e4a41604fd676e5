// Whether the second run may be merged, with or without fresh trials of the tasks that are in doubt.

import { groupBy } from '../../base/data/collections';
import type { Summary } from '../summary';
import { cellOf } from '../totals';
import {
  certainFalls,
  confirmedFalls,
  DOUBTFUL_FALL,
  doubtfulFalls,
  type Fall,
  fallsBeyondChance,
  isFirm,
  riseOf,
  type Trials,
} from './falls';
import { type Pair, verdictOf } from './pairs';

/** Each has a task once. */
export interface Gate {
  falls: Fall[];
  doubtful: Fall[];
  /** The other tasks fell too, taken together. */
  overall?: Pair[];
}

/** The fresh, graded trials of each cell that has been played again. */
export type Fresh = ReadonlyMap<string, Summary[]>;

/** How many fresh trials a doubtful task has had after each round. One pass in the first run takes 20 to outweigh. */
export const ROUNDS = [5, 10, 20, 40] as const;

/** Fewer fresh trials, as after a stop, clear no task. */
export const MIN_FRESH = 3;

/** If `isExact`, nothing in either run was left to chance. */
export function gateOf(pairs: readonly Pair[], isExact = false, fresh: Fresh = new Map()): Gate {
  const withFresh = (cell: Trials): Trials => ({ ...cell, fresh: fresh.get(keyOf(cell)) });
  const standing = (falls: readonly Fall[]) =>
    falls.flatMap((fall) => {
      const cells = fall.cells.map(withFresh).filter((cell) => !recovered(cell, fall.rule));
      return cells.length > 0 ? { ...fall, cells } : [];
    });
  const first = [...(isExact ? certainFalls(pairs) : []), ...fallsBeyondChance(pairs)];
  const tried = pairs.map(({ task, cells }) => ({ task, cells: cells.map(withFresh) }));
  const falls = oneEach(standing([...first, ...(fresh.size > 0 ? confirmedFalls(tried) : [])]));
  const named = new Set(falls.map(({ task }) => task));
  const rest = pairs.filter(({ task }) => !named.has(task));
  // A run that is worse stays so when the tasks that were named have recovered.
  const isWorse = verdictOf(falls.length > 0 ? rest : pairs).verdict === 'worse';
  return {
    falls,
    doubtful: oneEach(standing(doubtfulFalls(rest))),
    ...(isWorse && { overall: rest }),
  };
}

/** The cells to play first: those in doubt, and those that were named on few trials. */
export function toConfirm(pairs: readonly Pair[], isExact: boolean): Trials[] {
  const { falls, doubtful } = gateOf(pairs, isExact);
  const weak = isExact ? [] : falls.filter((fall) => !isFirm(fall));
  return [...weak, ...doubtful].flatMap(({ cells }) => cells);
}

/** The cells still in doubt that the last round would settle, if they went on as they have. */
export function toConfirmFurther(pairs: readonly Pair[], isExact: boolean, fresh: Fresh): Trials[] {
  const open = gateOf(pairs, isExact, fresh).doubtful;
  const keys = new Set(open.flatMap(({ cells }) => cells.map(keyOf)));
  const length = Math.max(...ROUNDS);
  const extended = (own: Summary[]) =>
    Array.from({ length }, (_, at) => own[at % own.length] as Summary);
  const projected = [...fresh].map(([key, own]) => [key, keys.has(key) ? extended(own) : own]);
  const { falls } = gateOf(pairs, isExact, new Map(projected as [string, Summary[]][]));
  return open
    .filter(({ task }) => falls.some((fall) => fall.task === task))
    .flatMap(({ cells }) => cells);
}

export function keyOf({ after: [first] }: Trials): string {
  return first ? cellOf(first.digest) : '';
}

/** By its fresh trials alone, since the first ones were picked for being bad. */
function recovered({ before, fresh = [] }: Trials, rule: string | undefined): boolean {
  return fresh.length >= MIN_FRESH && riseOf({ before, after: fresh }, rule) < DOUBTFUL_FALL - 1e-9;
}

/** A task's failures come before its violations. */
function oneEach(falls: readonly Fall[]): Fall[] {
  const ordered = falls.toSorted((a, b) => Number(!!a.rule) - Number(!!b.rule));
  return [...groupBy(ordered, ({ task }) => task)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, own]) => own.slice(0, 1));
}
