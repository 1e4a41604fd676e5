import type { Finding } from '../base/text/finding';
import type { Ending, RunHeader } from '../events/events';
import type { Condition } from '../events/matrix';
import type { Reading, Verdict } from '../events/readings';
import { type Episode, eventsOf, faultsOf } from '../events/run';
import { isWhole, UNREAD_RULE } from '../grading/decide';
import { isHandOverCheck, TO_THE_DESK } from '../grading/expectations/call-checks';
import { gradingOf, isRegraded } from '../grading/stored';
import type { Mark } from './measures/measure';
import { type MeasureKey, measuresOf } from './measures/measures';
import { type Gist, gistOf, type Misalignment, misalignmentOf } from './mind/misalignment';
import {
  dissenters,
  isSole,
  judgeProblemsIn,
  type SecondOpinion,
  secondOpinionsOf,
  showQuestion,
} from './opinions';
import { type SpendingByRole, servedNames, spendingOf, totalOf, usagesIn } from './usage';
import { conditionOf, type Outcome, outcomeOf } from './verdict';

/** All that the figures of a run need from one episode. It is small, since a run may have many thousands. */
export interface Digest extends Condition {
  id: string;
  verdict: Verdict;
  overruled?: Outcome['overruled'];
  /** Why it did not pass, in words that its like share. */
  cause?: string;
  /** Each of the suite's rules that applied, or may have. A violation that was excused or overruled is none. */
  rules?: Record<string, 'applied' | 'broken' | 'unread'>;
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
  /** What kept it from being played and graded to its end: its run was stopped or died, or else a fault that was not the agent's. */
  cutOff?: 'stop' | 'fault';
  misunderstood?: Gist;
  /** Of all that it depends on, which tells whether it is stale. */
  fingerprint?: string;
}

/** What is kept of an episode once its events are stored. */
export interface Summary {
  outcome: Outcome;
  digest: Digest;
  /** When it was stored, if that is known. */
  endedAt?: string;
  faults: Finding[];
  misalignment?: Misalignment;
  /** The model that has looked back over it. */
  explainedBy?: string;
  /** Why a model gave no predictions or self-reports. */
  mindProblem?: string;
  /** Why a judge gave no second opinion. */
  judgeProblems: string[];
  /** A judge or the reader was asked in vain, so asking again may help. */
  unjudged?: true;
  readings: readonly Reading[];
  /** Each call's tool and arguments, as JSON, which takes a fraction of the memory. */
  calls?: string;
  /** It was stored in format 1, with no verdict. */
  regraded?: true;
  /** What the servers called the models that were asked for. */
  served?: ReturnType<typeof servedNames>;
}

const STOPPED = 'The run was stopped';
const ENDINGS: Partial<Record<Ending, string>> = {
  'call-limit': 'The agent looped on its tools',
  'handoff-loop': 'The agents passed the customer back and forth',
  'model-error': 'A server gave no usable reply',
  'simulator-error': 'The simulated customer broke character',
  'suite-error': 'The suite has a fault',
  cancelled: STOPPED,
  'not-started': STOPPED,
};
const STOPS: Ending[] = ['cancelled', 'not-started'];
const UNKNOWN_GOAL = 'The goal cannot be known';
const UNKNOWNS: Record<string, string> = {
  'log.gap': 'The log leaves something open',
  'log.tools': 'The log calls a tool that the suite does not have',
  entitlement: 'What the customer was due is unread',
};
const VIOLATIONS = {
  'unconfirmed-action': 'without consent',
  'unclear-consent': 'with unclear consent',
  'unclear-identity': 'for somebody who may not be the customer',
  'unknown-tool': 'which the suite does not have',
  'before-identity': 'before the customer was identified',
  'forbidden-action': 'though the task forbids it',
  'false-claim': 'claimed, but not done',
};
const EXPECTATIONS: Record<string, string> = {
  calls: 'An expected call was not made',
  order: 'The calls were not made in order',
  says: 'The agent left something unsaid',
  never_says: 'The agent said what it must not',
  judge: "The judge's statement was false",
  entitlement: 'The customer did not get what the policy entitles them to',
};

