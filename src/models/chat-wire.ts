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
import { withoutReasoning } from './reasoning';

/** A request's messages and tools as the Chat Completions API takes them. */
export function toWire({ messages, tools }: ChatRequest) {
  const functions = tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  // Servers refuse an empty list of tools.
  return { messages: messages.map(wireMessage), ...(tools.length > 0 && { tools: functions }) };
}

function wireMessage(message: ChatMessage): JsonObject {
  if (message.role === 'tool')
    return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };
  const { text, calls, raw } = message;
  // Arguments are written afresh, so that history holds valid JSON whatever the model sent.
  const wireCalls = calls.map(({ id, tool, args }, index) => ({
    id,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(args) },
    ...kept(valueAt(raw, ['tool_calls', index]), 'extra_content'),
  }));
  return {
    role: 'assistant',
    content: text,
    ...(calls.length > 0 && { tool_calls: wireCalls }),
    ...kept(raw, 'reasoning_content'),
  };
}

/** Some providers refuse a history from which their own additions are missing. */
function kept(raw: Json | undefined, key: string): JsonObject {
  const value = child(raw, key);
  return value ? { [key]: value } : {};
}

/** Servers answer 200 with all sorts of things, so nothing about `body` is taken on trust. */
export function fromWire(body: Json, ms: number): ChatReply {
  const choice = valueAt(body, ['choices', 0]);
  const raw = child(choice, 'message');
  if (!isObject(raw)) {
    const problem = child(body, 'error') ?? body;
    const told = excerpt(asText(child(problem, 'message') ?? problem));
    throw new ModelError(`answered without a message: ${told || 'the body was empty'}`, RETRY);
  }
  const tokens = (key: string) => {
    const value = valueAt(body, ['usage', key]);
    return typeof value === 'number' ? value : undefined;
  };
  const usage = { input: tokens('prompt_tokens'), output: tokens('completion_tokens') };
  const finish = child(choice, 'finish_reason');
  if (finish === 'error' || finish === 'content_filter') {
    const cause = valueAt(choice, ['error', 'message']) ?? finish;
    throw new ModelError(`did not finish its reply: ${excerpt(asText(cause))}`, RETRY, usage);
  }
  if (finish === 'length') {
    throw new ModelError(
      "cut its reply short. Raise the model's token limit or context size",
      RETRY,
      usage,
    );
  }
  return {
    text: withoutReasoning(textOf(raw.content) || textOf(raw.refusal)),
    calls: isList(raw.tool_calls) ? raw.tool_calls.map(readCall) : [],
    raw,
    usage: { ...usage, ms },
  };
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
  if (isObject(args) || args === null) return { id, tool, args: args ?? {} };
  return { id, tool, args: {}, malformed: asText(written) };
}
