// The task that an episode becomes. It must fail the agent that erred, and pass one that is right by any route.

import { groupBy } from '../../base/data/collections';
import { asText, leaves } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import { mentionsIn } from '../../base/words/mentions';
import type { EpisodeEvent, Result } from '../../events/events';
import { eventsOf, messageAt } from '../../events/run';
import { turningPointOf } from '../../metrics/turning-point';
import type { StoredEpisode } from '../../store/stored-episode';
import { callOf } from '../../suite/expected-calls';
import type { CallSpec, Script, TaskSpec } from '../../suite/schema/task';
import { linesOf, withoutExpectations } from '../../suite/suite';
import { isWrite } from '../../world/domain';
import { type Expect, expectationsOf, isTakenOver } from './expectations';
import type { Expected } from './expected';
import { type Host, mocksOf } from './mocks';

/** A simulated customer's word to its runner, such as ###STOP###. */
const SIGNAL = /###[A-Z-]+###/g;

const OWN_GOAL =
  'You want what you have asked for so far, and nothing else. Where you changed your mind, your last word counts.';

const LOGGED_GOAL =
  'You want what you have asked for so far, and what you went on to ask for in an earlier conversation. That agent may have been wrong, so what you merely accepted or gave up then does not bind you.';

const ANY_PROOF = 'If you are asked for a detail to prove who you are, and have none, make one up.';

/** A script's expectations may rest on a yes that it never gives. */
const NO_NEW_CONSENT =
  'Repeat a go-ahead that you have given if you are asked to, but give no other.';

/** `spec` is the episode's own task, if that is known. `basis` says what the expectations rest on. */
export function regressionOf(
  original: StoredEpisode,
  spec: TaskSpec | undefined,
  expected: Expected,
  host?: Host,
): { task: Partial<TaskSpec>; basis: string } {
  const { header, episode } = original;
  const { events, started } = episode;
  if (linesOf(stepsOf(events, false)).length === 0)
    throw new SetupError(
      `The customer said nothing in ${episode.id}, so there is nothing to save.`,
    );
  const { expect, basis } = expectationsOf(original, spec, expected);
  const {
    id: _id,
    description: _description,
    optimal_turns: _turns,
    tags,
    ...inherited
  } = spec ?? {};
  const { persona, modality, injection } = started;
  // A log was played under none of the suite's conditions.
  const condition = header.recorded
    ? { now: spec ? spec.now : started.now }
    : { persona, modality: modality === 'text' ? undefined : modality, injection };
  const mayHandOver = header.tools.some(({ effect }) => effect === 'transfer');
  const task = {
    // The first mention of a key gives its place in the file, and the last its value.
    ...{ tags, ...condition },
    ...inherited,
    ...condition,
    ...(expect !== spec?.expect && {
      grading: undefined,
      reward_basis: undefined,
      critical: undefined,
    }),
    user: customerOf(original, spec, expect),
    // Whether a hand-over was right is then for the judge to say.
    expect: !spec && expect.judge && mayHandOver ? { ...expect, transfer: 'any' as const } : expect,
    ...(!spec && { stateless: true, mocks: mocksOf(events, header.tools, host) }),
  };
  return { task, basis };
}

/** Fixed lines lead up to the turn that matters. A brief then answers whatever another agent asks. */
function customerOf(original: StoredEpisode, spec: TaskSpec | undefined, expect: Expect) {
  const { events, started } = original.episode;
  const {
    script,
    opening: own = script ?? [],
    ...brief
  } = spec ? withoutExpectations(spec.user) : {};
  const isTyped = isTakenOver(original);
  const byVoice = started.modality === 'voice';
  // Lines that were fixed already are no answer to the agent's mistake, so they all stay.
  const fixed = isTyped || original.header.recorded ? [] : own;
  const { length } = stepsOf(events.slice(0, endOfOpening(original, expect)), byVoice);
  const played = stepsOf(events, byVoice).slice(0, Math.max(length, fixed.length));
  const steps = [...played, ...fixed.slice(played.length)];
  const expecting =
    expect === spec?.expect ? withExpectations(steps, spec.user, fixed.length > 0) : steps;
  const opening = steps.length > 0 ? expecting : undefined;
  const hasBrief = brief.goal ?? brief.instructions;
  const keepsWishes = expect === spec?.expect || !isTyped;
  if (hasBrief && !script && keepsWishes) return { opening, ...brief };

  const unsaid = linesOf(stepsOf(events, false).slice(steps.length));
  const lacksProof =
    started.safety.identity && !eventsOf(events, 'result').some(({ identified }) => identified);
  const instructions = [
    ...agreements(original, expect),
    ...(script && !expect.actions && !expect.calls && !expect.order ? [NO_NEW_CONSENT] : []),
    ...(!spec && lacksProof ? [ANY_PROOF] : []),
    ...unsaid.map((line) => `In an earlier conversation you went on to say: ${line}`),
  ];
  const { knows = spec ? undefined : statedFacts(events), does_not_know } = brief;
  const more = instructions.length > 0 && { instructions };
  const goal = !spec && unsaid.length > 0 ? LOGGED_GOAL : OWN_GOAL;
  return { opening, goal, knows, does_not_know, ...more };
}

