import type { Random } from '../../base/data/random';
import type { Rate } from '../../metrics/significance';

/** "The failure becomes rare once all these sentences are left out." With none, nothing makes it rare. */
interface Theory {
  sentences: readonly number[];
  chance: number;
  /** The samples so far that it calls cured, and the others. Each starts from a guess. */
  cured: Rate;
  other: Rate;
}

const PRIOR = { none: 0.2, one: 0.7, two: 0.1 };
const CURED: Rate = { failures: 0.8, trials: 6 };
/** A prompt often says a thing twice, and then neither sentence matters alone. Pairs grow as the square. */
const MAX_FOR_PAIRS = 400;

/**
 * A bisection that stands noise. It weighs every theory by all samples so far, and leaves out
 * next the sentences that hold half of the suspicion, so an unlucky sample is made good later.
 */
export class Suspects {
  readonly #theories: Theory[];

  constructor(
    private readonly sentences: readonly number[],
    baseline: Rate,
    private readonly random: Random,
  ) {
    const pairs =
      sentences.length > MAX_FOR_PAIRS
        ? []
        : sentences.flatMap((one, at) => sentences.slice(at + 1).map((other) => [one, other]));
    const theories = (sets: readonly number[][], share: number) =>
      sets.map((set) => ({
        sentences: set,
        chance: share / sets.length,
        cured: { ...CURED },
        other: { failures: baseline.failures + 1, trials: baseline.trials + 2 },
      }));
    this.#theories = [
      ...theories([[]], PRIOR.none),
      ...theories(
        sentences.map((one) => [one]),
        PRIOR.one,
      ),
      ...theories(pairs, PRIOR.two),
    ];
  }

  get likeliest(): Pick<Theory, 'sentences' | 'chance'> {
    return this.#theories.reduce((best, one) => (one.chance > best.chance ? one : best));
  }

  /** The sentences to leave out of the next sample. Two calls give two different halves. */
  next(): Set<number> {
    const suspicion = new Map(this.sentences.map((one) => [one, 0]));
    for (const { sentences, chance } of this.#theories)
      for (const one of sentences) suspicion.set(one, (suspicion.get(one) ?? 0) + chance);
    const order = [...suspicion]
      .map(([one, weight]) => ({ one, key: weight * this.random() }))
      .sort((a, b) => b.key - a.key)
      .map(({ one }) => one);

    // A theory is tested once the last of its sentences in that order is out.
    const ranks = new Map(order.map((one, rank) => [one, rank]));
    const tested = order.map(() => 0);
    for (const { sentences, chance } of this.#theories.slice(1)) {
      const rank = sentences.reduce((last, one) => Math.max(last, ranks.get(one) ?? 0), 0);
      tested[rank] = (tested[rank] ?? 0) + chance;
    }
    // Cutting only past the half would leave out two equal suspects together for ever.
    const half = tested.reduce((a, b) => a + b) / 2;
    let [size, sum, nearest] = [1, 0, Number.POSITIVE_INFINITY];
    for (const [rank, chance] of tested.entries()) {
      sum += chance;
      if (Math.abs(sum - half) < nearest) [size, nearest] = [rank + 1, Math.abs(sum - half)];
    }
    return new Set(order.slice(0, size));
  }

  learn(leftOut: ReadonlySet<number>, failed: boolean): void {
    let total = 0;
    for (const theory of this.#theories) {
      const { sentences } = theory;
      const isCured = sentences.length > 0 && sentences.every((one) => leftOut.has(one));
      const rate = isCured ? theory.cured : theory.other;
      const expected = rate.failures / rate.trials;
      theory.chance *= failed ? expected : 1 - expected;
      rate.failures += Number(failed);
      rate.trials++;
      total += theory.chance;
    }
    for (const theory of this.#theories) theory.chance /= total;
  }
}
