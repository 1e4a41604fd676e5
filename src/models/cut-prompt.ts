import { type Json, valueAt } from '../data/json';
import { once } from '../data/once';
import type { ChatRequest } from './chat-model';
import { CHARACTERS_A_TOKEN } from './prices';

/** No tokenizer gets this much prose into a token, on average. */
const MOST_CHARACTERS_A_TOKEN = 7;
/** No context is this small, so a lower count is a placeholder. */
const FEWEST_TOKENS = 32;
/** In a short request, a few long words could make up the whole difference. */
const MARGIN_TOKENS = 256;

/** Rules, padding and grids take very few tokens for their length. */
const dense = (text: string) => text.replace(/[^\p{L}\p{N}]{2,}/gu, ' ').length;

/** Templates write schemas more briefly than JSON does, so they count by half. */
const sizeOfTools = once((tools: ChatRequest['tools']) =>
  tools.reduce(
    (sum, { name, description, parameters }) =>
      sum + dense(`${name} ${description}`) + dense(JSON.stringify(parameters)) / 2,
    0,
  ),
);

/** Roughly how many tokens a request has, if its server counted far fewer. */
export function sizeIfCut(
  { messages, tools }: ChatRequest,
  counted: number | undefined,
  body: Json,
): number | undefined {
  if (counted === undefined || counted < FEWEST_TOKENS) return undefined;
  const read = counted + cachedBeside(counted, body);
  const most = Math.max(
    read * MOST_CHARACTERS_A_TOKEN,
    (read + MARGIN_TOKENS) * CHARACTERS_A_TOKEN,
  );
  const sizeBy = (measure: (text: string) => number) =>
    messages.reduce((sum, { text }) => sum + measure(text), sizeOfTools(tools));
  // The plain length settles nearly every call, at no cost.
  if (sizeBy(({ length }) => length) <= most) return undefined;
  const size = sizeBy(dense);
  return size > most ? Math.round(size / CHARACTERS_A_TOKEN) : undefined;
}

/** Tokens from the server's own cache that its count leaves out. OpenAI's count includes them. */
function cachedBeside(counted: number, body: Json): number {
  const at = (...path: string[]) => {
    const value = valueAt(body, path);
    return typeof value === 'number' ? value : 0;
  };
  const cached = Math.max(
    at('usage', 'prompt_tokens_details', 'cached_tokens'),
    at('usage', 'input_tokens_details', 'cached_tokens'),
    at('timings', 'cache_n'),
  );
  return (
    (cached > counted ? cached : 0) +
    at('usage', 'cache_read_input_tokens') +
    at('usage', 'cache_creation_input_tokens')
  );
}
