import type { Random } from '../../base/data/random';
import type { Blame, Cause } from '../../events/blame';
import { fisher, type Rate } from '../../metrics/significance';
import type { Candidate } from './sentences';

export interface Experiment {
  sentences: readonly Candidate[];
  /** Plays without some sentences, and tells whether the failure, or whatever else is being explained, came again. */
  sample(leftOut: ReadonlySet<Candidate>): Promise<boolean>;
  /** About how many more samples can be paid for. */
  left(): number;
  random: Random;
}

export interface Sample {
  leftOut: ReadonlySet<Candidate>;
  came: boolean;
}

export type Findings = Pick<Blame, 'outcome'> & { baseline: Rate; causes: Cause[] };

/** "The failure becomes rare once all these sentences are left out." With none, nothing makes it rare. */
interface Theory {
  sentences: readonly Candidate[];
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
export const NOTHING: ReadonlySet<Candidate> = new Set();

const PRIOR = { none: 0.2, one: 0.7, two: 0.1 };
const CURED: Rate = { failures: 0.8, trials: 6 };
/** A prompt often says a thing twice, and then neither sentence matters alone. Pairs grow as the square. */
const MAX_FOR_PAIRS = 400;

/** Fills in `findings` as it goes, so that they stand if a sample throws. */
export async function investigate(experiment: Experiment, findings: Findings): Promise<void> {
  const { baseline, causes } = findings;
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
      if (chance > 0.5 && causes.length === 0)
        findings.outcome = await withoutAny(experiment, baseline);
      return;
    }
    causes.push(...(await confirm(experiment, sentences)));
    if (causes.length > 0) findings.outcome = 'found';
    open = open.filter((one) => !sentences.includes(one));
  } while (experiment.left() >= CONFIRMING * 1.5);
}

/**
 * A bisection that stands noise. It weighs every theory by all samples so far, and leaves out
 * next the sentences that hold half of the suspicion, so an unlucky sample is made good later.
 */
export async function search(
  experiment: Experiment,
  open: readonly Candidate[],
  baseline: Rate,
  reserve: number,
  earlier: readonly Sample[] = [],
): Promise<Pick<Theory, 'sentences' | 'chance'>> {
  if (open.length === 0) return { sentences: [], chance: 1 };
  const theories = theoriesOf(open, baseline);
  for (const { leftOut, came } of earlier) learn(theories, leftOut, came);
  const likeliest = () => theories.reduce((best, one) => (one.chance > best.chance ? one : best));
  while (likeliest().chance < SURE && experiment.left() >= reserve + AT_A_TIME) {
    const halves = Array.from({ length: AT_A_TIME }, () => nextHalf(theories, experiment.random));
    const failed = await Promise.all(halves.map(experiment.sample));
    for (const [at, half] of halves.entries()) learn(theories, half, failed[at] === true);
  }
  return likeliest();
}

/** Three sentences that each suffice look like none, until all are left out. */
async function withoutAny(experiment: Experiment, baseline: Rate): Promise<Findings['outcome']> {
  const all = new Set(experiment.sentences);
  const rate = { failures: 0, trials: 0 };
  await measure(experiment, all, rate, Math.min(BASELINE, Math.floor(experiment.left())));
  return fisher(baseline, rate) < 0.01 ? 'together' : 'no-sentence';
}

/** Tests a theory on samples that had no part in choosing it. */
async function confirm(experiment: Experiment, sentences: readonly Candidate[]): Promise<Cause[]> {
  const whole = { failures: 0, trials: 0 };
  const cut = { failures: 0, trials: 0 };
  for (const { trials, level } of LOOKS) {
    const more = Math.min(trials - whole.trials, Math.floor(experiment.left() / 2));
    await measure(experiment, NOTHING, whole, more);
    await measure(experiment, new Set(sentences), cut, more);
    if (fisher(whole, cut) < level)
      return sentences.map((one) => causeOf(one, sentences, whole, cut));
  }
  return [];
}

function causeOf(one: Candidate, leftOut: readonly Candidate[], whole: Rate, cut: Rate): Cause {
  const twin = leftOut.find((other) => other !== one)?.location;
  return {
    ...one.location,
    text: one.text,
    effect: (whole.failures - cut.failures) / whole.trials,
    trials: whole.trials,
    failures: { with: whole.failures, without: cut.failures },
    p: fisher(whole, cut),
    ...(twin && { twin: { file: twin.file, line: twin.line } }),
  };
}

async function measure(
  { sample }: Experiment,
  leftOut: ReadonlySet<Candidate>,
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

function theoriesOf(sentences: readonly Candidate[], baseline: Rate): Theory[] {
  const singles = sentences.map((one) => [one]);
  const pairs =
    sentences.length > MAX_FOR_PAIRS
      ? []
      : sentences.flatMap((one, at) => sentences.slice(at + 1).map((other) => [one, other]));
  const sharing = (prior: number, sets: readonly Candidate[][]) =>
    sets.map((set) => ({
      sentences: set,
      chance: prior / sets.length,
      cured: { ...CURED },
      other: { failures: baseline.failures + 1, trials: baseline.trials + 2 },
    }));
  return [sharing(PRIOR.none, [[]]), sharing(PRIOR.one, singles), sharing(PRIOR.two, pairs)].flat();
}

/** The sentences to leave out of the next sample. Two calls give two different halves. */
function nextHalf(theories: readonly Theory[], random: Random): Set<Candidate> {
  const suspicion = new Map<Candidate, number>();
  for (const { sentences, chance } of theories)
    for (const one of sentences) suspicion.set(one, (suspicion.get(one) ?? 0) + chance);
  const order = [...suspicion]
    .map(([one, weight]) => ({ one, key: weight * random() }))
    .sort((a, b) => b.key - a.key)
    .map(({ one }) => one);

  // A theory is tested once the last of its sentences in that order is out.
  const ranks = new Map(order.map((one, rank) => [one, rank]));
  const tested = order.map(() => 0);
  for (const { sentences, chance } of theories.slice(1)) {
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

function learn(
  theories: readonly Theory[],
  leftOut: ReadonlySet<Candidate>,
  failed: boolean,
): void {
  let total = 0;
  for (const theory of theories) {
    const { sentences } = theory;
    const isCured = sentences.length > 0 && sentences.every((one) => leftOut.has(one));
    const rate = isCured ? theory.cured : theory.other;
    const expected = rate.failures / rate.trials;
    theory.chance *= failed ? expected : 1 - expected;
    rate.failures += Number(failed);
    rate.trials++;
    total += theory.chance;
  }
  for (const theory of theories) theory.chance /= total;
}
