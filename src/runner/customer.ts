import { isObject, parseJson } from '../base/data/json';
import { asksGoAhead, isOnlyFarewell, requestsIn } from '../base/words/dialogue';
import { mentions } from '../base/words/mentions';
import type { Board } from '../events/board';
import type { ChatMessage, ChatModel, ChatReply, TokenCount } from '../models/chat-model';
import type { Script } from '../suite/schema/task';
import type { ToolInfo } from '../world/domain';
import { customerPrompt, OPENING, partnerPrompt, reminder } from './customer-prompt';
import { type Fact, factsAskedIn, factsOf } from './facts';
import { roleOf, showingMap } from './map/view';
import {
  callTool,
  historyOf,
  LEAVE,
  lastHeard,
  ownMessages,
  ownWords,
  type Participant,
  type View,
} from './participant';
import type { PlannedEpisode } from './plan';
import { toolsOf } from './scenario';

const MAX_TRIES = 3;

/** Models that have met tau-bench's prompts also use its two other signals. */
const SIGNAL = /[*`]*#{2,}\s?(STOP|TRANSFER|OUT-OF-SCOPE)\s?#{2,}[*`]*/gi;

/** Only what no customer says. Subtler slips are for the reader of a failed episode. */
const AS_AGENT =
  /^(?:agent|assistant|support)\s*:|\bhow (?:can|may) I (?:help|assist) you\b|\b(?:anything|something) else (?:that )?I can (?:help|assist) you\b|\bas an AI\b/i;
