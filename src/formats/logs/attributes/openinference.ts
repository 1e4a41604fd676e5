import { child, isList, isObject, type Json, type JsonObject } from '../../../base/data/json';
import type { Content, Kind, Span } from '../envelopes/span';
import { isEmpty, listAt, nameIn } from '../fields';
import { listUnder } from './indexed';

const KINDS = new Map<string | undefined, Kind>([
  ['LLM', 'model'],
  ['TOOL', 'tool'],
  ['AGENT', 'agent'],
  ['GUARDRAIL', 'check'],
  ['EVALUATOR', 'check'],
  ['EMBEDDING', 'other'],
]);

export function openinference({ attributes = {}, name }: Span): Content {
  const named = nameIn(attributes, 'openinference.span.kind')?.toUpperCase();
  const kind = KINDS.get(named);
  // A chain may have messages too, but only the first of its input.
  const isModel = !named || kind === 'model';
  const [input, output] = ['input', 'output'].map((side) =>
    isModel ? messagesUnder(attributes, side) : undefined,
  );
  const tool = nameIn(attributes, 'tool.name');
  return {
    kind:
      kind === 'tool' && !tool && name.startsWith('handoff')
        ? 'handoff'
        : (kind ?? (input ? 'model' : undefined)),
    input: input ?? attributes['input.value'],
    output: output ?? attributes['output.value'],
    tools: listUnder(attributes, 'llm.tools'),
    model: nameIn(attributes, 'llm.model_name'),
    tool,
    callId: nameIn(attributes, 'tool.id', 'tool_call.id', 'tool.call.id'),
  };
}

function messagesUnder(attributes: JsonObject, side: string): Json | undefined {
  const list = listUnder(attributes, `llm.${side}_messages`);
  if (!isList(list)) return list;
  // A span keeps only so many attributes, and the raw value may still be whole.
  const isCut = list.some((one) => !child(child(one, 'message') ?? one, 'role'));
  if (isCut && attributes[`${side}.value`]) return undefined;
  return list.map((one) => {
    const message = child(one, 'message') ?? one;
    if (!isObject(message)) return message;
    const {
      contents,
      function_call_name: name,
      function_call_arguments_json: args,
      ...rest
    } = message;
    const parts = listAt(message, 'contents').map((part) => child(part, 'message_content') ?? part);
    // A call among the parts has only its type there, and stands whole under `tool_calls`.
    const said = parts.filter((part) => child(part, 'type') !== 'tool_use');
    return {
      role: side === 'output' ? 'assistant' : null,
      ...rest,
      content: isEmpty(rest.content) && contents ? said : (rest.content ?? null),
      ...(name && { function_call: { name, arguments: args ?? null } }),
    };
  });
}
