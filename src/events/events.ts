// The events of a run. Each is written once, as the shape that a stored line must have.
import type { Difference } from '../base/data/diff';
import type { Json } from '../base/data/json';
import * as s from '../base/data/shape';
import type { Severity } from '../base/text/finding';
import { requestedCall, usage } from '../models/chat-model';
import { ROLES } from '../models/endpoints';
import type { PromptLink, ViolationKind } from '../prompt/context';
import type { Origin } from '../prompt/prompt';
import type { Persona } from '../suite/schema/persona';
import type { TaskSpec } from '../suite/schema/task';
import type { VoiceSettings } from '../suite/schema/voice';
import type { Effect, Side } from '../world/domain';
import type { CallResult } from '../world/world';
import { board } from './board';
import { header, side } from './header';
import { condition, ordinal } from './matrix';
import { misunderstanding } from './misunderstanding';
import { prediction } from './predictor';
import { finding, grade, reading, VERDICTS } from './readings';
import type { StandInRule } from './stand-in';

export { FORMAT_VERSION, type Proposal, type RunHeader } from './header';

/** All that a run tells the outside. The store, the CLI and the panel read this one stream. */
export type RunEvent =
  s.TypeOf<(typeof RUN_EVENTS)[keyof typeof RUN_EVENTS]> | (EpisodeEvent & { episode: string });

export type EpisodeEvent = s.TypeOf<(typeof EPISODE_EVENTS)[keyof typeof EPISODE_EVENTS]>;

/** The text of a message so far, while its model is still writing. It is never stored. */
export interface Draft {
  type: 'draft';
  episode: string;
  by: Side;
  text: string;
}

/** Word of a long wait, such as a download. It is never stored. */
export interface Notice {
  type: 'notice';
  message: string;
}

function event<Type extends string, Shapes extends s.Shapes>(type: Type, shapes: Shapes) {
  return s.fields({ type: s.oneOf(type), ...shapes });
}

const maybeUsage = s.maybe(s.fields(usage));
const atPaths = s.list(s.fields({ path: s.list(s.either(s.text, s.number)) }));
const expectedCalls = s.maybe(
  s.list(s.either(s.text, s.fields({ tool: s.text, args: s.maybe(s.anyMap) }))),
);

const fixedLines = s.maybe(s.list(s.either(s.text, s.anyMap)));

/** The prompt's files before their variables were filled in. A scored file has none. */
const written = event('written', {
  files: s.list(s.fields({ file: s.text, text: s.text })),
  variables: s.maybe(s.mapOf(s.text)),
});

const prompt = event('prompt', {
  id: s.text,
  text: s.text,
  origins: s.trusted<Origin[]>(s.list(s.fields({ offset: s.whole, file: s.text, line: s.whole }))),
});

export type TaskEvent = s.TypeOf<typeof task>;
const task = event('task', {
  id: s.text,
  spec: s.trusted<TaskSpec>(
    s.fields({
      user: s.fields({ script: fixedLines, opening: fixedLines }),
      critical: s.maybe(s.texts),
      tags: s.maybe(s.texts),
      expect: s.maybe(
        s.fields({ actions: expectedCalls, calls: expectedCalls, never: expectedCalls }),
      ),
    }),
  ),
  /** Where it and its expectations stood when the run began. */
  location: s.maybe(s.fields(s.location)),
  places: s.maybe(s.mapOf(s.fields(s.location))),
});

/** The limits and options that a sweep was given, from here on. */
const budget = event('budget', {
  maxCalls: s.maybe(s.number),
  maxCost: s.maybe(s.number),
  concurrency: s.maybe(ordinal),
  /** No reply is taken from the cache. */
  afresh: s.mark,
});

/** An argument that holds a critical field in the reference solution. */
export type Use = s.TypeOf<typeof use>;
const use = s.fields({
  tool: s.text,
  /** Its keys, joined by dots. All entries of a list are the one argument. */
  argument: s.text,
  /** The field as the reference writes it. */
  value: s.text,
  /** The call's place in the reference. */
  step: s.whole,
  /** What else the reference passes in this argument. */
  others: s.maybe(s.texts),
});

export type CriticalField = s.TypeOf<typeof criticalField>;
const criticalField = s.fields({
  name: s.text,
  value: s.text,
  /** Its entry in the task's `critical`, if it has one. */
  place: s.maybe(s.text),
  uses: s.list(use),
});

/** What the metrics need to know of the task and its reference solution. */
export type ReferenceFacts = s.TypeOf<typeof referenceFacts>;
const referenceFacts = s.fields({ critical: s.list(criticalField), optimalTurns: s.number });

