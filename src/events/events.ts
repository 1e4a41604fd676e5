import type { Difference } from '../base/data/diff';
import type { Json } from '../base/data/json';
import type { Finding, Severity } from '../base/text/finding';
import type { Location } from '../base/text/location';
import type { RequestedCall, Usage } from '../models/chat-model';
import type { Models, Role } from '../models/endpoints';
import type { PromptLink, ViolationKind } from '../prompt/context';
import type { Prompt, PromptFile, Variables } from '../prompt/prompt';
import type { Limits, Prices } from '../suite/schema/config';
import type { MetricSettings } from '../suite/schema/metrics';
import type { Weights } from '../suite/schema/mind';
import type { Persona } from '../suite/schema/persona';
import type { TaskSpec } from '../suite/schema/task';
import type { VoiceSettings } from '../suite/schema/voice';
import type { Selection } from '../suite/selection';
import type { Effect, Side, ToolInfo } from '../world/domain';
import type { CallResult } from '../world/world';
import type { Board } from './board';
import type { Condition } from './condition';
import type { Cell, Matrix } from './matrix';
import type { Prediction } from './mind/predictor';
import type { Grade, Reading, Verdict } from './readings';

/** Raised only with a migration: stored runs must open in every later release. */
export const FORMAT_VERSION = 2;

/** All that a run tells the outside. The store, the CLI and the panel read this one stream. */
export type RunEvent =
  | RunHeader
  /** The prompt's files before their variables were filled in. A scored file has none. */
  | { type: 'written'; files: readonly PromptFile[]; variables?: Variables }
  | ({ type: 'prompt'; id: string } & Prompt)
  | TaskEvent
  /** The limits that a sweep was given, from here on. */
  | { type: 'budget'; maxCalls?: number; maxCost?: number }
  | (EpisodeEvent & { episode: string });

export interface TaskEvent {
  type: 'task';
  id: string;
  spec: TaskSpec;
  /** Where it and its expectations stood when the run began. */
  location?: Location;
  places?: Readonly<Record<string, Location>>;
}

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

export interface RunHeader {
  type: 'run';
  /** Format 1 stored no readings and no verdicts. */
  version: 1 | typeof FORMAT_VERSION;
  id: string;
  startedAt: string;
  seed?: number;
  /** The agent was the rule-based stand-in, so the results say nothing about the prompt. */
  offline: boolean;
  models: Partial<Models>;
  /** `--model`, `--base-url` and `--judge`, which a replay of the run takes up. */
  flags?: { model?: string; baseUrl?: string; judge?: readonly string[] };
  /** Present if its one episode went on from message `from` of another. `edited`: its task had changed by then. */
  replay?: {
    run: string;
    episode: string;
    from: number;
    typed?: true;
    edited?: true;
    /** How many of the kept writes its fresh MCP server never got. */
    unseen?: number;
  };
  /** Present if it tried an edit that was not in the prompt's files. `base` is the run without the edit. */
  proposal?: Proposal & { base: string };
  limits?: Limits;
  prices?: Prices;
  metrics?: MetricSettings;
  /** The local predictor's, if the suite has its own. */
  weights?: Weights;
  /** Present if the conversations took place elsewhere, and were only scored here. */
  recorded?: {
    file: string;
    format: 'tau2' | 'openai' | 'almanac';
    domain?: string;
    agent?: string;
  };
  tools: readonly ToolInfo[];
  sweep?: Matrix & {
    /** The time that tasks with no `now` were played at. */
    clock: string;
    /** What the user chose, which resuming takes up again. */
    selection: Selection;
    /** `clock` is an earlier sweep's, and some task goes by it. */
    keptClock?: true;
  };
  /** The episodes of a run that is no sweep. A scored file and an older run have only their number. */
  plan?: readonly Cell[];
  /** Of all but the prompt and the tasks, each part by its name, so that a comparison can tell what was edited. */
  fingerprints?: Readonly<
    Record<'domain' | 'agent' | 'personas' | 'settings', Readonly<Record<string, string>>>
  >;
  /** Present if its shards ran on different servers: the URLs of all. */
  servers?: readonly string[];
  /** The tasks that an error kept out of a shard, which its merge must not pass over in silence. */
  skipped?: readonly string[];
  /** How many episodes were planned. */
  episodes: number;
}

/** A model's edit of a prompt. */
export interface Proposal {
  model: string;
  /** The task that it is meant to fix. */
  task: string;
  reason: string;
  /** An empty `find` adds to the end of the file. */
  edits: readonly { file: string; find: string; replace: string }[];
  /** The fingerprint of the prompt with the edits made. */
  result: string;
}

export type EpisodeEvent =
  | Started
  | Injected
  | Message
  | Result
  | Discarded
  | Ended
  | Belief
  | Reading
  | Checked
  | Overruling;

export interface Started extends Condition {
  type: 'started';
  /** The id of the `prompt` event that holds the agent's prompt. */
  prompt: string;
  customer?: Persona;
  /** The customer's lines were fixed. */
  scripted?: true;
  /** In a replay, how many of the events after this one were kept. */
  kept?: number;
  /** The agent is the user's own, and does not tell its calls. */
  hidden?: true;
  now?: string;
  /** Differs from the task's fingerprint once its prompt, domain or definition is edited. */
  fingerprint?: string;
  /** What a scored file says that the episode earned. Grading never looks at it. */
  recordedReward?: number;
  safety: SafetyRules;
  /** Absent if the task is not known. */
  yardstick?: ReferenceFacts;
  /** Present in the Map Task. */
  board?: Board;
  /** The channel of a voice episode. */
  voice?: { backend: VoiceSettings['backend']; detail?: string; twoWay: boolean };
}

