import type { JsonObject } from '../base/data/json';
import type { Location } from '../base/text/finding';
import type { AgentRequest } from '../world/agent-api';
import type { Program } from '../world/mcp/server';

/** What a suite holds of the user's own agent. */
export interface OwnAgent {
  /** Present if `agent` names any code or hook. */
  agent?: AgentParts;
}

export interface AgentParts {
  module?: ModuleAgent;
  start?: AgentServer;
  reset?: Hook;
  state?: Hook;
  /** Why it cannot be played here, if one of them was passed over. */
  barred?: string;
}

/** Gives the reply's JSON, or rejects with `NoAnswer`. */
export type ModuleAgent = (request: AgentRequest, signal: AbortSignal) => Promise<string>;

export interface AgentServer {
  program: Program;
  /** The URL whose port it listens on. */
  address: string;
  /** An open port is not enough, and `address` must answer. */
  mustAnswer: boolean;
  seconds: number;
}

export type HookName = 'reset' | 'state';
export type HookRequest = JsonObject & { conversation: string };

export type Hook = { name: HookName; location: Location; seconds: number } & (
  | { url: string }
  | { program: Program }
  /** As a `ModuleAgent` does. */
  | { call(request: HookRequest, signal: AbortSignal): Promise<string> }
);
