import { child, isList, isObject, type Json } from '../../../base/data/json';
import { decoded, firstOf, listAt, nameIn } from '../fields';
import { timeOf } from '../times';
import { attributesOf } from './otlp';
import type { Envelope, Kind, Span } from './span';

export const KINDS = new Map<string | undefined, Kind | undefined>([
  ['GENERATION', 'model'],
  ['TOOL', 'tool'],
  ['AGENT', 'agent'],
  ['GUARDRAIL', 'check'],
  ['EVALUATOR', 'check'],
  ['EMBEDDING', 'other'],
  ['RETRIEVER', 'other'],
  ['CHAIN', undefined],
  ['SPAN', undefined],
  ['EVENT', undefined],
]);

export const langfuse: Envelope = (value) => {
  const trace = isObject(value.trace) ? value.trace : value;
  if (KINDS.has(nameIn(value, 'type')) && nameIn(value, 'traceId', 'trace_id'))
    return [observationOf(value)];
  const isTrace = nameIn(trace, 'projectId', 'project_id', 'htmlPath') && 'bookmarked' in trace;
  if (!isTrace && !isList(trace.observations) && !isList(value.observations)) return undefined;
  const all =
    [value, trace].map((one) => listAt(one, 'observations')).find(({ length }) => length > 0) ?? [];
  // The API's list of traces has only the ids of their observations.
  const observations = all.filter(isObject);
  const id = nameIn(trace, 'id') ?? nameIn(observations[0], 'traceId', 'trace_id');
  if (!id || 'messages' in value) return undefined;
  const root: Span = {
    trace: id,
    id: `trace ${id}`,
    name: nameIn(trace, 'name') ?? '',
    conversation: nameIn(trace, 'sessionId', 'session_id'),
    start: timeOf(trace.timestamp),
    content: { input: trace.input, output: trace.output },
  };
  return [root, ...observations.map((one) => observationOf(one, id))];
};

function observationOf(one: Json, within?: string): Span {
  const trace = nameIn(one, 'traceId', 'trace_id') ?? within;
  const metadata = decoded(child(one, 'metadata'));
  const failed = nameIn(one, 'level') === 'ERROR';
  return {
    trace,
    id: nameIn(one, 'id') ?? '',
    parent: nameIn(one, 'parentObservationId', 'parent_observation_id') ?? `trace ${trace}`,
    name: nameIn(one, 'name') ?? '',
    conversation: nameIn(one, 'sessionId', 'session_id'),
    start: timeOf(firstOf(one, 'startTime', 'start_time')),
    end: timeOf(firstOf(one, 'endTime', 'end_time')),
    error: failed ? (nameIn(one, 'statusMessage', 'status_message') ?? '') : undefined,
    attributes: attributesOf(child(metadata, 'attributes')),
    content: {
      kind: KINDS.get(nameIn(one, 'type')),
      input: child(one, 'input'),
      output: child(one, 'output'),
      tools: child(metadata, 'tools'),
      model: nameIn(one, 'model', 'provided_model_name'),
      callId: nameIn(metadata, 'tool_call_id'),
    },
  };
}
