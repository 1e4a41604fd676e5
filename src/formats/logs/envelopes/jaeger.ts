import { listAt, nameIn } from '../fields';
import { attributesOf } from './otlp';
import { conversationOf, type Envelope } from './span';

export const jaeger: Envelope = (span) => {
  const id = nameIn(span, 'spanID');
  if (!id) return undefined;
  const attributes = attributesOf(span.tags);
  const parent = listAt(span, 'references').find((one) => nameIn(one, 'refType') === 'CHILD_OF');
  const failed =
    attributes.error === true ||
    attributes.error === 'true' ||
    attributes['otel.status_code'] === 'ERROR';
  const start = Number(nameIn(span, 'startTime')) / 1e3 || undefined;
  return [
    {
      trace: nameIn(span, 'traceID'),
      id,
      parent: nameIn(parent, 'spanID') ?? nameIn(span, 'parentSpanID'),
      name: nameIn(span, 'operationName') ?? '',
      conversation: conversationOf(attributes),
      start,
      end: (start ?? 0) + Number(nameIn(span, 'duration')) / 1e3 || undefined,
      error: failed ? (nameIn(attributes, 'otel.status_description') ?? '') : undefined,
      attributes,
      events: listAt(span, 'logs').map((log) => {
        const fields = attributesOf(listAt(log, 'fields'));
        return { name: nameIn(fields, 'event', 'event.name') ?? '', attributes: fields };
      }),
    },
  ];
};
