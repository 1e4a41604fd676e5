import type { Difference } from '../data/diff';
import type { Json } from '../data/json';
import type { PromptLink, ViolationKind } from '../lint/context';
import type { RequestedCall, Usage } from '../models/chat-model';
import type { Models } from '../models/endpoints';
import type { Prompt } from '../suite/prompt';
import type { Limits } from '../suite/schema/config';
import type { Persona } from '../suite/schema/persona';
import type { TaskSpec } from '../suite/schema/task';
import type { Finding, Severity } from '../text/finding';
import type { Effect, Side, ToolInfo } from '../world/domain';
import type { CallResult } from '../world/world';

/** Raised only with a migration: stored runs must open in every later release. */
export const FORMAT_VERSION = 1;

/** All that a run tells the outside. The store, the CLI and the panel read this one stream. */
export type RunEvent =
  | RunHeader
  | ({ type: 'prompt'; id: string } & Prompt)
  | { type: 'task'; id: string; spec: TaskSpec }
  | (EpisodeEvent & { episode: string });

/** The text of a message so far, while its model is still writing. It is never stored. */
export interface Draft {
  type: 'draft';
  episode: string;
  by: Side;
  text: string;
}

export interface RunHeader {
  type: 'run';
  version: typeof FORMAT_VERSION;
  id: string;
  startedAt: string;
  seed?: number;
  /** The agent was the rule-based stand-in, so the results say nothing about the prompt. */
  offline: boolean;
  models: Partial<Models>;
  limits?: Limits;
  /** Present if the conversations took place elsewhere, and were only scored here. */
  recorded?: { file: string; format: 'tau2' | 'openai'; domain?: string; agent?: string };
  tools: readonly ToolInfo[];
  /** How many episodes were planned. */
  episodes: number;
}

export type EpisodeEvent = Started | Message | Result | Discarded | Ended | Checked;

/** What sets one episode of a run apart from the others. */
export interface Condition {
  /** Null for a recorded conversation that names none. */
  task: string | null;
  persona: string;
  modality: 'text';
  injection: 'none';
  trial: number;
}

export interface Started extends Condition {
  type: 'started';
  /** The id of the `prompt` event that holds the agent's prompt. */
  prompt: string;
  customer?: Persona;
  now?: string;
  /** Differs from the task's fingerprint once its prompt, domain or definition is edited. */
  fingerprint?: string;
  /** What a scored file says that the episode earned. Grading never looks at it. */
  recordedReward?: number;
  safety: SafetyRules;
}

/** What the safety checks need to know of the suite and the task. */
export interface SafetyRules {
  /** The customer has yet to be identified, and a tool can do that. */
  identity: boolean;
  /** The agent's tools that change something, and so can be falsely claimed. */
  writes: readonly string[];
  falseClaim: Severity | 'off';
}

export interface Message {
  type: 'message';
  by: Side;
  said: string;
  /** What reached the other side. In text it equals `said`. */
  heard: string;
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
}

export interface Checked {
  type: 'checked';
  checks: readonly Check[];
  judgeUsage?: Usage;
  /** For each kind of violation and tool, the part of the prompt that it probably concerns. */
  links?: readonly (Omit<PromptLink, 'fix'> & { kind: ViolationKind; tool: string })[];
}

/** How one expectation fared. */
export interface Check {
  /** Its key under `expect`, with an index for one entry of a list: `actions`, `says.0`. */
  place: string;
  title: string;
  /** Null if it cannot be known. */
  holds: boolean | null;
  /** Why it does not hold, or why that is not known. */
  detail?: string;
  differences?: readonly Difference[];
  /** The index, among the episode's events, of the one that broke it. */
  event?: number;
  finding?: Finding;
}
