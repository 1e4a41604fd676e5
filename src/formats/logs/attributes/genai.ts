// OpenTelemetry's GenAI conventions: parts, and the older events and indexed attributes.
import { child, isList, isObject, type Json, type JsonObject } from '../../../base/data/json';
import type { Content, Kind, Span } from '../envelopes/span';
import { decoded, firstOf, isEmpty, listAt, nameIn } from '../fields';
import { listUnder } from './indexed';

const KINDS = new Map<string | undefined, Kind>([
  ['chat', 'model'],
  ['generate_content', 'model'],
  ['text_completion', 'model'],
  ['completion', 'model'],
  ['execute_tool', 'tool'],
  ['tool', 'tool'],
  ['invoke_agent', 'agent'],
  ['invoke_workflow', 'agent'],
  ['agent', 'agent'],
  ['agent_handoff', 'handoff'],
  ['handoff', 'handoff'],
  ['embeddings', 'other'],
  ['embedding', 'other'],
  ['create_agent', 'other'],
]);

export function genai({ attributes = {}, events = [] }: Span): Content {
  const all: JsonObject = Object.fromEntries(
    [...events, { attributes }].flatMap((one) => Object.entries(one.attributes)),
  );
  const tool = nameIn(all, 'gen_ai.tool.name');
  const operation = nameIn(all, 'gen_ai.operation.name', 'llm.request.type', 'traceloop.span.kind');
  const kind = KINDS.get(operation) ?? (tool ? 'tool' : undefined);
  const told = toldIn(events);
  if (kind === 'tool')
    return {
      kind,
      tool: tool ?? nameIn(all, 'traceloop.entity.name'),
      callId: nameIn(all, 'gen_ai.tool.call.id'),
      input:
        firstOf(
          all,
          'gen_ai.tool.call.arguments',
          'gcp.vertex.agent.tool_call_args',
          'tool_arguments',
          'traceloop.entity.input',
        ) ?? child(told.input?.[0], 'content'),
      output:
        firstOf(
          all,
          'gen_ai.tool.call.result',
          'gcp.vertex.agent.tool_response',
          'tool_response',
          'traceloop.entity.output',
        ) ?? child(told.output?.[0], 'content'),
    };
  const adk = (key: string) =>
    [decoded(all[`gcp.vertex.agent.${key}`])].find((one) => !isEmpty(one));
  const input =
    all['gen_ai.input.messages'] ??
    listUnder(all, 'gen_ai.prompt') ??
    told.input ??
    adk('llm_request');
  const output =
    all['gen_ai.output.messages'] ??
    firstChoice(listUnder(all, 'gen_ai.completion')) ??
    told.output ??
    adk('llm_response');
  return {
    kind:
      kind ??
      ((input || output) && (!operation || all['gen_ai.request.model']) ? 'model' : undefined),
    input,
    output,
    system: decoded(all['gen_ai.system_instructions']),
    tools: all['gen_ai.tool.definitions'] ?? listUnder(all, 'llm.request.functions'),
    model: nameIn(all, 'gen_ai.request.model', 'gen_ai.response.model'),
  };
}

/** Several replies are alternatives. A list with results in it is all that an agent did. */
export function firstChoice(output: Json | undefined): Json | undefined {
  const list = decoded(output);
  if (!isList(list) || list.some((one) => child(one, 'role') === 'tool')) return list;
  const replies = list.map((one) =>
    isObject(one) && !one.role && !one.type ? { ...one, role: 'assistant' } : one,
  );
  const isChoice = (one: Json) => child(one, 'role') === 'assistant' && !isReasoning(one);
  const first = replies.findIndex(isChoice);
  return replies.filter((one, at) => at === first || !isChoice(one));
}

function isReasoning(message: Json): boolean {
  const parts = listAt(message, 'parts');
  return parts.length > 0 && parts.every((part) => child(part, 'type') === 'reasoning');
}

/** The messages of events. Those after the first choice came of it. */
function toldIn(events: NonNullable<Span['events']>): { input?: Json[]; output?: Json[] } {
  const told: { input?: Json[]; output?: Json[] } = {};
  for (const { name, attributes } of events) {
    const role = /^gen_ai\.(\w+)\.message$/.exec(name)?.[1];
    const body = [decoded(attributes['gen_ai.event.content'])].find(isObject) ?? attributes;
    const isChoice = name === 'gen_ai.choice' && !Number(nameIn(body, 'index'));
    const message = role ? messageIn(body, role) : isChoice ? choiceIn(body) : undefined;
    if (!message) continue;
    const side = isChoice || told.output ? 'output' : 'input';
    told[side] ??= [];
    told[side].push(message);
  }
  return told;
}

function messageIn(body: JsonObject, role: string): JsonObject {
  const id = role === 'tool' && nameIn(body, 'id', 'tool_call_id', 'gen_ai.tool.call.id');
  return { ...body, role, ...(id && { tool_call_id: id }) };
}

/** Nothing, if its content was not captured. */
function choiceIn(body: JsonObject): JsonObject | undefined {
  const inner = decoded(body.message);
  const isWhole = firstOf(inner, 'role', 'content', 'tool_calls', 'parts') !== undefined;
  const content = firstOf(body, 'message', 'message.content', 'content') ?? null;
  const fields = isWhole && isObject(inner) ? inner : { content };
  const calls = firstOf(body, 'tool_calls', 'message.tool_calls') ?? null;
  const choice = { tool_calls: calls, ...fields, role: 'assistant' };
  return isEmpty({ ...choice, role: null }) ? undefined : choice;
}
