import { asText, child, isObject, type Json, type JsonObject, valueAt } from '../../base/data/json';
import { secrets } from '../../base/text/secrets';
import { excerpt } from '../../base/text/wording';
import { callsIn, hidesCalls, writeArguments } from '../calls';
import {
  type ChatMessage,
  type ChatRequest,
  ModelError,
  RETRY,
  type WireReply,
} from '../chat-model';
import { textOf } from '../reasoning';
import { errorIn, quoting } from './error-body';

/** What a server wants where a message of the model's has nothing. */
export interface Fillers {
  /** The text of a message that holds only calls. */
  noText?: '' | null;
  noReasoning?: string;
}

/** The names under which providers add their reasoning, or a signature of it, to a message. */
const ADDITIONS = ['reasoning_content', 'reasoning', 'reasoning_details', 'extra_content'];

/** A request's messages and tools as the Chat Completions API takes them. */
export function toWire({ messages, tools, ...fillers }: ChatRequest & Fillers) {
  const functions = tools.map(({ name, description, parameters, strict }) => ({
    type: 'function',
    function: {
      name,
      description,
      ...(Object.keys(parameters).length > 0 && { parameters }),
      ...(strict && { strict }),
    },
  }));
  // Servers refuse an empty list of tools.
  return {
    messages: messages.map((message) => wireMessage(message, fillers)),
    ...(tools.length > 0 && { tools: functions }),
  };
}

function wireMessage(message: ChatMessage, { noText = '', noReasoning }: Fillers): JsonObject {
  if (message.role === 'tool')
    return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };
  const { text, calls, raw } = message;
  const wireCalls = calls.map((call, index) => ({
    id: call.id,
    type: 'function',
    function: { name: call.tool, arguments: writeArguments(call) },
    ...kept(valueAt(raw, ['tool_calls', index]), ['extra_content']),
  }));
  return {
    role: 'assistant',
    content: text || noText,
    ...(calls.length > 0 && { tool_calls: wireCalls }),
    ...kept(raw, ADDITIONS),
    ...(noReasoning && { reasoning_content: child(raw, 'reasoning_content') || noReasoning }),
  };
}

/** Some providers refuse a history from which their own additions are missing. */
function kept(raw: Json | undefined, keys: readonly string[]): JsonObject {
  const found: Record<string, Json> = {};
  for (const key of keys) {
    const value = child(raw, key);
    if (value || (key === 'reasoning_content' && value === '')) found[key] = value;
  }
  return found;
}

/** Servers answer 200 with all sorts of things, so nothing about `body` is taken on trust. */
export function fromWire(body: Json): WireReply {
  const choice = valueAt(body, ['choices', 0]);
  const raw = child(choice, 'message');
  if (!isObject(raw)) throw withoutMessage(body);
  if (hidesCalls(raw)) {
    const calls = excerpt(asText(secrets.hide(raw.tool_calls ?? null)));
    throw new ModelError(`gave calls in a shape that cannot be read: ${calls}`, RETRY);
  }
  const finish = asText(
    valueAt(choice, ['error', 'message']) ?? child(choice, 'finish_reason') ?? '',
  );
  const own = callsIn(raw);
  // Some gateways give the words as one choice and the calls as the next.
  const isSplit = own.length === 0 && /tool/i.test(finish);
  const calls = isSplit ? callsIn(valueAt(body, ['choices', 1, 'message']) ?? null) : own;
  return { text: textOf(raw.content) || textOf(raw.refusal), calls, finish, raw };
}

export function withoutMessage(body: Json): ModelError {
  const told = body === '' ? ': the body was empty' : quoting(errorIn(body).message);
  return new ModelError(`answered without a message${told}`, RETRY);
}
