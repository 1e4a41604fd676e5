import type { Random } from '../../base/data/random';
import { fisher, type Rate } from '../../metrics/significance';

export interface Experiment {
  /** The numbers of the prompt's sentences. */
  sentences: readonly number[];
  /** Plays the turn without some sentences, and tells whether the failure came again. */
  sample(leftOut: ReadonlySet<number>): Promise<boolean>;
  /** About how many more samples can be paid for. */
  left(): number;
  random: Random;
}

/** Sentences whose removal made the failure rarer, in samples that had no part in choosing them. */
export interface Culprit {
  sentences: readonly number[];
  with: Rate;
  without: Rate;
  p: number;
}

export interface Findings {
  outcome: 'found' | 'not-repeated' | 'no-sentence' | 'together' | 'inconclusive';
  /** The samples with the whole prompt. */
  baseline: Rate;
  culprits: Culprit[];
}

/** "The failure becomes rare once all these sentences are left out." With none, nothing makes it rare. */
interface Theory {
  sentences: readonly number[];
  chance: number;
  /** The samples so far that it calls cured, and the others. Each starts from a guess. */
  cured: Rate;
  other: Rate;
}

const BASELINE = 12;
/** Under this rate there are too few failures to tell a sentence by. */
const RAREST = 0.25;
const AT_A_TIME = 3;
const SURE = 0.95;
/** A theory is tested after 10 samples each way, and after 20. The two chances of a false alarm add up to 5%. */
const LOOKS = [
  { trials: 10, level: 0.005 },
  { trials: 20, level: 0.045 },
];
const CONFIRMING = 40;
const NOTHING: ReadonlySet<number> = new Set();

const PRIOR = { none: 0.2, one: 0.7, two: 0.1 };
const CURED: Rate = { failures: 0.8, trials: 6 };
/** A prompt often says a thing twice, and then neither sentence matters alone. Pairs grow as the square. */
const MAX_FOR_PAIRS = 400;

/** Fills in `findings` as it goes, so that they stand if a sample throws. */
export async function investigate(experiment: Experiment, findings: Findings): Promise<void> {
  const { baseline, culprits } = findings;
  const trials = Math.min(BASELINE, Math.max(4, Math.floor(experiment.left() / 5)));
  await measure(experiment, NOTHING, baseline, trials);
  if (baseline.failures < RAREST * baseline.trials) {
    findings.outcome = 'not-repeated';
    return;
  }
  let open = experiment.sentences;
  const reserve = Math.min(CONFIRMING, experiment.left() / 2);
  do {
    const { sentences, chance } = await search(experiment, open, baseline, reserve);
    if (sentences.length === 0) {
      if (chance > 0.5 && culprits.length === 0)
        findings.outcome = await withoutAny(experiment, baseline);
      return;
    }
    const culprit = await confirm(experiment, sentences);
    if (culprit) {
      culprits.push(culprit);
      findings.outcome = 'found';
    }
    open = open.filter((one) => !sentences.includes(one));
  } while (experiment.left() >= CONFIRMING * 1.5);
}

async function search(
  experiment: Experiment,
  open: readonly number[],
  baseline: Rate,
  reserve: number,
) {
  if (open.length === 0) return { sentences: [], chance: 1 };
  const suspects = new Suspects(open, baseline, experiment.random);
  while (suspects.likeliest.chance < SURE && experiment.left() >= reserve + AT_A_TIME) {
    const halves = Array.from({ length: AT_A_TIME }, () => suspects.next());
    const failed = await Promise.all(halves.map(experiment.sample));
    for (const [at, half] of halves.entries()) suspects.learn(half, failed[at] === true);
  }
  return suspects.likeliest;
}

/** Three sentences that each suffice look like none, until all are left out. */
async function withoutAny(experiment: Experiment, baseline: Rate): Promise<Findings['outcome']> {
  const all = new Set(experiment.sentences);
  const rate = { failures: 0, trials: 0 };
  await measure(experiment, all, rate, Math.min(BASELINE, Math.floor(experiment.left())));
  return fisher(baseline, rate) < 0.01 ? 'together' : 'no-sentence';
}

async function confirm(experiment: Experiment, sentences: readonly number[]) {
  const rates = { with: { failures: 0, trials: 0 }, without: { failures: 0, trials: 0 } };
  for (const { trials, level } of LOOKS) {
    const more = Math.min(trials - rates.with.trials, Math.floor(experiment.left() / 2));
    await measure(experiment, NOTHING, rates.with, more);
    await measure(experiment, new Set(sentences), rates.without, more);
    const p = fisher(rates.with, rates.without);
    if (p < level) return { sentences, ...rates, p };
  }
  return undefined;
}

async function measure(
  { sample }: Experiment,
  leftOut: ReadonlySet<number>,
  rate: Rate,
  trials: number,
): Promise<void> {
  for (let left = trials; left > 0; left -= AT_A_TIME) {
    const failed = await Promise.all(
      Array.from({ length: Math.min(left, AT_A_TIME) }, () => sample(leftOut)),
    );
    rate.failures += failed.filter(Boolean).length;
    rate.trials += failed.length;
  }
}

/**
 * A bisection that stands noise. It weighs every theory by all samples so far, and leaves out
 * next the sentences that hold half of the suspicion, so an unlucky sample is made good later.
 */
class Suspects {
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
    const singles = sentences.map((one) => [one]);
    this.#theories = [
      ...theories([[]], PRIOR.none),
      ...theories(singles, PRIOR.one),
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
