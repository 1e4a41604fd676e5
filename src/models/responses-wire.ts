import { asText, child, isList, isObject, type Json, type JsonObject, valueAt } from '../data/json';
import { excerpt } from '../text/wording';
import {
  type ChatMessage,
  type ChatReply,
  type ChatRequest,
  ModelError,
  RETRY,
} from './chat-model';
import { CUT_SHORT, readCall, textOf, tokensIn, withoutMessage } from './chat-wire';
import { withoutReasoning } from './reasoning';
import { demandShallow } from './reply-size';

type Turn = Extract<ChatMessage, { role: 'assistant' }>;

/** A request's messages and tools as the Responses API takes them. The server is to keep nothing. */
export function toResponses({ messages, tools }: ChatRequest) {
  // Unlike chat, this API would by default make every optional parameter required.
  const functions = tools.map(({ name, description, parameters }) => ({
    type: 'function',
    name,
    description,
    parameters,
    strict: false,
  }));
  return {
    input: messages.flatMap(itemsOf),
    ...(tools.length > 0 && { tools: functions }),
    store: false,
  };
}

/** Settings that were written for chat keep their meaning, so a change of API loses none. */
export function responsesParameters(parameters: JsonObject): JsonObject {
  const { max_tokens, max_completion_tokens, reasoning_effort, verbosity, ...rest } = parameters;
  const most = max_completion_tokens ?? max_tokens;
  const within = (key: string, more: JsonObject) => ({
    [key]: { ...more, ...(isObject(rest[key]) && rest[key]) },
  });
  return {
    // With nothing kept by the server, this is how reasoning lasts from one call to the next.
    include: ['reasoning.encrypted_content'],
    ...(most !== undefined && { max_output_tokens: most }),
    ...rest,
    ...(reasoning_effort !== undefined && within('reasoning', { effort: reasoning_effort })),
    ...(verbosity !== undefined && within('text', { verbosity })),
  };
}

function itemsOf(message: ChatMessage): Json[] {
  if (message.role === 'tool')
    return [{ type: 'function_call_output', call_id: message.callId, output: message.text }];
  if (message.role === 'assistant') return itemsOfTurn(message);
  return [{ role: message.role, content: message.text }];
}

/** The model's own items go back in their order, since each piece of reasoning belongs to the next. */
function itemsOfTurn({ text, calls, raw }: Turn): Json[] {
  const output = child(raw, 'output');
  const own = isList(output) ? output.filter(isObject) : [];
  const isAsWritten = spokenIn(own) === text;
  // Arguments are written afresh, so that history holds valid JSON whatever the model sent.
  const unsent = calls.map(({ id, tool, args }) => ({
    type: 'function_call',
    call_id: id,
    name: tool,
    arguments: JSON.stringify(args),
  }));
  const message = own.find(isOfType('message'));
  const content = [{ type: 'output_text', text, annotations: [] }];
  const items = own.flatMap((item): JsonObject[] => {
    if (item.type === 'function_call')
      return unsent.splice(0, 1).map((call) => ({ ...item, ...call }));
    if (item.type !== 'message' || isAsWritten) return [item];
    return item === message && text ? [{ ...item, content }] : [];
  });
  if (text && !message) items.push({ type: 'message', role: 'assistant', content });
  items.push(...unsent);
  // Reasoning that leads to nothing is refused.
  return items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1);
}

/** As with chat, nothing about `body` is taken on trust. */
export function fromResponses(body: Json, ms: number): ChatReply {
  demandShallow(body);
  const output = child(body, 'output');
  if (!isList(output)) throw withoutMessage(body);
  const usage = { input: tokensIn(body, 'input_tokens'), output: tokensIn(body, 'output_tokens') };
  const status = child(body, 'status') ?? 'completed';
  if (status !== 'completed') {
    const cause =
      valueAt(body, ['incomplete_details', 'reason']) ??
      valueAt(body, ['error', 'message']) ??
      status;
    const problem =
      cause === 'max_output_tokens'
        ? CUT_SHORT
        : `did not finish its reply: ${excerpt(asText(cause))}`;
    throw new ModelError(problem, RETRY, usage);
  }
  if (output.length === 0) throw new ModelError('answered with no output', RETRY, usage);
  const items = output.filter(isObject);
  return {
    text: spokenIn(items),
    calls: items
      .filter(isOfType('function_call'))
      .map((call) => readCall({ id: call.call_id ?? '', function: call })),
    raw: { output },
    usage: { ...usage, ms },
  };
}

function spokenIn(items: readonly JsonObject[]): string {
  const texts = items
    .filter(isOfType('message'))
    .map(({ content }) => textOf(content) || textOf(valueAt(content, [0, 'refusal'])));
  return withoutReasoning(texts.join('\n\n'));
}

function isOfType(type: string): (item: JsonObject) => boolean {
  return (item) => item.type === type;
}
