import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
  parseJson,
  valueAt,
} from '../data/json';
import { excerpt } from '../text/wording';
import {
  type ChatMessage,
  type ChatReply,
  type ChatRequest,
  ModelError,
  RETRY,
  type RequestedCall,
} from './chat-model';
import { complaintIn } from './complaint';
import { withoutReasoning } from './reasoning';
import { demandShallow, isTooDeep } from './reply-size';

export const CUT_SHORT = "cut its reply short. Raise the model's token limit or context size";

/** The names under which providers add their reasoning, or a signature of it, to a message. */
const ADDITIONS = ['reasoning_content', 'reasoning', 'reasoning_details', 'extra_content'];

/** A request's messages and tools as the Chat Completions API takes them. */
export function toWire({ messages, tools }: ChatRequest, noText: '' | null = '') {
  const functions = tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, ...(Object.keys(parameters).length > 0 && { parameters }) },
  }));
  // Servers refuse an empty list of tools.
  return {
    messages: messages.map((message) => wireMessage(message, noText)),
    ...(tools.length > 0 && { tools: functions }),
  };
}

function wireMessage(message: ChatMessage, noText: '' | null): JsonObject {
  if (message.role === 'tool')
    return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };
  const { text, calls, raw } = message;
  // Arguments are written afresh, so that history holds valid JSON whatever the model sent.
  const wireCalls = calls.map(({ id, tool, args }, index) => ({
    id,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(args) },
    ...kept(valueAt(raw, ['tool_calls', index]), ['extra_content']),
  }));
  return {
    role: 'assistant',
    content: text || noText,
    ...(calls.length > 0 && { tool_calls: wireCalls }),
    ...kept(raw, ADDITIONS),
  };
}

/** Some providers refuse a history from which their own additions are missing. */
function kept(raw: Json | undefined, keys: readonly string[]): JsonObject {
  const found: Record<string, Json> = {};
  for (const key of keys) {
    const value = child(raw, key);
    if (value) found[key] = value;
  }
  return found;
}

/** Servers answer 200 with all sorts of things, so nothing about `body` is taken on trust. */
export function fromWire(body: Json, ms: number): ChatReply {
  demandShallow(body);
  const choice = valueAt(body, ['choices', 0]);
  const raw = child(choice, 'message');
  if (!isObject(raw)) throw withoutMessage(body);
  const usage = {
    input: tokensIn(body, 'prompt_tokens'),
    output: tokensIn(body, 'completion_tokens'),
  };
  const finish = child(choice, 'finish_reason');
  if (finish === 'error' || finish === 'content_filter') {
    const cause = valueAt(choice, ['error', 'message']) ?? finish;
    throw new ModelError(`did not finish its reply: ${excerpt(asText(cause))}`, RETRY, usage);
  }
  if (finish === 'length') throw new ModelError(CUT_SHORT, RETRY, usage);
  return {
    text: withoutReasoning(textOf(raw.content) || textOf(raw.refusal)),
    calls: isList(raw.tool_calls) ? raw.tool_calls.map(readCall) : [],
    raw,
    usage: { ...usage, ms },
  };
}

export function withoutMessage(body: Json): ModelError {
  const told = excerpt(complaintIn(body).message);
  return new ModelError(`answered without a message: ${told || 'the body was empty'}`, RETRY);
}

export function tokensIn(body: Json, key: string): number | undefined {
  const value = valueAt(body, ['usage', key]);
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : undefined;
}

export function textOf(content: Json | undefined): string {
  if (isList(content)) return content.map((part) => textOf(child(part, 'text'))).join('');
  return typeof content === 'string' ? content : '';
}

export function readCall(call: Json): RequestedCall {
  const id = textOf(child(call, 'id'));
  const tool = textOf(valueAt(call, ['function', 'name'])) || 'unnamed';
  const written = valueAt(call, ['function', 'arguments']) ?? '';
  const args = typeof written === 'string' ? parseJson(written.trim() || '{}') : written;
  if ((isObject(args) && !isTooDeep(args)) || args === null) return { id, tool, args: args ?? {} };
  return { id, tool, args: {}, malformed: asText(written) };
}
