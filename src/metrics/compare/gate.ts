// Whether the second run may be merged, with or without fresh trials of the tasks that are in doubt.

import { byKey, groupBy } from '../../base/data/collections';
import type { Summary } from '../summary';
import { cellOf } from '../totals';
import {
  certainFalls,
  confirmedFalls,
  doubtfulFalls,
  type Fall,
  fallsBeyondChance,
  hasRecovered,
  isWeak,
  isWorseOverall,
  MIN_FRESH,
  type Trials,
} from './falls';
import type { Pair } from './pairs';

/** Each has a task once. */
export interface Gate {
  falls: Fall[];
  doubtful: Fall[];
  /** The other tasks, if together they fail more often, or else break `rule` more often. */
  overall?: { pairs: Pair[]; rule?: string };
}

/** The fresh, graded trials of each cell that has been played again. */
export type Fresh = ReadonlyMap<string, Summary[]>;

/** How many fresh trials a doubtful task has had after each round. One pass in the first run takes 20 to outweigh. */
export const ROUNDS = [5, 10, 20, 40] as const;

/** If `isExact`, nothing in either run was left to chance. */
export function gateOf(pairs: readonly Pair[], isExact = false, fresh: Fresh = new Map()): Gate {
  const withFresh = (cell: Trials): Trials => ({ ...cell, fresh: fresh.get(keyOf(cell)) });
  const standing = (falls: readonly Fall[]) =>
    falls.flatMap((fall) => {
      const cells = fall.cells.map(withFresh).filter((cell) => !hasRecovered(cell, fall.rule));
      return cells.length > 0 ? { ...fall, cells } : [];
    });
  const { falls: tested, spread } = fallsBeyondChance(pairs);
  // Failures that were played again go by the fresh trials alone. Two tests of them would add their false alarms.
  const isRetried = ({ rule, cells }: Fall) =>
    !rule && cells.every((cell) => (fresh.get(keyOf(cell))?.length ?? 0) >= MIN_FRESH);
  const first = [
    ...(isExact ? certainFalls(pairs) : []),
    ...tested.filter((one) => !isRetried(one)),
  ];
  const tried = pairs.map(({ task, cells }) => ({ task, cells: cells.map(withFresh) }));
  const falls = oneEach(standing([...first, ...(fresh.size > 0 ? confirmedFalls(tried) : [])]));
  const named = new Set(falls.map(({ task }) => task));
  const rest = pairs.filter(({ task }) => !named.has(task));
  // A run that is worse stays so when the tasks that were named have recovered.
  const isWorse = isWorseOverall(rest);
  return {
    falls,
    doubtful: oneEach(standing(doubtfulFalls(rest))),
    ...((isWorse || (spread.length > 0 && falls.length === 0)) && {
      overall: { pairs: rest, rule: isWorse ? undefined : spread[0] },
    }),
  };
}

/** The cells to play first: those in doubt, and those that were named on few trials. */
export function toConfirm(pairs: readonly Pair[], isExact: boolean): Trials[] {
  const { falls, doubtful } = gateOf(pairs, isExact);
  const weak = isExact ? [] : falls.filter(isWeak);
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

/** A task's failures come before its violations. */
function oneEach(falls: readonly Fall[]): Fall[] {
  const ordered = falls.toSorted((a, b) => Number(!!a.rule) - Number(!!b.rule));
  return [...groupBy(ordered, ({ task }) => task)]
    .sort(byKey)
    .flatMap(([, own]) => own.slice(0, 1));
}
