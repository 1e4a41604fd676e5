import { asText, type JsonObject } from '../base/data/json';
import { memoize } from '../base/data/memoize';
import type { Discarded, EpisodeEvent, Message, Result } from '../events/events';
import type { StandInRule } from '../events/stand-in';
import {
  type CallOptions,
  type ChatMessage,
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  FAILED,
} from '../models/chat-model';
import type { Side } from '../world/domain';
import type { Cell } from '../world/domains/map-task/grid';
import type { Landmark, Role } from '../world/domains/map-task/state';

/**
 * One side of a conversation. It keeps nothing between moves and decides each from the view
 * alone, so an episode can be taken up again at any turn.
 */
export type Participant = (view: View, turn: Turn) => Promise<Move>;

/** The model of each role. One is absent where the offline stand-in plays it, or where no episode needs it. */
export interface Connections {
  agent?: AgentModel;
  user?: ChatModel;
  context?: ChatModel;
  predictor?: ChatModel;
  /** Each side's own model, for its self-reports. */
  reporters?: Partial<Record<Side, ChatModel>>;
}

/** A team's models stand behind one, which asks that of the `member` at this place in `Models.team`. */
export interface AgentModel extends ChatModel {
  complete(request: ChatRequest, options: CallOptions & { member?: number }): Promise<ChatReply>;
}

interface Turn extends CallOptions {
  /** For the agent, what it is told of the customer just now. */
  injected?: string;
  /** In the Map Task, what this side sees just now. */
  map?: MapView;
  /** Puts on record a reply that was thrown away. */
  discard(reply: Omit<Discarded, 'type'>): void;
}

export interface Move extends Partial<ChatReply> {
  text: string;
  /** The customer wants to end. With no text and no calls, the episode ends at once. */
  leaving?: boolean;
  /** By voice, what the other side hears, in place of what the channel makes of the text. */
  heard?: string;
  rule?: StandInRule;
  /** The user wrote it. */
  typed?: true;
}

/** What one side knows: its own messages and results, and only what it heard of the other's. */
export type View = readonly (Message | Result | Heard)[];

interface Heard {
  type: 'heard';
  text: string;
}

/** What lies before one side of the Map Task. Nothing else of the board reaches a participant. */
export interface MapView {
  role: Role;
  landmarks: readonly Omit<Landmark, 'only'>[];
  /** The guide's alone. */
  route?: readonly Cell[];
  /** The follower's canvas, unless it is hidden from this side. */
  drawn?: readonly Cell[];
}

/** What the OpenAI Agents SDK answers, and not as an error. */
export const IGNORED_HANDOFF = 'Multiple handoffs detected, ignoring this one.';

export const LEAVE: Move = { text: '', leaving: true };

/** A move that only calls a tool. The conversation gives the call its id. */
export function callTool(tool: string, args: JsonObject, rule?: StandInRule): Move {
  return { text: '', calls: [{ id: '', tool, args }], rule };
}

export function viewOf(side: Side, events: readonly EpisodeEvent[]): View {
  const view: View[number][] = [];
  for (const event of events) {
    if (event.type !== 'message' && event.type !== 'result') continue;
    if (event.by === side) view.push(event);
    else if (event.type === 'message') {
      // All that the other side says in one turn is heard as one message.
      const earlier = view.at(-1)?.type === 'heard' ? (view.pop() as Heard).text : '';
      view.push({ type: 'heard', text: [earlier, event.heard].filter(Boolean).join('\n\n') });
    }
  }
  return view;
}

export function lastHeard(view: View): string {
  return view.findLast((entry) => entry.type === 'heard')?.text ?? '';
}

export function ownMessages(view: View): Message[] {
  return view.filter((entry) => entry.type === 'message');
}

export function ownWords(view: View): string[] {
  return ownMessages(view).map(({ said }) => said);
}

export function resultsIn(view: View): Result[] {
  return view.filter((entry) => entry.type === 'result');
}

/** The view as a chat history in which this side is the assistant. */
export function historyOf(view: View): ChatMessage[] {
  return view.map(chatMessageOf);
}

/** Made once for each event, since every move asks for all of them again. */
const chatMessageOf = memoize((entry: View[number]): ChatMessage => {
  // Servers refuse a message that is empty.
  if (entry.type === 'heard') return { role: 'user', text: entry.text || '(silence)' };
  if (entry.type === 'result') {
    const text = `${entry.ok || entry.output === IGNORED_HANDOFF ? '' : FAILED}${asText(entry.output)}`;
    return { role: 'tool', callId: entry.id, text };
  }
  const text = entry.said || (entry.calls.length > 0 ? '' : '(silence)');
  return { role: 'assistant', text, calls: entry.calls, raw: entry.raw };
});
