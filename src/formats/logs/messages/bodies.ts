// Where requests and responses keep their messages, their prompt and their tools.
import { asText, child, isList, isObject, type Json } from '../../../base/data/json';
import type { JsonSchema } from '../../../base/data/json-schema';
import type { Recording } from '../../recording';
import { decoded, firstOf, isBrokenData, isEmpty, nameIn } from '../fields';
import type { Item } from './item';
import { DIALECTS, isMessage, itemsOf } from './read';

const LISTS = [
  'messages',
  'contents',
  'traj',
  'input',
  'prompt',
  'data',
  'turns',
  'conversation',
  'conversations',
  'history',
  'items',
];
const PROMPTS = [
  'system',
  'system_instruction',
  'systemInstruction',
  'instructions',
  'system_prompt',
  'systemPrompt',
];
const CUT_SHORT = { type: 'JSON that is cut short' };

/** The messages that a request holds. A bare text counts only where a request is known to be. */
export function messagesIn(request: Json | undefined): readonly Json[] | undefined {
  if (isList(request)) {
    // LangChain records a batch of one conversation.
    if (request.length === 1 && isList(request[0]) && !isMessage(request[0]))
      return messagesIn(request[0]);
    return request.slice(0, 3).some(isMessage) ? request : undefined;
  }
  if (!isObject(request)) return undefined;
  for (const key of LISTS) {
    const isSure = key === 'messages' || key === 'traj';
    const value = isSure ? decoded(request[key]) : request[key];
    const found = value && typeof value === 'object' ? messagesIn(value) : undefined;
    if (found) return found;
    if (isSure && isList(value) && value.length > 0) return value;
  }
  return undefined;
}

/** The messages of what is known to be a model's or an agent's input. */
export function askedIn(given: Json | undefined): readonly Json[] | undefined {
  const request = decoded(given);
  if (isEmpty(request)) return undefined;
  if (isBrokenData(request)) return [CUT_SHORT];
  if (typeof request === 'string') return [{ role: 'user', content: request }];
  const messages = messagesIn(request) ?? (isMessage(request) ? [request as Json] : undefined);
  if (messages) return messages;
  if (isList(request)) return request.length === 1 ? askedIn(request[0]) : undefined;
  const inner = firstOf(
    request,
    ...LISTS,
    'prompts',
    'message',
    'new_message',
    'question',
    'query',
    'task',
  );
  // Decorators record a function's arguments.
  return (
    askedIn(inner) ??
    askedIn(child(request, 'kwargs')) ??
    askedIn(firstOf(request, 'args', 'inputs'))
  );
}

/** The messages of a response, if it is in a form that is known. */
export function replyIn(given: Json | undefined): readonly Json[] | undefined {
  const response = decoded(given);
  if (typeof response === 'string') {
    const isCut = isBrokenData(response);
    return response ? [isCut ? CUT_SHORT : { role: 'assistant', content: response }] : undefined;
  }
  if (isList(response)) {
    if (response.some(isMessage))
      return response.flatMap((one) => (isMessage(one) ? [one] : (replyIn(one) ?? [one])));
    const replies = response.flatMap((one) => replyIn(one) ?? []);
    return replies.length > 0 ? replies : undefined;
  }
  if (!isObject(response)) return undefined;
  for (const dialect of DIALECTS) {
    const reply = dialect.reply?.(response);
    if (reply)
      return typeof reply === 'string' ? [{ role: 'assistant', content: reply }] : replyIn(reply);
  }
  if (isMessage(response)) return [response];
  const inner = firstOf(response, 'messages', 'body', 'output', 'outputs', 'response');
  if (inner) return replyIn(inner);
  const isBare = firstOf(response, 'content', 'text', 'tool_calls', 'function_call') !== undefined;
  return isBare ? [{ ...response, role: 'assistant' }] : undefined;
}

/** A model's output in no known form is its structured answer, unless it may hold calls. */
export function answerIn(given: Json | undefined): readonly Json[] | undefined {
  const reply = replyIn(given);
  // It may be the parts of one message.
  if (
    reply?.every(
      (one) =>
        !child(one, 'role') && /^(?:text|thinking|tool.\w+)$/.test(nameIn(one, 'type') ?? ''),
    )
  )
    return [{ role: 'assistant', content: reply }];
  if (reply || isEmpty(decoded(given))) return reply;
  const content = asText(decoded(given) ?? '');
  return [
    mayHoldCalls(content)
      ? { type: 'an output of an unknown form' }
      : { role: 'assistant', content },
  ];
}

export function mayHoldCalls(value: Json | undefined): boolean {
  return /(?:tool|function)[_-]?(?:call|use)/i.test(asText(value ?? ''));
}

/** The prompt that stands beside a request's messages. */
export function promptIn(request: Json | undefined): Item[] {
  const prompt = firstOf(request, ...PROMPTS) ?? firstOf(child(request, 'config'), ...PROMPTS);
  const parts =
    isList(prompt) && child(prompt[0], 'role')
      ? prompt
      : prompt
        ? [{ role: 'system', content: child(prompt, 'content') ?? prompt }]
        : [];
  return itemsOf(parts, -parts.length).filter(({ kind }) => kind === 'text');
}

export function definitionsIn(request: Json | undefined): Json | undefined {
  return (
    firstOf(request, 'tools', 'functions') ??
    child(firstOf(request, 'toolConfig', 'config'), 'tools')
  );
}

/** The tools that are defined beside the messages, or else among them. */
export function offered(definitions: Json | undefined, items: readonly Item[]): Recording['tools'] {
  const listed = items.filter((item) => item.kind === 'definition');
  const tools = toolsIn(definitions ?? listed.map(({ definition }) => definition));
  return tools.length > 0 ? tools : undefined;
}

function toolsIn(definitions: Json | undefined): NonNullable<Recording['tools']> {
  const given = decoded(definitions);
  if (isList(given)) return given.flatMap(toolsIn);
  if (!isObject(given)) return [];
  const inner = firstOf(
    given,
    'function',
    'toolSpec',
    'functionDeclarations',
    'function_declarations',
    'tool',
    'json_schema',
  );
  if (inner) return toolsIn(inner);
  const name = nameIn(given, 'name');
  // The AI SDK keeps its tools by name.
  if (!name)
    return Object.entries(given).flatMap(([key, tool]) =>
      firstOf(tool, 'description', 'inputSchema', 'parameters')
        ? toolsIn({ ...(tool as object), name: key })
        : [],
    );
  const schema = decoded(
    firstOf(
      given,
      'parameters',
      'input_schema',
      'inputSchema',
      'parameters_json_schema',
      'parametersJsonSchema',
    ),
  );
  const parameters = [firstOf(schema, 'json', 'jsonSchema'), schema].find(isObject) ?? {
    type: 'object',
  };
  return [
    { name, description: nameIn(given, 'description') ?? '', parameters: parameters as JsonSchema },
  ];
}
