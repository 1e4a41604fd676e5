import type { Random } from '../../base/data/random';
import { fisher, type Rate } from '../../metrics/significance';
import { Suspects } from './suspects';

export interface Experiment {
  /** How many sentences the prompt has. */
  sentences: number;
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

/** Fills in `findings` as it goes, so that they stand if a sample throws. */
export async function investigate(experiment: Experiment, findings: Findings): Promise<void> {
  const { baseline, culprits } = findings;
  await measure(
    experiment,
    NOTHING,
    baseline,
    Math.min(BASELINE, Math.max(4, Math.floor(experiment.left() / 5))),
  );
  if (baseline.failures < RAREST * baseline.trials) {
    findings.outcome = 'not-repeated';
    return;
  }
  let open = Array.from({ length: experiment.sentences }, (_, index) => index);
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
  const all = new Set(Array.from({ length: experiment.sentences }, (_, index) => index));
  const rate = { failures: 0, trials: 0 };
  await measure(experiment, all, rate, Math.min(BASELINE, Math.floor(experiment.left())));
  return fisher(baseline, rate) < 0.01 ? 'together' : 'no-sentence';
}

async function confirm(
  experiment: Experiment,
  sentences: readonly number[],
): Promise<Culprit | undefined> {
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