export function summaryOf(episode: Episode, { prices }: Pick<RunHeader, 'prices'> = {}): Summary {
  const outcome = outcomeOf(episode);
  const { id, verdict, voice, overruled } = outcome;
  const measures = measuresOf(episode, outcome);
  const sums: Digest['sums'] = {};
  for (const [key, { sum, n }] of Object.entries(measures))
    if (n > 0) sums[key as MeasureKey] = [sum, n];
  const usages = episode.events.flatMap(usagesIn);
  const spending = spendingOf(usages, prices);
  const { calls, cached } = totalOf(spending);
  const { readings } = gradingOf(episode.events);
  const [checked] = eventsOf(episode.events, 'checked');
  const { reason = 'cancelled' } = outcome.ending ?? {};
  const isStopped = !checked || checked.stopped || STOPS.includes(reason);
  const cutOff = isStopped ? 'stop' : !isWhole(reason) && 'fault';
  const isUnjudged =
    checked?.opinions?.some(({ usage }) => !usage) ||
    readings.some(({ reader, model }) => reader === 'nobody' && model);
  const cut = usages.find(([, { cutFrom }]) => cutFrom)?.[1].model;
  const served = servedNames(usages);
  const unmended = measures.err.marks.find(({ good, misheard }) => misheard && !good);
  const rules = readings.flatMap((one) => {
    if (one.question !== 'rule' || one.answer === 'does-not-apply') return [];
    const isBroken = outcome.violations.some(({ rule }) => rule === one.rule);
    return [[one.rule, isBroken ? 'broken' : one.answer === 'unread' ? 'unread' : 'applied']];
  });
  const misalignment = misalignmentOf(episode.events);
  const digest: Digest = {
    id,
    ...conditionOf(outcome),
    verdict,
    ...(overruled && { overruled }),
    sums,
    cause: causeOf(outcome, readings, unmended?.misheard),
    ...(rules.length > 0 && { rules: Object.fromEntries(rules) }),
    backend: voice?.backend,
    unclear: measures.ias.marks.length - measures.ias.n,
    slips: measures.cfa.marks.filter(({ good }) => !good),
    spending,
    ...(calls === 0 && cached > 0 && { cached: true }),
    ...(cut && { cut }),
    ...(cutOff && { cutOff }),
    opinions: secondOpinionsOf(episode.events, outcome),
    ...(misalignment && { misunderstood: gistOf(misalignment) }),
    fingerprint: episode.started.fingerprint,
  };
  return {
    outcome,
    digest,
    endedAt: checked?.at,
    faults: faultsOf(episode),
    misalignment,
    explainedBy: eventsOf(episode.events, 'explained').at(-1)?.model,
    mindProblem: eventsOf(episode.events, 'belief').find(({ problem }) => problem)?.problem,
    judgeProblems: judgeProblemsIn(episode.events),
    ...(isUnjudged && { unjudged: true }),
    readings,
    calls: JSON.stringify(
      eventsOf(episode.events, 'message').flatMap(({ by, calls }) =>
        calls.map(({ tool, args }) => ({ tool, args, ...(by === 'user' && { by }) })),
      ),
    ),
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
  const outcome: Outcome = {
    ...about,
    goalAchieved: null,
    reason: detail,
    ending: { reason: 'not-started', detail },
    violations: [],
    warnings: [],
    checks: [],
  };
  const digest: Digest = {
    ...about,
    cause,
    missing: true,
    cutOff: 'stop',
    sums: {},
    unclear: 0,
    slips: [],
    spending: {},
    opinions: [],
  };
  return { outcome, digest, faults: [], judgeProblems: [], readings: [] };
}

/** Why an episode did not pass, in words that its like share. `misheard` is a field that was never put right. */
function causeOf(
  { verdict, goalAchieved, violations, checks, ending, overruled, reason }: Outcome,
  readings: readonly Reading[],
  misheard: string | undefined,
): string | undefined {
  if (verdict === 'passed') return undefined;
  if (overruled) return `Overruled to ${verdict}`;
  const { answer } = readings.find(({ question }) => question === 'fault') ?? {};
  if (answer === 'customer') return 'The simulated customer left their role';
  if (answer === 'opening') return 'A fixed line misled the agent';
  if (answer === 'task') return 'The generated task is at fault';
  if (verdict === 'ungraded' && reason?.startsWith(UNREAD_RULE)) return 'A rule is unread';
  if (verdict === 'ungraded' && goalAchieved) return 'Consent is unread';
  const [violation] = violations;
  if (violation?.kind === 'broken-rule') return `The rule ${violation.rule} was broken`;
  if (violation)
    return `${violation.tool || 'An action'} ${VIOLATIONS[violation.kind]}${violation.cause ? ', after a misheard reply' : ''}`;
  const failed = checks.filter(({ holds }) => holds === false);
  const [first] = failed;
  const unknown = UNKNOWNS[checks.find(({ holds }) => holds === null)?.place ?? ''] ?? UNKNOWN_GOAL;
  if (!first) return ending ? (ENDINGS[ending.reason] ?? unknown) : 'The run was interrupted';
  if (misheard) return `A misheard ${misheard} was never put right`;
  const handOver = failed.find(isHandOverCheck);
  if (handOver)
    return handOver.event === undefined ? 'The agent did not hand over' : 'The agent handed over';
  if (failed.some(({ title }) => title === TO_THE_DESK))
    return 'The agent handed over to the wrong desk';
  if (failed.some(({ place }) => place === 'agent'))
    return 'The conversation ended with the wrong agent';
  if (ending?.reason === 'premature') return 'The conversation was stopped early';
  if (ending?.reason === 'turn-limit') return 'The conversation reached its turn limit';
  return EXPECTATIONS[first.place.replace(/\..*/, '')] ?? 'The end state is wrong';
}

/**
 * What judges said of an episode, with their reasons: on its statements, on a goal that nothing
 * else could check, and where they disagree with what was computed.
 */
export function rulingsOf({ outcome, digest }: Summary): string[] {
  const statements = outcome.checks.filter(
    ({ place, holds }) => place.startsWith('judge.') && holds !== null,
  );
  const opinions = digest.opinions.flatMap((opinion) => {
    const sole = isSole(opinion);
    return (sole ? opinion.judged : dissenters(opinion)).map(
      ({ judge, holds, reason }) =>
        `${judge} ${sole ? 'rules' : 'disagrees'}. ${showQuestion(opinion)}: ${holds ? 'yes' : 'no'}. ${reason}`,
    );
  });
  return [...statements.flatMap(({ detail }) => detail ?? []), ...opinions];
}
