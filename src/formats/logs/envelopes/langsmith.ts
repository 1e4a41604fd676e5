import { child, isObject, type Json, type JsonObject } from '../../../base/data/json';
import { conversationIn, firstOf, listAt, nameIn } from '../fields';
import { timeOf } from '../times';
import type { Envelope, Kind, Span } from './span';

const KINDS = new Map<string | undefined, Kind>([
  ['llm', 'model'],
  ['chat_model', 'model'],
  ['tool', 'tool'],
]);

export const langsmith: Envelope = (run) =>
  nameIn(run, 'id', 'run_id') && (run.run_type || run.dotted_order || run.operation === 'patch')
    ? spansOf(run)
    : undefined;

function spansOf(run: JsonObject, parent?: Span): Span[] {
  const { extra, inputs, outputs } = run;
  const metadata = child(extra, 'metadata') ?? run.metadata;
  const parameters = child(extra, 'invocation_params');
  const order = nameIn(run, 'dotted_order')?.split('.') ?? [];
  const kind = KINDS.get(nameIn(run, 'run_type'));
  const span: Span = {
    trace: nameIn(run, 'trace_id') ?? order[0]?.replace(/^.*?Z/, '') ?? parent?.trace,
    id: nameIn(run, 'id', 'run_id') ?? '',
    parent: nameIn(run, 'parent_run_id') ?? parent?.id,
    name: nameIn(run, 'name') ?? '',
    // A run's own `session_id` is its project's.
    conversation: conversationIn(metadata),
    start: startIn(order.at(-1)) ?? timeOf(run.start_time),
    end: timeOf(run.end_time),
    error: nameIn(run, 'error') ?? (run.status === 'error' ? '' : undefined),
    content: {
      kind,
      input: kind === 'tool' ? only(inputs, 'input') : inputs,
      output: only(outputs, 'output'),
      tools: firstOf(parameters, 'tools', 'functions'),
      model: nameIn(metadata, 'ls_model_name') ?? nameIn(parameters, 'model', 'model_name'),
      callId: nameIn(extra, 'tool_call_id'),
    },
    partial: run.operation || !run.run_type || !run.end_time ? 'half' : undefined,
  };
  const children = listAt(run, 'child_runs').filter(isObject);
  return [span, ...children.flatMap((one) => spansOf(one, span))];
}

/** The last part of a `dotted_order` begins with the run's start, more exactly than `start_time`. */
function startIn(order = ''): number | undefined {
  const iso = order.replace(
    /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(\d+)Z.*/,
    '$1-$2-$3T$4:$5:$6.$7Z',
  );
  return iso === order ? undefined : timeOf(iso);
}

/** A value that is no map is put in one, under this key. */
function only(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && `${Object.keys(value)}` === key ? value[key] : value;
}