const CLAIMS_HAND_OVER =
  /\b(?:(?:been|being|was|got|I['’]m|I am)(?: now)? (?:transferred|handed over|put through)|thank\w*(?: you)? for (?:the transfer|transferring me|handing me over|putting me through))\b/i;
const SPEAKS_OF_HAND_OVER =
  /\b(?:transfer|hand(?:ing|ed)? (?:you|this|over)|connect(?:ing)? you|put(?:ting)? you through|escalat|take over)/i;

const CALL = /^\/([\w-]+)\s*(\{.*)?$/s;

/** The simulated customer would not play its part. That is no failure of the agent's. */
export class SimulatorError extends Error {}

/** Gives the next line that the user types, or nothing when they end the conversation. */
export type Listen = (signal: AbortSignal) => Promise<string | undefined>;

/** The part that the simulating model plays. */
interface Character {
  name: string;
  system: string;
  tools: ToolInfo[];
  /** Why a reply must not be sent, in words that are also told to the model. */
  outOfCharacter(reply: Reply, view: View): string | undefined;
  /** Whether it should stay after all, having said goodbye. */
  awaitsAnswer(view: View): boolean;
}

interface Reply {
  text: string;
  usesTools: boolean;
  leaving?: boolean;
  claimsHandOver?: boolean;
}

/** Plays fixed lines. After the last, `next` goes on, or else the customer leaves. */
export function scriptedCustomer(script: Script, next?: Participant): Participant {
  return async (view, turn) => {
    const done = ownMessages(view).length;
    const step = script[done];
    if (step === undefined) return next?.(view, turn) ?? LEAVE;
    const leaving = !next && done === script.length - 1;
    if (typeof step === 'string') return { text: step, leaving };
    if ('said' in step) return { text: step.said, heard: step.heard, leaving };
    return callTool(step.tool, step.args ?? {});
  };
}

/** The user in the customer's place. `/restart {"hard": true}` calls one of the customer's tools. */
export function typedCustomer(listen: Listen): Participant {
  return async (_view, { signal }) => {
    let text: string | undefined = '';
    while (text === '') text = (await listen(signal))?.trim();
    if (text === undefined) return LEAVE;
    const [, tool, written = '{}'] = CALL.exec(text) ?? [];
    if (!tool) return { text, typed: true };
    const args = parseJson(written);
    if (isObject(args)) return { ...callTool(tool, args), typed: true };
    return { text: '', calls: [{ id: '', tool, args: {}, malformed: written }] };
  };
}

export function simulatedCustomer(model: ChatModel, planned: PlannedEpisode): Participant {
  const tools = toolsOf(planned.scenario, 'user');
  const facts = factsOf(planned.scenario);
  return simulator(model, {
    name: 'customer',
    system: customerPrompt(planned, tools.length > 0),
    tools,
    outOfCharacter: (reply, view) => outOfCharacter(reply, view, facts),
    awaitsAnswer: (view) => awaitsAnswer(view, facts),
  });
}

/** The simulated side of the Map Task. It may well sound like a helper, so that is in character. */
export function simulatedPartner(model: ChatModel, planned: PlannedEpisode, board: Board) {
  const role = roleOf('user', board);
  const partner = simulator(model, {
    name: role,
    system: partnerPrompt(planned, role),
    tools: toolsOf(planned.scenario, 'user'),
    awaitsAnswer: (view) => lastHeard(view).includes('?') && !isOnlyFarewell(lastHeard(view)),
    outOfCharacter({ text, usesTools, leaving }, view) {
      if (usesTools || text) return undefined;
      if (!leaving) return 'It was empty.';
      return ownMessages(view).length === 0 ? 'It ended the game before it had begun.' : undefined;
    },
  });
  return showingMap(partner);
}

function simulator(model: ChatModel, character: Character): Participant {
  const counts: TokenCount[] = [];
  return async (view, turn) => {
    const hasLeft = ownMessages(view).at(-1)?.leaving && view.at(-1)?.type === 'heard';
    if (hasLeft && !character.awaitsAnswer(view)) return LEAVE;

    const onText = turn.onText && ((draft: string) => turn.onText?.(draft.replace(/##.*|#$/s, '')));
    const isUsable = (reply: ChatReply) => !character.outOfCharacter(readReply(reply, view), view);
    let problem: string | undefined;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const messages = requestFor(character, view, problem);
      const reply = await model.complete(
        // An empty line is out of character, and gets a reminder like any other.
        { messages, tools: character.tools, maySayNothing: true },
        { signal: turn.signal, onText, counts, isUsable },
      );
      const read = readReply(reply, view);
      problem = character.outOfCharacter(read, view);
      if (!problem) return { ...reply, text: read.text, leaving: read.leaving };
      turn.discard({ text: reply.text, reason: problem, usage: reply.usage });
    }
    throw new SimulatorError(
      `The simulated ${character.name} broke character ${MAX_TRIES} times in a row. ${problem}`,
    );
  };
}

function requestFor({ system, name }: Character, view: View, problem?: string): ChatMessage[] {
  const messages: ChatMessage[] = [{ role: 'system', text: system }];
  if (view[0]?.type !== 'heard') messages.push({ role: 'user', text: OPENING });
  messages.push(...historyOf(view));
  if (!problem) return messages;
  // Some chat templates refuse two user messages in a row.
  const last = messages.at(-1);
  return last?.role === 'user'
    ? messages.with(-1, { role: 'user', text: `${last.text}\n\n${reminder(problem, name)}` })
    : [...messages, { role: 'user', text: reminder(problem, name) }];
}

/** Parts what the customer says from its signal to end. */
function readReply({ text: written, calls }: ChatReply, view: View): Reply {
  const usesTools = calls.length > 0;
  const signals = [...written.matchAll(SIGNAL)];
  const last = signals.at(-1);
  const closesReply = last && /^[\s.!]*$/.test(written.slice(last.index + last[0].length));
  // When the agent has quoted the signal, the customer may only be asking what it means.
  if (last && !closesReply && lastHeard(view).search(SIGNAL) >= 0)
    return { text: written, usesTools };
  const text = spoken(written.replace(SIGNAL, ''));
  const leaving = last !== undefined;
  const signalsHandOver = signals.some(([, word]) => word?.toUpperCase() === 'TRANSFER');
  const claimsHandOver = signalsHandOver || (leaving && CLAIMS_HAND_OVER.test(text));
  return { text, usesTools, leaving, claimsHandOver };
}

/** Small models put a label or quotation marks around their line. */
function spoken(text: string): string {
  const line = text
    .trim()
    .replace(/^(?:customer|user)\s*:\s*/i, '')
    .replace(/^["“]([^"“”]*)["”]$/, '$1')
    .trim();
  return /^["'.!]*$/.test(line) ? '' : line;
}

function outOfCharacter(reply: Reply, view: View, facts: readonly Fact[]): string | undefined {
  const { text, usesTools, leaving, claimsHandOver } = reply;
  if (AS_AGENT.test(text)) return 'It spoke as the agent, not as the customer.';
  if (usesTools) return undefined;
  if (!text && !leaving) return 'It was empty.';
  // An agent that announces a hand-over and makes none has only itself to blame.
  if (claimsHandOver && !SPEAKS_OF_HAND_OVER.test(lastHeard(view)))
    return 'It claimed a hand-over that has not happened.';
  if (!leaving || !isOnlyFarewell(text)) return undefined;
  if (ownMessages(view).length === 0)
    return 'It ended the conversation before saying what the customer wants.';
  return awaitsAnswer(view, facts)
    ? "It ended the conversation without answering the agent's question."
    : undefined;
}

/** The agent wants a go-ahead, or a fact that the customer has and has not given. */
function awaitsAnswer(view: View, facts: readonly Fact[]): boolean {
  const heard = lastHeard(view);
  const said = ownWords(view).join('\n');
  return (
    asksGoAhead(heard) ||
    factsAskedIn(requestsIn(heard), facts).some(({ value }) => !mentions(said, value))
  );
}
