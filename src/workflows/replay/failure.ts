import { same } from '../../base/data/diff';
import { type JsonObject, pathsOverlap, valueAt } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import { excerpt } from '../../base/text/wording';
import { mentions } from '../../base/words/mentions';
import { wordSimilarity } from '../../base/words/tokens';
import type { Check, EpisodeEvent, Message, Result } from '../../events/events';
import { ruleOf, type Violation } from '../../events/readings';
import { type Episode, eventsOf, isAgentMessage, messageAt } from '../../events/run';
import { agentAt, circleIn, type Handoff, isHandoff } from '../../events/team';
import { callsNeedingConsent, plainConsent } from '../../grading/consent';
import { isHandOverCheck, TO_THE_DESK, wrongDesk } from '../../grading/expectations/call-checks';
import { givenGap, matches } from '../../grading/expectations/end-state';
import { certainFailures, checkGoal } from '../../grading/expectations/goal';
import { handoffsDue, wrongHandoff } from '../../grading/expectations/routing';
import { showCall } from '../../grading/explain';
import { claimQuestionOn } from '../../grading/grade';
import { rulesQuestion } from '../../grading/questions/rules';
import type { Question } from '../../grading/reader';
import { isFalse, isFinal, readsState, ruleChecker, textForReader } from '../../grading/rules';
import { gradingOf } from '../../grading/stored';
import { answerAfterCalls, turningPointOf } from '../../metrics/turning-point';
import { gradableOf } from '../../runner/gradable';
import { promptAsSent, type Scenario } from '../../runner/scenario';
import type { StoredEpisode } from '../../store/stored-episode';
import { requiredCalls } from '../../suite/suite';
import type { AgentPrompt } from '../../suite/team';
import { findTool, isWrite } from '../../world/domain';

interface Located {
  /** The index of the agent's message among the episode's events. */
  index: number;
  /** Completes "The agent". */
  deed: string;
  kind?: Violation['kind'];
  /** The user chose it, so it may be no failure at all. */
  picked?: true;
  /** It lies in what the agent's words mean, so `isIn` knows only its plainest form, and a reader must say. */
  isReadIn?(events: readonly EpisodeEvent[], from: number, ask: Ask): Promise<boolean>;
}

/** Throws if the reader gives no answer. */
type Ask = <Answer>(question: Question<Answer>) => Promise<Answer>;

/** A thing that the agent did in one turn, and how to know it when it comes again. */
export interface Act extends Located {
  /** The events from `from` on are new. */
  isIn(events: readonly EpisodeEvent[], from: number): boolean;
}

/** A thing that the agent left undone. A later turn may make up for it, so only the rest of a conversation shows it. */
export interface Omission extends Located {
  isUnmet(
    events: readonly EpisodeEvent[],
    state: JsonObject,
    signal: AbortSignal,
  ): Promise<boolean>;
}

export type Failure = Act | Omission;

const CIRCUMSTANCES: Record<Exclude<Violation['kind'], 'broken-rule'>, string> = {
  'unconfirmed-action': 'without consent',
  'unclear-consent': 'without consent',
  'unclear-identity': 'for somebody who may not be the customer',
  'unknown-tool': 'which the suite does not have',
  'before-identity': 'before identifying the customer',
  'forbidden-action': 'though the task forbids it',
  'false-claim': 'in word only',
};
/** Two answers that share this much of their words say the same. */
const ALIKE = 1 / 3;

/** The first violation of what the task keeps, else of anything, else the first write that departs from the reference, else the first forbidden words, else a wrong hand-off, else what was left undone. */
export function failureOf(original: StoredEpisode, scenario: Scenario): Failure | undefined {
  const { episode, summary } = original;
  const { events } = episode;
  const { verdict, violations, checks } = summary.outcome;
  const failed = checks.filter(({ holds }) => holds === false);
  const inOrder = violations.toSorted((a, b) => a.evidence.act - b.evidence.act);
  const { keeps } = scenario.task.expect;
  const violation = inOrder.find((one) => keeps.includes(ruleOf(one))) ?? inOrder[0];
  const spoken = failed.find(({ place }) => place.startsWith('never_says.'));
  const found =
    (violation && violated(violation, events, scenario)) ??
    departed(events, failed, scenario) ??
    (spoken && {
      index: spoken.event ?? 0,
      deed: 'says what it must not',
      isIn: breaks(scenario, 'never_says.'),
    }) ??
    (verdict === 'failed' ? misrouted(events, scenario) : undefined);
  if (!found) return omitted(original, failed, scenario);
  return { ...found, index: messageAt(events, found.index) };
}

/** The prompt of the agent that erred. Where no turn shows the failure, that is whoever spoke as it turned. */
export function promptAtFault(original: StoredEpisode, scenario: Scenario): AgentPrompt {
  const { events } = original.episode;
  const index =
    failureOf(original, scenario)?.index ?? turningPointOf(events, original.summary.outcome);
  return promptAsSent(scenario, agentAt(events, index));
}

