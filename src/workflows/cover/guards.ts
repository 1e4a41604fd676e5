// Which sentences do the tasks need? It is blame's question about a pass, so blame's search answers it.

import type { Random } from '../../base/data/random';
import type { Guard } from '../../events/guard';
import { fisher, type Rate } from '../../metrics/significance';
import { NOTHING, type Sample, search } from '../blame/investigate';
import type { Candidate } from '../blame/sentences';

interface Trial {
  sentences: readonly Candidate[];
  tasks: readonly string[];
  /** The sentences that each task was written for. */
  links: ReadonlyMap<string, readonly Candidate[]>;
  /** Plays a task without some sentences. It rejects with `Ungradable` if the task gives no verdict. */
  passes(task: string, leftOut: ReadonlySet<Candidate>): Promise<boolean>;
  random: Random;
}

export class Ungradable extends Error {}

export interface Findings {
  guards: Map<Candidate, Guard>;
  /** The tasks that fail in half of their episodes or more with the whole prompt. */
  failing: Map<string, Rate>;
  /** Why each of these tasks gave no verdict. */
  ungraded: Map<string, string>;
}

/** A task under test, and all that its episodes have shown. */
interface Subject {
  task: string;
  trial: Trial;
  samples: Sample[];
}

/** So many passes clear the sentences that were left out. */
export const CLEARING = { linked: 3, all: 3, half: 1 };
/** After so many episodes each way, a rise in the rate of failure is worth a search, or is given up. */
const SCREENING = [
  { trials: 3, enough: 0.9, tooLittle: -0.5 },
  { trials: 6, enough: 0.6, tooLittle: 0.1 },
  { trials: 12, enough: 0.3, tooLittle: 0.3 },
];
/** A suspect is tested after so many fresh episodes each way, until its rise is too little to go on. */
const LOOKS = [
  { trials: 6, tooLittle: 0.1 },
  { trials: 12, tooLittle: 0.2 },
  { trials: 24, tooLittle: 1 },
];
const FALSE_ALARMS = 0.05;
const MAX_SEARCH = 90;

/** Fills in `findings` as it goes, so that they stand if a sample throws. Once it has ended, no task that gives verdicts needs any other sentence. */
export async function findGuards(trial: Trial, findings: Findings): Promise<void> {
  const { guards, failing, ungraded } = findings;
  const subjects = trial.tasks.map((task): Subject => ({ task, trial, samples: [] }));
  const isOpen = (one: Candidate) => !guards.has(one);

  // Each suspect that is no guard uses up a share of the risk: 1/2, 1/6, 1/12 and so on, which add up to 1.
  let misses = 0;
  const confirmAll = async (subject: Subject, suspects: readonly Candidate[]) => {
    for (const one of suspects) {
      const twins = suspects.filter((other) => other !== one);
      const level = FALSE_ALARMS / (misses + 1) / (misses + 2);
      const guard = await confirm(subject, one, twins, level);
      if (guard) guards.set(one, guard);
      else misses++;
    }
  };

  const tryLinked = async (subject: Subject) => {
    for (const one of trial.links.get(subject.task)?.filter(isOpen) ?? [])
      if (await matters(subject, [one], CLEARING.linked)) await confirmAll(subject, [one]);
  };
  const tryTheRest = async (subject: Subject, open = trial.sentences.filter(isOpen)) => {
    const group = await suspectGroup(subject, open);
    if (!group) return;
    const suspects = await narrow(subject, group);
    await confirmAll(subject, suspects);
    // Of two suspects only one may be needed, and the other is then tried again.
    const needed = suspects.filter((one) => !isOpen(one));
    const done = [needed, suspects].find((some) => some.length > 0) ?? group;
    await tryTheRest(
      subject,
      open.filter((one) => !done.includes(one)),
    );
  };

  for (const step of [tryLinked, tryTheRest]) {
    for (const subject of subjects.filter(({ task }) => !ungraded.has(task))) {
      await step(subject).catch((thrown) => {
        if (!(thrown instanceof Ungradable)) throw thrown;
        ungraded.set(subject.task, thrown.message);
      });
      const whole = rateOf(subject, NOTHING);
      if (shareOf(whole) >= 0.5) failing.set(subject.task, whole);
      else failing.delete(subject.task);
    }
  }
}

