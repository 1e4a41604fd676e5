import type { Json, JsonObject } from '../../../base/data/json';
import { nameIn } from '../fields';

/** A `check` is a guardrail or an evaluator, whose models never talk with the customer. */
export type Kind = 'model' | 'tool' | 'handoff' | 'agent' | 'check' | 'other';

/** What a span says of its work, still in its own dialect. A tool's `input` is its arguments. */
export interface Content {
  kind?: Kind;
  input?: Json;
  output?: Json;
  system?: Json;
  tools?: Json;
  model?: string;
  tool?: string;
  callId?: string;
}

/** A span, an observation or a run, out of its envelope. Times are in milliseconds. */
export interface Span {
  trace?: string;
  id: string;
  parent?: string;
  name: string;
  conversation?: string;
  start?: number;
  end?: number;
  /** Present if it failed, though it may be empty. */
  error?: string;
  attributes?: JsonObject;
  events?: { name: string; attributes: JsonObject }[];
  /** What the envelope itself says, where OpenTelemetry has only attributes. */
  content?: Content;
  /** `half` is a span's start or end. A `record` is a log record that belongs to the span of its id. */
  partial?: 'half' | 'record';
}

/** Gives the spans of a value, or undefined if it is another's. */
export type Envelope = (value: JsonObject) => Span[] | undefined;

export function conversationOf(attributes: JsonObject): string | undefined {
  const id = nameIn(attributes, 'gen_ai.conversation.id');
  // Microsoft's framework puts the previous response's id there.
  if (id && !id.startsWith('resp_')) return id;
  return nameIn(
    attributes,
    'session.id',
    'langfuse.session.id',
    'gcp.vertex.agent.session_id',
    'ai.telemetry.metadata.sessionId',
    'traceloop.association.properties.session_id',
    'traceloop.association.properties.thread_id',
  );
}