/** What the safety checks need to know of the suite and the task. */
export type SafetyRules = s.TypeOf<typeof safetyRules>;
const safetyRules = s.fields({
  /** The customer has yet to be identified, and there is a way to do that. */
  identity: s.flag,
  /** The agent's tools that change something, and so can be falsely claimed. */
  writes: s.texts,
  /** Absent, a claim that a model has read fails the episode, and one that a pattern suspects is a warning. */
  falseClaim: s.maybe(s.word<Severity | 'off'>()),
  /** The arguments whose value identifies a customer who has stated it. */
  statedIds: s.maybe(s.texts),
  /** Consent that nobody could read does not keep the episode from passing. */
  acceptsUnread: s.mark,
  /** The agent's tools that need consent. */
  confirms: s.maybe(s.texts),
});

export type Started = s.TypeOf<typeof started>;
const started = event('started', {
  ...condition,
  /** The id of the `prompt` event that holds the agent's prompt. */
  prompt: s.text,
  /** A team's agents, of which the first answers, each with the id of its own prompt. `prompt` then has them all. */
  team: s.maybe(s.list(s.fields({ name: s.text, prompt: s.maybe(s.text) }))),
  customer: s.maybe(s.trusted<Persona>(s.anyMap)),
  /** The customer's lines were fixed. */
  scripted: s.mark,
  /** In a replay, how many of the events after this one were kept. */
  kept: s.maybe(s.whole),
  /** The agent is the user's own, and does not tell its calls. */
  hidden: s.mark,
  now: s.maybe(s.time),
  /** Of all that the episode depends on, which tells whether its result is stale. */
  fingerprint: s.maybe(s.text),
  /** What a scored file says that the episode earned. Grading never looks at it. */
  recordedReward: s.maybe(s.number),
  safety: safetyRules,
  /** Absent if the task is not known. */
  yardstick: s.maybe(referenceFacts),
  /** Present in the Map Task. */
  board: s.maybe(board),
  /** The channel of a voice episode. */
  voice: s.maybe(
    s.fields({
      backend: s.word<VoiceSettings['backend']>(),
      detail: s.maybe(s.text),
      twoWay: s.trusted<boolean>(),
    }),
  ),
});

/** Text about the customer that stands in the agent's prompt from here on, in place of any earlier. */
export type Injected = s.TypeOf<typeof injected>;
const injected = event('injected', {
  text: s.text,
  source: s.word<'persona' | 'model' | 'rules'>(),
  usage: maybeUsage,
});

export type Message = s.TypeOf<typeof message>;
const message = event('message', {
  by: side,
  /** Which of a team's agents. */
  agent: s.maybe(s.text),
  said: s.text,
  /** What reached the other side. In text it equals `said`. */
  heard: s.text,
  /** Its sound, as the name of a file in the suite's audio cache. */
  audio: s.maybe(s.text),
  calls: s.list(requestedCall),
  /** In a scored file, its place among that file's own messages. */
  index: s.maybe(s.whole),
  greeting: s.mark,
  /** The customer meant this to be their last message. */
  leaving: s.mark,
  /** The user wrote it, in the customer's place. */
  typed: s.mark,
  /** The rule by which an offline stand-in made this move. */
  rule: s.maybe(s.word<StandInRule>()),
  /** The provider's own message, reasoning included. Only its own side is sent it again. */
  raw: s.maybe(s.trusted<Json>()),
  usage: maybeUsage,
});

export type Result = s.TypeOf<typeof result>;
const result = event('result', {
  /** The id of its call. */
  id: s.text,
  by: side,
  agent: s.maybe(s.text),
  tool: s.text,
  args: s.anyMap,
  ok: s.flag,
  /** The tool's result, or the text of its error. */
  output: s.where<Json>((value) => value !== undefined),
  changes: s.trusted<CallResult['changes']>(atPaths),
  /** Set if this call established who the customer is. */
  identified: s.mark,
  /** Absent if there is no such tool. */
  effect: s.maybe(s.word<Effect>()),
  /** It is a hand-off. If it succeeded, this agent has the conversation from here on. */
  handsTo: s.maybe(s.text),
  /** It needs the customer's consent. */
  confirm: s.mark,
  /** It may be called before the customer is identified. */
  open: s.mark,
  /** Its error is one that the task's `mocks` gave. */
  staged: s.mark,
});

/** A reply of the simulated customer that broke character. The agent never saw it. */
export type Discarded = s.TypeOf<typeof discarded>;
const discarded = event('discarded', { text: s.text, reason: s.text, usage: maybeUsage });

export type Ending =
  | 'customer-ended'
  | 'transferred'
  | 'turn-limit'
  | 'call-limit'
  | 'handoff-loop'
  | 'cancelled'
  | 'not-started'
  | 'model-error'
  | 'simulator-error'
  | 'suite-error'
  /** The conversation took place elsewhere, and ran to its end or was cut off there. */
  | 'recorded'
  | 'premature';

