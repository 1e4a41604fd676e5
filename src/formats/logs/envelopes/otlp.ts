// OTLP's JSON, and the flat spans that exporters make of the same fields.
import { child, isList, isObject, type Json, type JsonObject } from '../../../base/data/json';
import { decoded, firstOf, listAt, nameIn } from '../fields';
import { timeOf } from '../times';
import { conversationOf, type Envelope, type Span } from './span';

const RESOURCES = [
  'resourceSpans',
  'resource_spans',
  'batches',
  'resourceLogs',
  'resource_logs',
  'resourceMetrics',
];
const SCOPES = [
  'scopeSpans',
  'scope_spans',
  'instrumentationLibrarySpans',
  'scopeLogs',
  'scope_logs',
];
const STATUS = ['status', 'status_code', 'statusCode'];
const NAMESPACES = ['gen_ai', 'llm', 'openinference', 'input', 'output', 'tool', 'session', 'ai'];

export const otlp: Envelope = (value) => {
  if (!RESOURCES.some((key) => isList(value[key]))) return undefined;
  return RESOURCES.flatMap((key) => listAt(value, key)).flatMap((resource) => {
    const conversation = conversationOf(
      attributesOf(child(child(resource, 'resource'), 'attributes')),
    );
    return listAt(resource, ...SCOPES)
      .flatMap((scope) => [
        ...listAt(scope, 'spans').map(spanOf),
        ...listAt(scope, 'logRecords', 'log_records').map(recordOf),
      ])
      .map((span) => ({ ...span, conversation: span.conversation ?? conversation }));
  });
};

export const flat: Envelope = (value) => {
  // An application's own log may name the span that it was written in.
  const isSpan = 'attributes' in value || (value.name && timeIn(value, 'start'));
  if (!isSpan || !idOf(value, 'span') || 'messages' in value) return undefined;
  return ['body' in value ? recordOf(value) : spanOf(value)];
};

function spanOf(span: Json, at = 0): Span {
  const attributes = attributesOf(child(span, 'attributes'));
  const status = firstOf(span, ...STATUS);
  const code = nameIn(status, 'code', 'status_code') ?? nameIn(span, ...STATUS) ?? '';
  const error = nameIn(status, 'message', 'description') ?? nameIn(span, 'status_message') ?? '';
  const parent =
    nameIn(span, 'parentSpanId', 'parent_span_id', 'parent_id', 'parentId') ??
    idOf(child(span, 'parentSpanContext'), 'span');
  const start = timeIn(span, 'start');
  const micros = firstOf(span, 'duration');
  return {
    trace: idOf(span, 'trace'),
    id: idOf(span, 'span') ?? `${start} ${at}`,
    parent: parent && hex(parent),
    name: nameIn(span, 'name') ?? '',
    conversation: conversationOf(attributes),
    start,
    end:
      timeIn(span, 'end') ??
      (start && typeof micros === 'number' ? start + micros / 1e3 : undefined),
    error: /^(?:2|(?:status_?code[_.])?error)$/i.test(code) ? error : undefined,
    attributes,
    events: listAt(span, 'events', 'span_events').map(eventOf),
  };
}

function recordOf(record: Json): Span {
  const event = eventOf(record);
  return {
    trace: idOf(record, 'trace'),
    id: idOf(record, 'span') ?? '',
    name: event.name,
    conversation: conversationOf(event.attributes),
    start:
      timeIn(record, '') || timeOf(firstOf(record, 'observedTimeUnixNano', 'observed_timestamp')),
    events: [event],
    partial: 'record',
  };
}

function eventOf(event: Json) {
  const body = decoded(plain(child(event, 'body') ?? null));
  const attributes = { ...attributesOf(child(event, 'attributes')), ...(isObject(body) && body) };
  const name = nameIn(event, 'name', 'eventName', 'event_name') ?? nameIn(attributes, 'event.name');
  return { name: name ?? '', attributes };
}

function timeIn(span: Json, edge: 'start' | 'end' | ''): number | undefined {
  const [camel, snake] = edge ? [`${edge}Time`, `${edge}_time`] : ['time', 'time'];
  const nanos = nameIn(span, `${camel}UnixNano`, `${snake}_unix_nano`);
  if (nanos !== undefined) return Number(nanos) / 1e6 || timeOf(nanos);
  return timeOf(
    firstOf(span, camel, snake) ?? (edge === 'end' ? undefined : child(span, 'timestamp')),
  );
}

function idOf(span: Json | undefined, of: 'span' | 'trace'): string | undefined {
  const keys = [`${of}Id`, `${of}_id`];
  const id = nameIn(span, ...keys, `context.${of}_id`) ?? nameIn(child(span, 'context'), ...keys);
  return id && hex(id);
}

/** One id may be spelled in base64 in one place, and in hex in another. */
function hex(id: string): string {
  const isBase64 = /^(?:[\w+/]{11}=|[\w+/]{22}==)$/.test(id);
  return isBase64 ? Buffer.from(id, 'base64').toString('hex') : id.replace(/^0x/, '');
}

export function attributesOf(given: Json | undefined): JsonObject {
  const list = decoded(given);
  if (isList(list))
    return Object.fromEntries(
      list.map((one) => [nameIn(one, 'key'), plain(child(one, 'value') ?? null)]),
    );
  if (!isObject(list)) return {};
  // Phoenix nests what the conventions spell with dots.
  const dotted = (key: string, value: Json | undefined): [string, Json][] =>
    isObject(value)
      ? Object.entries(value).flatMap(([name, inner]) => [
          [`${key}.${name}`, inner],
          ...dotted(`${key}.${name}`, inner),
        ])
      : [];
  return { ...Object.fromEntries(NAMESPACES.flatMap((key) => dotted(key, list[key]))), ...list };
}

function plain(value: Json): Json {
  if (!isObject(value)) return value;
  const [key = '', inner = null] = Object.entries(value)[0] ?? [];
  const type = /^(string|bool|int|double|bytes|array|kvlist)(?:Value|_value)$/.exec(key)?.[1];
  if (type === 'array') return listAt(inner, 'values').map(plain);
  if (type === 'kvlist') return attributesOf(listAt(inner, 'values'));
  if (type === 'int' && typeof inner === 'string' && Number.isSafeInteger(Number(inner)))
    return Number(inner);
  return type || !key ? inner : value;
}
