import type { AgentRequest } from '../world/agent-api';

/** What a suite holds of the user's own agent. */
export interface OwnAgent {
  /** Present if `agent` names a module. */
  agent?: ModuleAgent;
}

/** Gives the reply's JSON, or rejects with `NoAnswer`. */
export type ModuleAgent = (request: AgentRequest, signal: AbortSignal) => Promise<string>;