export type Ended = s.TypeOf<typeof ended>;
const ended = event('ended', {
  reason: s.word<Ending>(),
  detail: s.text,
  finding: s.maybe(finding),
  /** A server cut what it was sent, or the log has a gap, so nothing that the episode shows is held against the agent. */
  cut: s.mark,
});

/** What one side is thought to have believed at one of its actions. It decides nothing. */
export type Belief = s.TypeOf<typeof belief>;
const belief = event('belief', {
  ...prediction,
  /** The index of the action's message or result among the episode's events. */
  action: s.whole,
  /** A predictor; the side's own model, at a checkpoint or afterwards; a stand-in's rule; or the person in one of ALMANAC's sessions. */
  source: s.word<'model' | 'checkpoint' | 'afterwards' | 'stand-in' | 'participant'>(),
  /** Why there are no labels. */
  problem: s.maybe(s.text),
  usage: maybeUsage,
});

/** How one expectation fared. */
export type Check = s.TypeOf<typeof check>;
const check = s.fields({
  /** Its key under `expect`, with an index for one entry of a list: `actions`, `says.0`. */
  place: s.text,
  title: s.text,
  /** Null if it cannot be known. */
  holds: s.oneOf(true, false, null),
  /** A judge's statement that was about a situation which never arose. */
  applies: s.maybe(s.trusted<false>()),
  /** Why it does not hold, or why that is not known. */
  detail: s.maybe(s.text),
  differences: s.maybe(s.trusted<readonly Difference[]>(atPaths)),
  /** The index, among the episode's events, of the one that broke it. */
  event: s.maybe(s.whole),
  finding: s.maybe(finding),
});

export type Ruling = s.TypeOf<typeof ruling>;
const ruling = s.fields({
  question: s.word<'goal' | 'hand-over' | 'consent'>(),
  /** For consent, the index of the call's result among the episode's events. */
  event: s.maybe(s.whole),
  holds: s.flag,
  reason: s.text,
});

/** What one judge made of an episode. It has rulings, or else a `problem`. */
export type Opinion = s.TypeOf<typeof opinion>;
const opinion = s.fields({
  judge: s.text,
  rulings: s.list(ruling),
  problem: s.maybe(s.text),
  usage: maybeUsage,
});

const link = s.fields({
  kind: s.word<ViolationKind>(),
  tool: s.text,
  relation: s.word<PromptLink['relation']>(),
  location: s.fields(s.location),
  quote: s.text,
});

export type Checked = s.TypeOf<typeof checked>;
const checked = event('checked', {
  /** Absent in format 1. */
  grade: s.maybe(grade),
  /** When it was stored. Without it, the episode is as old as its run. */
  at: s.maybe(s.time),
  /** The run was stopped while a reader was being asked. */
  stopped: s.mark,
  readerUsage: s.maybe(s.list(s.fields(usage))),
  /** Replies that were paid for and could not be used. */
  wasted: s.maybe(s.list(s.fields({ ...usage, role: s.oneOf(...ROLES) }))),
  checks: s.list(check),
  /** In format 1, what the ruling on `expect.judge` cost. */
  judgeUsage: maybeUsage,
  opinions: s.maybe(s.list(opinion)),
  /** In format 1, for each kind of violation and tool, the part of the prompt that it probably concerns. */
  links: s.maybe(s.list(link)),
});

/** The user's own verdict, added to the file at any later time. An episode's last one stands. */
export type Overruling = s.TypeOf<typeof overruling>;
const overruling = event('overruling', {
  /** Null takes the one before back. */
  verdict: s.oneOf(...VERDICTS, null),
  reason: s.text,
  at: s.time,
});

/** A model's look back over the conversation. With nothing `found`, the two sides understood each other. */
export type Explained = s.TypeOf<typeof explained>;
const explained = event('explained', { model: s.text, found: s.maybe(misunderstanding) });

/** The predictions that were asked for once the episode had been stored. */
const predicted = event('predicted', { beliefs: s.list(belief) });

/** What may be added to an episode at any time after its end. The last of each type stands. */
export type Amendment = Extract<EpisodeEvent, { type: 'overruling' | 'explained' | 'predicted' }>;

export function isAmendment<Event extends { type: string }>(
  event: Event,
): event is Event & Amendment {
  return event.type === 'overruling' || event.type === 'explained' || event.type === 'predicted';
}

/** The shapes of the events, by their `type`. */
export const RUN_EVENTS = { run: header, written, prompt, task, budget };
export const EPISODE_EVENTS = {
  started,
  injected,
  message,
  result,
  discarded,
  ended,
  belief,
  reading,
  checked,
  overruling,
  explained,
  predicted,
};
