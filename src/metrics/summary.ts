import type { Condition, RunHeader } from '../events/events';
import { type Episode, faultsOf } from '../events/run';
import type { Finding } from '../text/finding';
import { causeOf } from './cause';
import type { Mark } from './measures/measure';
import { type MeasureKey, measuresOf } from './measures/measures';
import { judgeProblemsIn, type SecondOpinion, secondOpinionsOf } from './opinions';
import { type SpendingByRole, spendingIn } from './usage';
import { type Outcome, outcomeOf, type Verdict } from './verdict';

/** All that the figures of a run need from one episode. It is small, since a run may have many thousands. */
export interface Digest extends Condition {
  id: string;
  verdict: Verdict;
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
  opinions: readonly SecondOpinion[];
}

/** What is kept of an episode once its events are stored. */
export interface Summary {
  outcome: Outcome;
  digest: Digest;
  fingerprint?: string;
  faults: Finding[];
  /** Why a judge gave no second opinion. */
  judgeProblems: string[];
}

export function summaryOf(episode: Episode, { prices }: Pick<RunHeader, 'prices'> = {}): Summary {
  const outcome = outcomeOf(episode);
  const { id, task, persona, modality, injection, trial, verdict, voice } = outcome;
  const measures = measuresOf(episode, outcome);
  const sums: Digest['sums'] = {};
  for (const [key, { sum, n }] of Object.entries(measures))
    if (n > 0) sums[key as MeasureKey] = [sum, n];
  const digest = {
    id,
    task,
    persona,
    modality,
    injection,
    trial,
    verdict,
    sums,
    cause: causeOf(
      outcome,
      measures.err.marks.find(({ good, misheard }) => misheard && !good)?.misheard,
    ),
    backend: voice?.backend,
    unclear: measures.ias.marks.length - measures.ias.n,
    slips: measures.cfa.marks.filter(({ good }) => !good),
    spending: spendingIn(episode.events, prices),
    opinions: secondOpinionsOf(episode.events, outcome),
  };
  return {
    outcome,
    digest,
    fingerprint: episode.started.fingerprint,
    faults: faultsOf(episode),
    judgeProblems: judgeProblemsIn(episode.events),
  };
}