/** An exception is needed only while its rule is there, which is most often next to it. So every other sentence is left out too. */
async function suspectGroup(subject: Subject, open: readonly Candidate[]) {
  if (await matters(subject, open, CLEARING.all)) return open;
  for (const side of [0, 1]) {
    const half = open.filter((one) => subject.trial.sentences.indexOf(one) % 2 === side);
    if (await matters(subject, half, CLEARING.half)) return half;
  }
  return undefined;
}

/** Whether the task seems to fail more often without these. The whole prompt is played only once it has failed. */
async function matters(subject: Subject, group: readonly Candidate[], clearing: number) {
  const leftOut = new Set(group);
  const isHopeless = () => shareOf(rateOf(subject, NOTHING)) >= 0.75;
  if (group.length === 0 || isHopeless()) return false;
  if ((await topUp(subject, leftOut, clearing)).failures === 0) return false;
  for (const { trials, enough, tooLittle } of SCREENING) {
    const cut = await topUp(subject, leftOut, trials);
    const rise = shareOf(cut) - shareOf(await topUp(subject, NOTHING, trials));
    if (rise >= enough) return true;
    if (rise <= tooLittle || (trials > 3 && isHopeless())) break;
  }
  return false;
}

/** The one or two sentences that the task most likely needs, or none if no two are enough to make it fail. */
async function narrow(subject: Subject, group: readonly Candidate[]) {
  if (group.length === 1) return group;
  const { trial, samples } = subject;
  const isWithin = ({ leftOut }: Sample) =>
    leftOut.size > 0 && [...leftOut].every((one) => group.includes(one));
  const limit = samples.length + MAX_SEARCH;
  const experiment = {
    sentences: group,
    random: trial.random,
    sample: (leftOut: ReadonlySet<Candidate>) => play(subject, leftOut),
    left: () => limit - samples.length,
  };
  const { failures, trials } = rateOf(subject, NOTHING);
  const passes = { failures: trials - failures, trials };
  return (await search(experiment, group, passes, 0, samples.filter(isWithin))).sentences;
}

/** Tests a sentence on episodes that had no part in choosing it. Its twins are out on both sides, so it cannot ride on them. */
async function confirm(
  subject: Subject,
  one: Candidate,
  twins: readonly Candidate[],
  level: number,
): Promise<Guard | undefined> {
  const from = subject.samples.length;
  for (const { trials, tooLittle } of LOOKS) {
    const without = await topUp(subject, new Set([one, ...twins]), trials, from);
    const kept = await topUp(subject, new Set(twins), trials, from);
    const p = fisher(without, kept);
    if (p < level / LOOKS.length) {
      const places = twins.map(({ location: { file, line } }) => ({ file, line }));
      return { task: subject.task, with: kept, without, p, twins: places };
    }
    if (shareOf(without) - shareOf(kept) <= tooLittle) break;
  }
  return undefined;
}

async function play({ task, trial, samples }: Subject, leftOut: ReadonlySet<Candidate>) {
  const came = await trial.passes(task, leftOut);
  samples.push({ leftOut, came });
  return came;
}

/** Plays until there are so many episodes without just these sentences, counting from the sample `from`. */
async function topUp(subject: Subject, leftOut: ReadonlySet<Candidate>, trials: number, from = 0) {
  const length = Math.max(0, trials - rateOf(subject, leftOut, from).trials);
  await Promise.all(Array.from({ length }, () => play(subject, leftOut)));
  return rateOf(subject, leftOut, from);
}

function rateOf({ samples }: Subject, wanted: ReadonlySet<Candidate>, from = 0): Rate {
  const own = samples
    .slice(from)
    .filter(({ leftOut }) => leftOut.size === wanted.size)
    .filter(({ leftOut }) => [...leftOut].every((one) => wanted.has(one)));
  return { failures: own.filter(({ came }) => !came).length, trials: own.length };
}

const shareOf = ({ failures, trials }: Rate) => failures / Math.max(1, trials);
