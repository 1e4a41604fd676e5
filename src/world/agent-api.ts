/** What an agent of the user's own is sent at each of its moves. */
export interface AgentRequest {
  /** The same for all moves of one conversation, and for no other. */
  conversation: string;
  /** The whole conversation so far, as Chat Completions takes it. */
  messages: readonly { role: string; content: string; [key: string]: unknown }[];
  /** The domain's tools, in the same format. */
  tools: readonly unknown[];
}

export interface AgentCall {
  name: string;
  arguments?: unknown;
}

export type AgentReply =
  | string
  | {
      content?: string | null;
      /** In a team, the one that spoke. */
      agent?: string;
      /** Calls for Rehearse to run. The agent is then asked again, with their results. */
      tool_calls?: readonly (AgentCall | { function: AgentCall })[];
      /** Calls that the agent has run by itself, before it wrote `content`. */
      calls_made?: readonly (AgentCall & { result?: unknown; error?: string; agent?: string })[];
    };

export type AgentFunction = (
  request: AgentRequest,
  options: { signal: AbortSignal },
) => AgentReply | Promise<AgentReply>;
