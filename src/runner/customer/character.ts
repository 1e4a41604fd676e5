import { asksGoAhead, isOnlyFarewell, requestsIn } from '../../base/words/dialogue';
import { mentions } from '../../base/words/mentions';
import { type Fact, factsAskedIn } from '../facts';
import { lastHeard, ownMessages, type View } from '../participant';

/** Models that have met tau-bench's prompts also use its two other signals. */
const SIGNAL = /[*`]*#{2,}\s?(STOP|TRANSFER|OUT-OF-SCOPE)\s?#{2,}[*`]*/gi;

/** Only what no customer says. Subtler slips are for the reader of a failed episode. */
const AS_AGENT =
  /^(?:agent|assistant|support)\s*:|\bhow (?:can|may) I (?:help|assist) you\b|\b(?:anything|something) else (?:that )?I can (?:help|assist) you\b|\bas an AI\b/i;
const CLAIMS_HAND_OVER =
  /\b(?:(?:been|being|was|got|I['’]m|I am)(?: now)? (?:transferred|handed over|put through)|thank\w*(?: you)? for (?:the transfer|transferring me|handing me over|putting me through))\b/i;
const SPEAKS_OF_HAND_OVER =
  /\b(?:transfer|hand(?:ing|ed)? (?:you|this|over)|connect(?:ing)? you|put(?:ting)? you through|escalat|take over)/i;

export interface Reply {
  text: string;
  leaving: boolean;
  claimsHandOver: boolean;
}

/** Parts what the customer says from its signal to end. */
export function readReply(reply: string, view: View): Reply {
  const signals = [...reply.matchAll(SIGNAL)];
  const last = signals.at(-1);
  const closesReply = last && /^[\s.!]*$/.test(reply.slice(last.index + last[0].length));
  // When the agent has quoted the signal, the customer may only be asking what it means.
  if (last && !closesReply && lastHeard(view).search(SIGNAL) >= 0) {
    return { text: reply, leaving: false, claimsHandOver: false };
  }
  const text = spoken(reply.replace(SIGNAL, ''));
  const leaving = last !== undefined;
  const signalsHandOver = signals.some(([, word]) => word?.toUpperCase() === 'TRANSFER');
  return {
    text,
    leaving,
    claimsHandOver: signalsHandOver || (leaving && CLAIMS_HAND_OVER.test(text)),
  };
}

/** Why a reply must not be sent, in words that are also told to the model. */
export function outOfCharacter(
  line: Reply,
  usesTools: boolean,
  view: View,
  facts: readonly Fact[],
): string | undefined {
  const { text, leaving, claimsHandOver } = line;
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
export function awaitsAnswer(view: View, facts: readonly Fact[]): boolean {
  const heard = lastHeard(view);
  const said = ownMessages(view)
    .map((message) => message.said)
    .join('\n');
  return (
    asksGoAhead(heard) ||
    factsAskedIn(requestsIn(heard), facts).some(({ value }) => !mentions(said, value))
  );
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