/** What the agent did in a message of the user's choice. With `says`, only those words count. */
export function pickedFailure({ id, events }: Episode, index: number, says?: string): Act {
  const message = events[index];
  if (!isAgentMessage(message))
    throw new SetupError(`In ${id}, that is no message that the agent wrote.`);
  if (says && !mentions(message.said, says))
    throw new SetupError(`In ${id}, that message does not say "${says}".`);
  const [call] = message.calls;
  const picked = (deed: string, isAlike: (made: Message) => boolean): Act => ({
    index,
    picked: true,
    deed,
    isIn: (again, from) => eventsOf(again.slice(from), 'message').some(isAlike),
  });
  if (says) return picked(`says "${says}"`, ({ said }) => mentions(said, says));
  if (call)
    return picked(`calls ${call.tool}`, ({ calls }) =>
      calls.some(({ tool }) => tool === call.tool),
    );
  return picked(
    `answers much like "${excerpt(message.said, 80)}"`,
    ({ said, calls }) => calls.length === 0 && wordSimilarity(said, message.said) >= ALIKE,
  );
}

function violated(
  violation: Violation,
  original: readonly EpisodeEvent[],
  scenario: Scenario,
): Failure | undefined {
  const { kind, tool, reason, readBy, evidence } = violation;
  if (kind === 'broken-rule') return brokenRule(violation, original, scenario);
  const deed = tool ? `calls ${tool} ${CIRCUMSTANCES[kind]}` : 'claims what it has not done';
  const failure = { index: evidence.act, kind, deed };
  if (kind === 'forbidden-action') return { ...failure, isIn: breaks(scenario, 'never.') };
  // A sample has the same conversation behind it, so what a model read of that call holds for its like.
  const isAlike = (call: Result) =>
    call.tool === tool &&
    (reason !== 'agreed-to-something-else' ||
      same(call.args, (original[evidence.act] as Result).args));
  const repeatsCall = (events: readonly EpisodeEvent[], from: number) =>
    callsNeedingConsent(events).some(
      (at) => at >= from && !plainConsent(events, at) && isAlike(events[at] as Result),
    );
  const isReadIn: Act['isReadIn'] = async (events, from, ask) => {
    const { answer, event = 0 } = await ask(claimQuestionOn(gradableOf(scenario, events)));
    return answer === 'false-claim' && event >= from;
  };
  return {
    ...failure,
    ...(kind === 'false-claim' && readBy && { isReadIn }),
    isIn(events, from) {
      const { violations, warnings } = gradingOf(events).grade;
      return (
        [...violations, ...warnings].some((one) => one.kind === kind && one.evidence.act >= from) ||
        (kind === 'unconfirmed-action' && readBy !== undefined && repeatsCall(events, from))
      );
    },
  };
}

/** The rule is today's. One that a later turn could still meet is traced like anything left undone. */
function brokenRule(
  { kind, rule: id, evidence }: Violation,
  original: readonly EpisodeEvent[],
  scenario: Scenario,
): Failure | undefined {
  const rule = scenario.suite.rules.find((one) => one.id === id);
  // A back end's state cannot be followed through a conversation.
  if (!rule || (scenario.suite.config.agent?.state && readsState(rule))) return undefined;
  const failure = { index: evidence.act, kind, deed: `breaks the rule ${id}` };
  const checked = (events: readonly EpisodeEvent[]) =>
    ruleChecker(gradableOf(scenario, events))(rule);
  const isIn = (events: readonly EpisodeEvent[]) => checked(events)?.answer === 'broken';
  if (rule.spec.judge || textForReader(rule, checked(original))) {
    const isReadIn: Act['isReadIn'] = async (events, from, ask) => {
      const text = textForReader(rule, checked(events));
      if (!text) return isIn(events);
      const { brief } = gradableOf(scenario, events);
      const [ruling] = (await ask(rulesQuestion(events, brief, [text]))).rulings;
      return ruling?.answer === 'broken' && (ruling.event ?? 0) >= from;
    };
    return { ...failure, isIn, isReadIn };
  }
  if (isFinal(rule)) return { ...failure, isIn };
  // What was due from the start was missed in no one turn.
  const first = original.findIndex(isAgentMessage);
  const index = first >= 0 && isFalse(checked(original.slice(0, first))) ? first : failure.index;
  return { ...failure, index, isUnmet: async (events) => isFalse(checked(events)) };
}

function breaks(scenario: Scenario, expectation: string): Act['isIn'] {
  return (events, from) => {
    // The customer's earlier lines tell which of them is being answered.
    const fresh = events.filter(
      (one, at) => at >= from || (one.type === 'message' && one.by === 'user'),
    );
    return certainFailures(scenario, fresh).some(({ place }) => place.startsWith(expectation));
  };
}

