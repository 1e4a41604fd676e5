import type { Json, JsonObject } from '../data/json';
import type { ToolInfo } from '../world/domain';

export interface ChatModel {
  /** Rejects with a `ModelError`, or with the signal's reason once that is aborted. */
  complete(request: ChatRequest, options: CallOptions): Promise<ChatReply>;
}

export interface ChatRequest {
  messages: readonly ChatMessage[];
  tools: readonly Pick<ToolInfo, 'name' | 'description' | 'parameters'>[];
}

export interface CallOptions {
  signal: AbortSignal;
  /** Asks for streaming. Gets the whole text so far, each time that it grows. */
  onText?: (text: string) => void;
}

export type ChatMessage =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; calls: readonly RequestedCall[]; raw?: Json }
  | { role: 'tool'; callId: string; text: string };

export interface ChatReply {
  /** Without the model's reasoning. */
  text: string;
  /** Ids are as the server gave them, so they may be empty or repeated. */
  calls: readonly RequestedCall[];
  raw: Json;
  usage: Usage;
}

export interface RequestedCall {
  id: string;
  tool: string;
  args: JsonObject;
  /** What the model wrote, if that was not a JSON object. `args` is then empty. */
  malformed?: string;
}

/** Token counts are absent if the server gave none. */
export interface Usage {
  /** The name by which the suite prices it. */
  model?: string;
  input?: number;
  output?: number;
  ms: number;
}

export class ModelError extends Error {
  constructor(
    message: string,
    /** Absent if asking again cannot help. */
    readonly retry?: { afterMs?: number },
  ) {
    super(message);
  }
}
