import { sum } from '../../base/data/collections';
import { memoize } from '../../base/data/memoize';
import { writeArguments } from '../calls';
import type { ChatMessage, ChatRequest, TokenCount } from '../chat-model';
import { CHARACTERS_A_TOKEN } from '../prices';

/** No context is smaller, so a lower count is a placeholder. */
const MIN_CONTEXT = 256;
/** No tokenizer gets this much prose into a token, on average. */
const MAX_CHARACTERS_A_TOKEN = 7;
/** Few get this much, so it is enough where the count also sits at the size of a context. */
const MANY_CHARACTERS_A_TOKEN = 5;
/** A history that has grown by this many characters must have grown in tokens. */
const MIN_GROWTH = 300;
const MAX_MADE_UP_COUNT = 1000;

/** Rules, padding and grids take very few tokens for their length. */
const dense = (text: string) => text.replace(/[^\p{L}\p{N}]{2,}/gu, ' ').length;

/** Templates write schemas more briefly than JSON does, so they count by half. */
const sizeOfTools = memoize((tools: ChatRequest['tools']) =>
  sum(
    tools,
    ({ name, description, parameters }) =>
      dense(`${name} ${description}`) + dense(JSON.stringify(parameters)) / 2,
  ),
);

const sizeOfMessage = memoize((message: ChatMessage) => {
  const calls = message.role === 'assistant' ? message.calls.map(writeArguments) : [];
  return dense([message.text, ...calls].join(' '));
});

/**
 * Roughly how many tokens a request has, if its server did not read them all. It adds this count to
 * the `earlier` ones of its conversation. `context` asks the server for its size, where it tells that.
 */
export async function sizeIfCut(
  { messages, tools }: ChatRequest,
  tokens: number | undefined,
  earlier: TokenCount[] = [],
  context?: () => Promise<number | undefined>,
): Promise<number | undefined> {
  if (tokens === undefined || (tokens < MIN_CONTEXT && !context)) return undefined;
  const size = sizeOfTools(tools) + sum(messages, sizeOfMessage);
  const count = { tokens, size, opensTurn: messages.at(-1)?.role === 'user' };
  const sent = Math.round(size / CHARACTERS_A_TOKEN);
  const limit = sent > Math.max(tokens, MIN_CONTEXT) ? await context?.() : undefined;
  const isCut =
    (limit !== undefined && tokens <= limit && sent > limit) ||
    (tokens >= MIN_CONTEXT && (isTooLow(count) || stalls(count, earlier)));
  earlier.push(count);
  return isCut ? sent : undefined;
}

function isTooLow({ tokens, size }: TokenCount): boolean {
  // A template's own tokens leave the count a few off the size.
  const atContextSize = [256, 512].includes(tokens) || (tokens + 8) % 1024 <= 12;
  return size > tokens * (atContextSize ? MANY_CHARACTERS_A_TOKEN : MAX_CHARACTERS_A_TOKEN);
}

function stalls(now: TokenCount, earlier: readonly TokenCount[]): boolean {
  // A count that has never moved may be made up, unless the request could fill a context of that size.
  const isFull =
    earlier.some(({ tokens }) => tokens < now.tokens) ||
    (now.tokens > MAX_MADE_UP_COUNT && now.size >= now.tokens * CHARACTERS_A_TOKEN);
  // Templates drop a turn's reasoning once it is over, so counts from within past turns prove nothing.
  const turnStart = now.opensTurn ? earlier.length : earlier.findLastIndex((one) => one.opensTurn);
  return (
    isFull &&
    earlier.some(({ tokens, size, opensTurn }, at) => {
      const growth = now.size - size;
      const isComparable = (opensTurn || at > turnStart) && growth >= MIN_GROWTH;
      return isComparable && (now.tokens - tokens) * MAX_CHARACTERS_A_TOKEN * 2 < growth;
    })
  );
}
