// Permutation tests within a task's conditions. They are counted exactly, so they need no seed.

import type { Both } from './pairs';

/** Of some trials, those that went wrong in one way. */
export interface Count {
  bad: number;
  trials: number;
}

/** A whole number that was seen, and each value that it could have had if the runs differed only by chance. */
export interface Draw {
  seen: number;
  /** In rising order. */
  chances: (readonly [value: number, chance: number])[];
}

const NEGLIGIBLE = 1e-13;
/** No decision turns on a smaller chance than this, and a bound keeps the sums short. */
const SMALLEST_P = 1e-5;

/** How many of the bad trials are the second run's: the hypergeometric distribution. */
export function drawOf({ before, after }: Both<Count>): Draw {
  const bad = before.bad + after.bad;
  const least = Math.max(0, bad - before.trials);
  const logs = [0];
  for (let own = least; own < Math.min(bad, after.trials); own++) {
    const ratio =
      ((after.trials - own) * (bad - own)) / ((own + 1) * (before.trials - bad + own + 1));
    logs.push((logs.at(-1) as number) + Math.log(ratio));
  }
  const top = logs.reduce((a, b) => Math.max(a, b));
  const ways = logs.map((log) => Math.exp(log - top));
  const all = ways.reduce((a, b) => a + b);
  return { seen: after.bad, chances: ways.map((own, at) => [least + at, own / all]) };
}

export function sumOf(draws: readonly Draw[]): Draw {
  if (draws.length === 1) return draws[0] as Draw;
  let [seen, least, sums] = [0, 0, Float64Array.of(1)];
  for (const draw of draws) {
    const [low = 0, high = 0] = [draw.chances[0]?.[0], draw.chances.at(-1)?.[0]];
    seen += draw.seen;
    least += low;
    if (low === high) continue;
    const next = new Float64Array(sums.length + high - low);
    for (const [value, chance] of draw.chances)
      for (let at = 0, to = value - low; at < sums.length; at++, to++)
        next[to] = (next[to] as number) + (sums[at] as number) * chance;
    const first = next.findIndex((chance) => chance > NEGLIGIBLE);
    sums = next.subarray(first, next.findLastIndex((chance) => chance > NEGLIGIBLE) + 1);
    least += first;
  }
  const chances = Array.from(sums, (chance, at) => [least + at, chance] as const);
  return { seen, chances: chances.filter(([, chance]) => chance > 0) };
}

/** The chance of `value` or more. */
export function tailOf({ chances }: Draw, value: number): number {
  return chances.reduce((sum, [own, chance]) => (own >= value ? sum + chance : sum), 0);
}

/** The mid-p value, in which a tie counts half. With so few trials a whole tie would overstate chance many times. */
export function pOf(draw: Draw, value = draw.seen): number {
  return (tailOf(draw, value) + tailOf(draw, value + 1)) / 2;
}

/**
 * The same draw, with each value scored by how unlikely it is. Unlike counts, such scores can be added
 * over unequal trials. The cube lets one task that collapsed outweigh many that wavered.
 */
export function surpriseOf(draw: Draw): Draw {
  const scoreOf = (p: number) =>
    Math.round((Math.round(-4 * Math.log(Math.max(p, SMALLEST_P))) / 4) ** 3);
  const scores = new Map<number, number>();
  let above = 0;
  for (const [, chance] of draw.chances.toReversed()) {
    const score = scoreOf(above + chance / 2);
    scores.set(score, (scores.get(score) ?? 0) + chance);
    above += chance;
  }
  return { seen: scoreOf(pOf(draw)), chances: [...scores].reverse() };
}