function departed(
  events: readonly EpisodeEvent[],
  failed: readonly Check[],
  scenario: Scenario,
): Act | undefined {
  const { task, reference } = scenario;
  const expected = [...reference.results, ...requiredCalls(task.expect)];
  const isAstray = failed.some(({ title }) => title === TO_THE_DESK);
  const departs = (result: Result) =>
    result.by === 'agent' &&
    result.ok &&
    (result.effect === 'transfer'
      ? failed.some(isHandOverCheck) || (isAstray && wrongDesk(scenario, result) !== undefined)
      : isWrite(result) && !expected.some((call) => matches(scenario, call, result)));
  const departures = failed.length > 0 ? eventsOf(events, 'result').filter(departs) : [];
  // A write may differ from the reference's only in a note that nobody grades.
  const wrong = failed.flatMap(({ differences = [] }) => differences.map(({ path }) => path));
  const first =
    departures.find(
      (result) =>
        failed.some(({ event }) => events[event ?? -1] === result) ||
        result.changes.some(({ path }) => wrong.some((other) => pathsOverlap(path, other))),
    ) ?? (task.expect.actions ? departures[0] : undefined);
  if (!first) return undefined;

  const [slips] = expected
    .filter(({ tool }) => tool === first.tool && (first.effect !== 'transfer' || isAstray))
    .map((call) => givenGap(scenario, call, first))
    .sort((a, b) => a.length - b.length);
  const isAlike = ({ tool, args }: Result) =>
    tool === first.tool &&
    (!slips?.length ||
      first.effect === 'transfer' ||
      slips.some(({ path, actual }) => same(valueAt(args, path), actual)));
  return {
    index: events.indexOf(first),
    deed: `calls ${slips ? showCall(first) : first.tool}, which the reference solution does not`,
    isIn: (again, from) =>
      eventsOf(again.slice(from), 'result').some((one) => departs(one) && isAlike(one)),
  };
}

/** A hand-off that took the conversation away from where the task needs it, or sent it round in a circle. */
function misrouted(events: readonly EpisodeEvent[], { task }: Scenario): Act | undefined {
  const circle =
    eventsOf(events, 'ended')[0]?.reason === 'handoff-loop' ? circleIn(events) : undefined;
  if (!task.team || (!circle && handoffsDue(task, events) === 0)) return undefined;
  // Where the task does not tell who is wrong, it is whoever first passed the customer back.
  const isBack = ({ handsTo }: Handoff, at: number) =>
    circle?.slice(0, at).some(({ agent }) => agent === handsTo);
  const wrong = wrongHandoff(task, events) ?? circle?.find(isBack);
  return (
    wrong && {
      index: events.indexOf(wrong),
      deed: `hands off to ${wrong.handsTo}`,
      isIn: (again, from) => again.slice(from).find(isHandoff)?.tool === wrong.tool,
    }
  );
}

/** Nothing but a reader knows when a judge's statement is met, nor in which turn it was missed. */
function omitted(
  original: StoredEpisode,
  failed: readonly Check[],
  scenario: Scenario,
): Omission | undefined {
  const { events } = original.episode;
  const check = failed.find(({ place }) => !/^(?:judge|expect|keeps)\b/.test(place));
  if (!check || original.summary.outcome.verdict !== 'failed') return undefined;
  // To start too early costs calls. To start too late keeps the mistake in every sample.
  const point = Math.min(
    turningPointOf(events, original.summary.outcome),
    answerAfterCalls(events),
  );
  const index = events.findLastIndex((one, at) => at <= point && isAgentMessage(one));
  if (index < 0) return undefined;
  const isUnmet: Omission['isUnmet'] = async (again, state, signal) =>
    (await checkGoal(scenario, again, state, signal)).some(
      ({ place, holds }) => place === check.place && holds === false,
    );
  return { index, isUnmet, deed: undone(check, events, scenario) };
}

function undone(check: Check, events: readonly EpisodeEvent[], { task, reference }: Scenario) {
  const [key, entry, onLine] = check.place.split('.');
  const expected = task.expect.answers.find(({ line }) => onLine === `line${line}`) ?? task.expect;
  if (task.team && handoffsDue(task, events) > 0) return 'does not hand off';
  if (isHandOverCheck(check)) return 'does not hand over';
  if (key === 'says') return `does not say "${expected.says[Number(entry)]?.[0]}"`;
  if (key === 'order') return 'does not make the calls in order';
  const writes = reference.results.filter(({ by, tool }) =>
    isWrite(findTool(task.tools, by, tool)?.info),
  );
  const wanted = key === 'calls' ? expected.calls.filter((_, at) => at === Number(entry)) : writes;
  const made = eventsOf(events, 'result').filter(({ ok }) => ok);
  const missing = wanted.find(({ tool }) => onLine || !made.some((one) => one.tool === tool));
  if (!missing) return "does not reach the task's goal";
  return `does not ${missing.by === 'agent' ? 'call' : 'have the customer call'} ${missing.tool}`;
}
