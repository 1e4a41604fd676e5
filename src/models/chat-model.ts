import type { Json } from '../base/data/json';
import * as s from '../base/data/shape';
import type { Remedy } from '../base/text/setup-error';
import type { ToolInfo } from '../world/domain';
import type { Endpoint, Role } from './endpoints';

export interface ChatModel {
  /** Rejects with a `ModelError`, or with the signal's reason once that is aborted. */
  complete(request: ChatRequest, options: CallOptions): Promise<ChatReply>;
  /** The models that its server says it has. */
  list?(): Promise<string[]>;
}

export interface ChatRequest {
  /** Tells an agent of the user's own which conversation this is. No model is sent it. */
  conversation?: string;
  messages: readonly ChatMessage[];
  tools: readonly Pick<ToolInfo, 'name' | 'description' | 'parameters' | 'strict'>[];
  /** An empty reply is an answer to it, and no fault of the server's. */
  maySayNothing?: boolean;
}

export interface CallOptions {
  signal: AbortSignal;
  /** Asks for streaming. Gets the whole text so far, each time that it grows. */
  onText?: (text: string) => void;
  /** Gets each reply that was paid for and refused. */
  onWasted?: (usage: Usage) => void;
  /** Whether the caller can use a reply. One that it cannot is not cached. */
  isUsable?: (reply: ChatReply) => boolean;
  /** The server's counts of this conversation's earlier requests, to which this one's is added. */
  counts?: TokenCount[];
}

/** How many tokens a server counted in a request of `size` characters. */
export interface TokenCount {
  tokens: number;
  size: number;
  /** The request ended with the other side's words. */
  opensTurn: boolean;
}

export type ChatMessage =
  /** `usual` is the prompt with nothing injected, which other conversations share in a provider's cache. */
  | { role: 'system' | 'user'; text: string; usual?: string }
  | { role: 'assistant'; text: string; calls: readonly RequestedCall[]; raw?: Json }
  | { role: 'tool'; callId: string; text: string };

/** What the text of a tool's result starts with if the call failed. */
export const FAILED = 'Error: ';

export type RequestedCall = s.TypeOf<typeof requestedCall>;
export const requestedCall = s.fields({
  id: s.text,
  tool: s.text,
  args: s.anyMap,
  /** What the model wrote, if that was not a JSON object. `args` is then empty. */
  malformed: s.maybe(s.text),
  /** The arguments as JSON, if they hold an integer that `args` can keep only as text. */
  written: s.maybe(s.text),
});

/** Token counts are absent if the server gave none. */
export type Usage = s.Fields<typeof usage>;
export const usage = {
  /** The name by which the suite prices it. */
  model: s.maybe(s.text),
  /** The name that the server gave in its reply. */
  served: s.maybe(s.text),
  input: s.maybe(s.number),
  output: s.maybe(s.number),
  /** The parts of `input` that the provider read from its own cache, and wrote to it. */
  cacheRead: s.maybe(s.number),
  cacheWrite: s.maybe(s.number),
  ms: s.number,
  /** Roughly how many tokens were sent, if the server cut them. */
  cutFrom: s.maybe(s.trusted<number>()),
  /** The reply came from the cache, so nothing was spent on it this time. */
  cached: s.mark,
};

export interface MadeCall extends RequestedCall {
  result: { ok: boolean; output: string };
  agent?: string;
}
const madeCall = s.trusted<MadeCall>(
  s.fields({ tool: s.text, result: s.fields({ ok: s.flag, output: s.text }) }),
);

export type ChatReply = s.TypeOf<typeof chatReply>;
export const chatReply = s.fields({
  /** Which of the agents behind the user's own address spoke. */
  agent: s.maybe(s.text),
  /** Without the model's reasoning, once `demandWhole` has passed it. */
  text: s.text,
  /** Why the model stopped, in its server's words. Only `demandWhole` reads it. */
  finish: s.maybe(s.trusted<string>()),
  /** Ids are as the server gave them, so they may be empty or repeated. */
  calls: s.list(requestedCall),
  /** What an agent of the user's own has run by itself. */
  made: s.maybe(s.list(madeCall)),
  raw: s.trusted<Json>(),
  usage: s.fields(usage),
});

/** A reply as one of the APIs gives it. */
export type WireReply = Omit<ChatReply, 'usage'>;

/** What may help after a call has failed. */
export type Recovery =
  /** Asking again. A `busy` server wants all its callers to slow down. One that is `notReady` gets longer. */
  | { type: 'retry'; afterMs?: number; busy?: boolean; notReady?: boolean }
  /** Asking again at once, in the shape that the server has just asked for. */
  | { type: 'adapted' }
  /** Only the user can help, and until they do every call will fail. */
  | { type: 'stop' };

export const RETRY: Recovery = { type: 'retry' };
export const STOP: Recovery = { type: 'stop' };

export class ModelError extends Error {
  constructor(
    message: string,
    /** Absent if this request cannot succeed, though others may. */
    readonly recovery?: Recovery,
    /** A reply that is of no use, such as one cut short, is still paid for. */
    readonly usage?: Usage,
  ) {
    super(message);
  }

  get remedy(): Remedy | undefined {
    return this.recovery?.type === 'stop' ? 'change-model' : 'try-again';
  }
}

/** The call was never made, because its run has stopped. */
export class Stopped extends ModelError {
  /** A run that has reached its limit stops with no `recovery`, and no server is at fault. */
  override get remedy(): Remedy | undefined {
    return this.recovery && super.remedy;
  }
}

/** Gives a role its model. */
export type Connector = (endpoint: Endpoint, role: Role) => ChatModel;
