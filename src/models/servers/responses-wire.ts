import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
  valueAt,
} from '../../base/data/json';
import { callsIn, isCall, readCall, writeArguments } from '../calls';
import {
  type ChatMessage,
  type ChatRequest,
  ModelError,
  RETRY,
  type WireReply,
} from '../chat-model';
import { textOf, withoutReasoning } from '../reasoning';
import { demandSize } from '../reply-body';
import { COMPLETE } from '../whole-reply';
import { withoutMessage } from './chat-wire';

/** Chat's settings that this API refuses. */
export const CHAT_ONLY = ['seed', 'stop', 'frequency_penalty', 'presence_penalty', 'logit_bias'];

const LAST_EVENTS = ['response.completed', 'response.incomplete', 'response.failed'];

type Turn = Extract<ChatMessage, { role: 'assistant' }>;

/** A request's messages and tools as the Responses API takes them. The server is to keep nothing. */
export function toResponses({ messages, tools }: ChatRequest) {
  // Unlike chat, this API would by default make every optional parameter required.
  const functions = tools.map(({ name, description, parameters, strict = false }) => ({
    type: 'function',
    name,
    description,
    parameters,
    strict,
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
  const max = max_completion_tokens ?? max_tokens;
  const within = (key: string, more: JsonObject) => ({
    [key]: { ...more, ...(isObject(rest[key]) && rest[key]) },
  });
  return {
    // With nothing kept by the server, this is how reasoning lasts from one call to the next.
    include: ['reasoning.encrypted_content'],
    ...(max !== undefined && { max_output_tokens: max }),
    ...Object.fromEntries(Object.entries(rest).filter(([key]) => !CHAT_ONLY.includes(key))),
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
  const isAsWritten = withoutReasoning(spokenIn(own)) === text && own.flatMap(callsIn).length === 0;
  const unsent = calls.map((call) => ({
    type: 'function_call',
    call_id: call.id,
    name: call.tool,
    arguments: writeArguments(call),
  }));
  const message = own.find(({ type }) => type === 'message');
  const content = [{ type: 'output_text', text, annotations: [] }];
  const items = own.flatMap((item): JsonObject[] => {
    if (item.type === 'function_call')
      return unsent.splice(0, 1).map((call) => ({ ...item, ...call }));
    if (isCall(item)) return unsent.splice(0, 1);
    if (item.type !== 'message' || isAsWritten) return [item];
    return item === message && text ? [{ ...item, content }] : [];
  });
  if (text && !message) items.push({ type: 'message', role: 'assistant', content });
  items.push(...unsent);
  // Reasoning that leads to nothing is refused.
  return items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1);
}

/** As with chat, nothing about `body` is taken on trust. */
export function fromResponses(body: Json): WireReply {
  const output = child(body, 'output');
  if (!isList(output)) throw withoutMessage(body);
  const items = output.filter(isObject);
  const reasons = [
    valueAt(body, ['incomplete_details', 'reason']),
    valueAt(body, ['error', 'message']),
    child(body, 'status'),
    ...items.map(({ status }) => status === 'incomplete' && status),
  ];
  return {
    text: spokenIn(items),
    calls: items.flatMap((item) => (isCall(item) ? readCall(item) : callsIn(item))),
    finish: reasons.map((reason) => asText(reason || '')).find((reason) => !COMPLETE.test(reason)),
    raw: { output },
  };
}

function spokenIn(items: readonly JsonObject[]): string {
  return items
    .filter(({ type, channel }) => type === 'message' && channel !== 'analysis')
    .map(({ content }) => textOf(content))
    .join('\n\n');
}

/** Follows a stream of the Responses API to the body that the server would have sent whole. */
export async function gatherResponse(
  events: AsyncIterable<Json>,
  onText: (text: string) => void,
): Promise<Json> {
  const items: Json[] = [];
  let text = '';
  for await (const event of events) {
    const type = child(event, 'type');
    if (type === 'response.output_text.delta') {
      text += textOf(child(event, 'delta'));
      demandSize(text.length);
      onText(withoutReasoning(text));
    }
    if (type === 'response.output_item.done') items.push(child(event, 'item') ?? null);
    const response = child(event, 'response');
    if (typeof type === 'string' && LAST_EVENTS.includes(type) && isObject(response)) {
      // Some servers do not repeat at the end what they have streamed.
      const { output } = response;
      const status = type.replace('response.', '');
      return { status, ...response, output: isList(output) && output.length > 0 ? output : items };
    }
  }
  throw new ModelError('broke off in the middle of a reply', RETRY);
}
