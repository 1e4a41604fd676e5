// Exporters wrap and spell a conversation in many ways. These turn each into Chat Completions.
import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
  parseJson,
  valueAt,
} from '../../base/data/json';

/** A message, and its place in the source. One message there may give several here. */
export type Placed = readonly [index: number, message: JsonObject];

const first = (value: Json | undefined, ...keys: string[]) =>
  keys.map((key) => child(value, key)).find((one) => one !== undefined && one !== null);

const asList = (value: Json) => (isList(value) ? value : [value]);

/** The messages of a log, a batch line or a request with its response, the final reply included. */
export function messagesIn(log: Json): readonly Json[] | undefined {
  if (isList(log)) return log;
  const asked = first(first(log, 'body', 'request') ?? log, 'messages', 'input', 'data');
  if (!isList(asked)) return undefined;
  const response = child(log, 'response') ?? log;
  const body = child(response, 'body') ?? response;
  if (typeof body === 'string') return [...asked, { role: 'assistant', content: body }];
  const reply =
    valueAt(body, ['choices', 0, 'message']) ??
    child(body, 'output') ??
    (child(body, 'role') ? body : []);
  return [...asked, ...asList(reply)];
}

export function asChatMessages(message: Json, index: number): Placed[] {
  const type = asText(child(message, 'type') ?? '');
  if (!isObject(message)) return [[index, {}]];
  if (type === 'reasoning') return [];
  if (type === 'function_call')
    return [[index, { role: 'assistant', tool_calls: [callOf(message)] }]];
  if (type === 'function_call_output') return [[index, resultOf(message)]];

  const parts = isList(message.content) ? message.content : [];
  const partsOf = (pattern: RegExp) =>
    parts.filter((part) => pattern.test(asText(child(part, 'type') ?? '')));
  const results = partsOf(/^tool[-_]result$/).map((part): Placed => [index, resultOf(part)]);
  if (results.length === parts.length && results.length > 0) return results;

  const listed =
    typeof message.tool_calls === 'string' ? parseJson(message.tool_calls) : message.tool_calls;
  const calls = [...(listed ? asList(listed) : []), ...partsOf(/^tool[-_](use|call)$/)];
  if (calls.length === 0 && message.function_call) calls.push(message.function_call);
  const content =
    message.content ||
    (first(message, 'refusal') ?? valueAt(message, ['audio', 'transcript']) ?? '');
  const role = typeof message.role === 'string' ? message.role.trim().toLowerCase() : '';
  return [...results, [index, { ...message, role, content, tool_calls: calls.map(callOf) }]];
}

function callOf(call: Json): JsonObject {
  const inner = child(call, 'function') ?? call;
  return {
    id: first(call, 'call_id', 'toolCallId', 'id') ?? '',
    function: {
      name: first(inner, 'name', 'toolName') ?? '',
      arguments: first(inner, 'arguments', 'args', 'input') ?? '',
    },
  };
}

function resultOf(part: Json): JsonObject {
  return {
    role: 'tool',
    tool_call_id: first(part, 'call_id', 'tool_use_id', 'toolCallId') ?? '',
    content: first(part, 'output', 'result', 'content') ?? '',
    is_error: first(part, 'is_error', 'isError') ?? false,
  };
}
