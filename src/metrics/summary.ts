import type { Finding } from '../base/text/finding';
import type { Condition } from '../events/condition';
import type { RunHeader } from '../events/events';
import type { Reading, Verdict } from '../events/readings';
import { type Episode, eventsOf, faultsOf } from '../events/run';
import { gradingOf, isRegraded } from '../grading/stored';
import { causeOf } from './cause';
import type { Mark } from './measures/measure';
import { type MeasureKey, measuresOf } from './measures/measures';
import { type Misalignment, misalignmentOf } from './mind/misalignment';
import { judgeProblemsIn, type SecondOpinion, secondOpinionsOf } from './opinions';
import { cutModelIn, type SpendingByRole, servedIn, spendingIn, totalOf } from './usage';
import { type Outcome, outcomeOf } from './verdict';

/** All that the figures of a run need from one episode. It is small, since a run may have many thousands. */
export interface Digest extends Condition {
  id: string;
  verdict: Verdict;
  overruled?: Outcome['overruled'];
  /** Why it did not pass, in words that its like share. */
  cause?: string;
  /** The back end of a voice episode. */
  backend?: string;
  /** Each measure's sum and n, where it counted anything. */
  sums: Partial<Record<MeasureKey, readonly [sum: number, n: number]>>;
  /** Calls whose consent is unclear, which `ias` leaves out. */
  unclear: number;
  /** The critical fields that were wrong in a call. */
  slips: readonly Mark[];
  spending: SpendingByRole;
  /** Every reply of a model in it came from the cache. */
  cached?: true;
  /** A model whose server cut the prompt. */
  cut?: string;
  opinions: readonly SecondOpinion[];
  /** It was planned, but the run's file does not hold it. */
  missing?: true;
}

/** What is kept of an episode once its events are stored. */
export interface Summary {
  outcome: Outcome;
  digest: Digest;
  fingerprint?: string;
  faults: Finding[];
  misalignment?: Misalignment;
  /** Why a model gave no predictions or self-reports. */
  mindProblem?: string;
  /** Why a judge gave no second opinion. */
  judgeProblems: string[];
  /** A judge or the reader was asked in vain, so asking again may help. */
  unjudged?: true;
  readings: readonly Reading[];
  /** It was stored in format 1, with no verdict. */
  regraded?: true;
  /** What the servers called the models that were asked for. */
  served?: ReturnType<typeof servedIn>;
}

export function summaryOf(episode: Episode, { prices }: Pick<RunHeader, 'prices'> = {}): Summary {
  const outcome = outcomeOf(episode);
  const { id, task, persona, modality, injection, trial, verdict, voice, overruled } = outcome;
  const measures = measuresOf(episode, outcome);
  const sums: Digest['sums'] = {};
  for (const [key, { sum, n }] of Object.entries(measures))
    if (n > 0) sums[key as MeasureKey] = [sum, n];
  const spending = spendingIn(episode.events, prices);
  const { calls, cached } = totalOf(spending);
  const { readings } = gradingOf(episode.events);
  const isUnjudged =
    eventsOf(episode.events, 'checked')[0]?.opinions?.some(({ usage }) => !usage) ||
    readings.some(({ reader, model }) => reader === 'nobody' && model);
  const cut = cutModelIn(episode.events);
  const served = servedIn(episode.events);
  const digest = {
    id,
    task,
    persona,
    modality,
    injection,
    trial,
    verdict,
    ...(overruled && { overruled }),
    sums,
    cause: causeOf(
      outcome,
      readings,
      measures.err.marks.find(({ good, misheard }) => misheard && !good)?.misheard,
    ),
    backend: voice?.backend,
    unclear: measures.ias.marks.length - measures.ias.n,
    slips: measures.cfa.marks.filter(({ good }) => !good),
    spending,
    ...(calls === 0 && cached > 0 && { cached: true as const }),
    ...(cut && { cut }),
    opinions: secondOpinionsOf(episode.events, outcome),
  };
  return {
    outcome,
    digest,
    fingerprint: episode.started.fingerprint,
    faults: faultsOf(episode),
    misalignment: misalignmentOf(episode.events),
    mindProblem: eventsOf(episode.events, 'belief').find(({ problem }) => problem)?.problem,
    judgeProblems: judgeProblemsIn(episode.events),
    ...(isUnjudged && { unjudged: true }),
    readings,
    ...(isRegraded(episode.events) && { regraded: true }),
    ...(served.length > 0 && { served }),
  };
}

/** Stands for an episode that was planned, and never played or else lost. */
export function missingSummary(
  id: string,
  condition: Condition,
  { cause, detail }: { cause: string; detail: string },
): Summary {
  const about = { id, ...condition, verdict: 'ungraded' } as const;
  const ending = { reason: 'not-started', detail } as const;
  const outcome = {
    ...about,
    goalAchieved: null,
    reason: ending.detail,
    ending,
    violations: [],
    warnings: [],
    checks: [],
  };
  const digest = {
    ...about,
    cause,
    missing: true as const,
    sums: {},
    unclear: 0,
    slips: [],
    spending: {},
    opinions: [],
  };
  return { outcome, digest, faults: [], judgeProblems: [], readings: [] };
}
