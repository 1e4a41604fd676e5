import { child, isObject, type Json, type JsonObject } from '../../base/data/json';
import type { Finding } from '../../base/text/finding';
import { excerpt, messageOf } from '../../base/text/wording';
import { type ChatMessage, type ChatModel, ModelError } from '../../models/chat-model';
import { jsonIn } from '../../models/json-reply';

export interface Drafter {
  name: string;
  model: ChatModel;
  /** Ends the drafting. What was drafted until then is kept. */
  signal: AbortSignal;
  notify: (message: string) => void;
}

/** In seconds. A whole world is a far longer reply than a turn of a conversation. */
export const DRAFTING_TIMEOUT = 600;

/** How often a draft goes back with its problems. */
export const MAX_REPAIRS = 2;

/** Says something more in one conversation with the drafter, and gives its answer. */
export type Ask = (request: string) => Promise<JsonObject>;

const NO_JSON = 'That was not one valid JSON object. Answer with the JSON alone.';

export function conversation({ name, model, signal }: Drafter, instructions: string): Ask {
  const messages: ChatMessage[] = [{ role: 'system', text: instructions }];
  const say = async (request: string) => {
    signal.throwIfAborted();
    messages.push({ role: 'user', text: request });
    const { text } = await model.complete({ messages: [...messages], tools: [] }, { signal });
    messages.push({ role: 'assistant', text, calls: [] });
    return text;
  };
  return async (request) => {
    const first = jsonIn(await say(request));
    if (isObject(first)) return first;
    const text = await say(NO_JSON);
    const second = jsonIn(text);
    if (isObject(second)) return second;
    throw new ModelError(`${name} gave no JSON. It said: ${excerpt(text, 120) || 'nothing'}`);
  };
}

export function failureOf(thrown: unknown, { signal }: Drafter): string {
  return signal.aborted ? 'Drafting was cancelled.' : `Drafting failed: ${messageOf(thrown)}`;
}

/** A drafter never sees the file, so a line's number would tell it nothing. */
export function withLine({ message, line }: Finding, text = ''): string {
  return `${excerpt(message, 300)} (At: ${excerpt(text.split('\n')[line - 1] ?? '', 120)})`;
}

export function mapIn(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** Those of `keys` that have a value, in their order. */
export function picked(written: Json | undefined, keys: readonly string[]): JsonObject {
  const entries = keys.map((key) => [key, child(written, key) ?? null] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}