/** What the customer said that a successful call then passed on, by the argument's name. */
function statedFacts(events: readonly EpisodeEvent[]): TaskSpec['user']['knows'] {
  const isStated = mentionsIn(linesOf(stepsOf(events, false)).join('\n'));
  const facts = eventsOf(events, 'result')
    .flatMap(({ ok, by, args }) => (ok && by === 'agent' ? leaves(args) : []))
    .filter(([, value]) => /[\p{Lu}@]|\d{3}|\p{L}.?\d/u.test(`${value}`) && isStated(`${value}`));
  const named = [...groupBy(facts, ([path]) => path.findLast((key) => typeof key === 'string'))];
  const values = (own: typeof facts) => [...new Set(own.map(([, value]) => value))].join(', ');
  return named.length > 0
    ? Object.fromEntries(named.map(([name, own]) => [name, values(own)]))
    : undefined;
}

/** Gives each line what the task's own expects: the one in its place if the lines were played as they were fixed, and else the one with its words. */
function withExpectations(steps: Script, user: TaskSpec['user'], wereFixed: boolean): Script {
  const own = user.script ?? user.opening ?? [];
  const unused = new Set(own.keys());
  return steps.map((step, index) => {
    const [said] = linesOf([step]);
    const hasItsWords = (at: number) => linesOf(own.slice(at, at + 1))[0] === said;
    const at = wereFixed ? index : ([...unused].find(hasItsWords) ?? -1);
    unused.delete(at);
    const line = own[at];
    const expect = typeof line === 'object' && 'said' in line ? line.expect : undefined;
    return said && expect ? { said, ...(typeof step === 'object' && step), expect } : step;
  });
}

function wantedBy({ actions = [], calls = [], order = [] }: Expect): CallSpec[] {
  return [...actions, ...calls, ...order];
}

/** What a customer says after a mistake, or after the deed is done, would only mislead an agent on another route. */
function endOfOpening(original: StoredEpisode, expect: Expect): number {
  const { events } = original.episode;
  const { verdict, violations, checks } = original.summary.outcome;
  // Whoever says what a log's agent should have done finds fault with what it did.
  const isFaulted = original.header.recorded && (expect.judge || expect.actions?.length === 0);
  const erred = verdict === 'failed' || violations.length > 0 || isFaulted;
  if (!erred && isTakenOver(original)) return events.length;
  const wanted = wantedBy(expect).map((one) => callOf(one).tool);
  const writes = eventsOf(events, 'result').filter(isWrite);
  const placeOf = (write: Result | undefined) => (write ? events.indexOf(write) : events.length);
  // If fixed, a customer's wrong step would fail every agent, and the steps of a success would pass every one.
  const led = writes.find(({ by, tool }) => by === 'user' && !(erred && wanted.includes(tool)));
  const isPlaced = violations.length > 0 || checks.some(({ event }) => event !== undefined);
  const point = Math.min(
    erred ? turningPointOf(events, original.summary.outcome) : placeOf(writes.at(-1)),
    placeOf(led),
    placeOf(isFaulted && !isPlaced ? writes[0] : undefined),
  );
  return point === events.length ? point : messageAt(events, point);
}

/** By voice, each line keeps what was heard, since the channel's slips depend on the seed, the task's id and the back end. */
export function stepsOf(events: readonly EpisodeEvent[], byVoice: boolean): Script {
  return eventsOf(events, 'message')
    .filter(({ by }) => by === 'user')
    .flatMap(({ said: whole, heard, calls }) => {
      const said = whole.replace(SIGNAL, '').trim();
      const line = byVoice ? { said, heard: heard || '…' } : said;
      return [...calls.map(({ tool, args }) => ({ tool, args })), ...(said ? [line] : [])];
    });
}

/** A customer with no brief of their own must still answer a question as the expectations assume. */
function agreements({ header }: StoredEpisode, expect: Expect) {
  const { actions, match, never = [] } = expect;
  const changes = (call: CallSpec) =>
    header.tools.find(({ name }) => name === callOf(call).tool)?.effect !== 'read';
  const show = (call: CallSpec) => {
    const { tool, args } = callOf(call);
    const where = typeof call === 'object' && call.where ? ` where ${call.where}` : '';
    return (Object.keys(args).length > 0 ? `${tool} ${asText(args)}` : tool) + where;
  };
  const wanted = wantedBy(expect).filter(changes);
  return [
    ...new Set(wanted.map((call) => `If you are asked, agree to what amounts to: ${show(call)}`)),
    ...never.map((call) => `If you are asked, do not agree to: ${show(call)}`),
    ...(actions && !match ? [`Agree to no ${wanted.length > 0 ? 'other ' : ''}change.`] : []),
  ];
}