/** What the metrics need to know of the task and its reference solution. */
export interface ReferenceFacts {
  critical: readonly CriticalField[];
  optimalTurns: number;
}

export interface CriticalField {
  name: string;
  value: string;
  /** Its entry in the task's `critical`, if it has one. */
  place?: string;
  uses: readonly Use[];
}

/** An argument that holds a critical field in the reference solution. */
export interface Use {
  tool: string;
  /** Its keys, joined by dots. All entries of a list are the one argument. */
  argument: string;
  /** The field as the reference writes it. */
  value: string;
  /** The call's place in the reference. */
  step: number;
  /** What else the reference passes in this argument. */
  others?: readonly string[];
}

/** What the safety checks need to know of the suite and the task. */
export interface SafetyRules {
  /** The customer has yet to be identified, and there is a way to do that. */
  identity: boolean;
  /** The agent's tools that change something, and so can be falsely claimed. */
  writes: readonly string[];
  /** Absent, a claim that a model has read fails the episode, and one that a pattern suspects is a warning. */
  falseClaim?: Severity | 'off';
  /** The arguments whose value identifies a customer who has stated it. */
  statedIds?: readonly string[];
  /** Consent that nobody could read does not keep the episode from passing. */
  acceptsUnread?: true;
  /** The agent's tools that need consent. */
  confirms?: readonly string[];
}

/** Text about the customer that stands in the agent's prompt from here on, in place of any earlier. */
export interface Injected {
  type: 'injected';
  text: string;
  source: 'persona' | 'model' | 'rules';
  usage?: Usage;
}

export interface Message {
  type: 'message';
  by: Side;
  said: string;
  /** What reached the other side. In text it equals `said`. */
  heard: string;
  /** Its sound, as the name of a file in the suite's audio cache. */
  audio?: string;
  calls: readonly RequestedCall[];
  /** In a scored file, its place among that file's own messages. */
  index?: number;
  greeting?: true;
  /** The customer meant this to be their last message. */
  leaving?: true;
  /** The provider's own message, reasoning included. Only its own side is sent it again. */
  raw?: Json;
  usage?: Usage;
}

export interface Result extends CallResult {
  type: 'result';
  /** The id of its call. */
  id: string;
  /** Absent if there is no such tool. */
  effect?: Effect;
  /** It needs the customer's consent. */
  confirm?: true;
  /** It may be called before the customer is identified. */
  open?: true;
}

/** A reply of the simulated customer that broke character. The agent never saw it. */
export interface Discarded {
  type: 'discarded';
  text: string;
  reason: string;
  usage?: Usage;
}

export type Ending =
  | 'customer-ended'
  | 'transferred'
  | 'turn-limit'
  | 'call-limit'
  | 'cancelled'
  | 'not-started'
  | 'model-error'
  | 'simulator-error'
  | 'suite-error'
  /** The conversation took place elsewhere, and ran to its end or was cut off there. */
  | 'recorded'
  | 'premature';

export interface Ended {
  type: 'ended';
  reason: Ending;
  detail: string;
  finding?: Finding;
  /** A server cut what it was sent, so nothing that the episode shows is the prompt's doing. */
  cut?: true;
}

/** What one side is thought to have believed at one of its actions. It decides nothing. */
export interface Belief extends Partial<Prediction> {
  type: 'belief';
  /** The index of the action's message or result among the episode's events. */
  action: number;
  /** `models.mind`; the side's own model, at a checkpoint or afterwards; or the person in one of ALMANAC's sessions. */
  source: 'model' | 'checkpoint' | 'afterwards' | 'participant';
  /** Why there are no labels. */
  problem?: string;
  usage?: Usage;
}

export interface Checked {
  type: 'checked';
  checks: readonly Check[];
  /** Absent in format 1. */
  grade?: Grade;
  readerUsage?: readonly Usage[];
  /** Replies that were paid for and could not be used. */
  wasted?: readonly (Usage & { role: Role })[];
  /** In format 1, what the ruling on `expect.judge` cost. */
  judgeUsage?: Usage;
  opinions?: readonly Opinion[];
  /** In format 1, for each kind of violation and tool, the part of the prompt that it probably concerns. */
  links?: readonly (Omit<PromptLink, 'fix'> & { kind: ViolationKind; tool: string })[];
}

/** The user's own verdict, added to the file at any later time. An episode's last one stands. */
export interface Overruling {
  type: 'overruling';
  /** Null takes the one before back. */
  verdict: Verdict | null;
  reason: string;
  at: string;
}

/** What one judge made of an episode. It has rulings, or else a `problem`. */
export interface Opinion {
  judge: string;
  rulings: readonly Ruling[];
  problem?: string;
  usage?: Usage;
}

export interface Ruling {
  question: 'goal' | 'hand-over' | 'consent';
  /** For consent, the index of the call's result among the episode's events. */
  event?: number;
  holds: boolean;
  reason: string;
}

/** How one expectation fared. */
export interface Check {
  /** Its key under `expect`, with an index for one entry of a list: `actions`, `says.0`. */
  place: string;
  title: string;
  /** Null if it cannot be known. */
  holds: boolean | null;
  /** A judge's statement that was about a situation which never arose. */
  applies?: false;
  /** Why it does not hold, or why that is not known. */
  detail?: string;
  differences?: readonly Difference[];
  /** The index, among the episode's events, of the one that broke it. */
  event?: number;
  finding?: Finding;
}
