// Anthropic's Messages API.
//
// A block of thinking is valid only after the very tools, prompt and messages that it was made
// after. So a reply that has any is kept with a seal, a fingerprint of all that and of itself, and
// its thinking goes back only in a request that gives the same seal.

import { fingerprint } from '../../base/data/fingerprint';
import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
  listIn,
} from '../../base/data/json';
import { readCall } from '../calls';
import { type ChatMessage, FAILED, type WireReply } from '../chat-model';
import { textOf, withoutReasoning } from '../reasoning';
import type { WireRequest } from './adaptations';
import { withoutMessage } from './chat-wire';
import { NO_TEXT, OPENING, withUserFirst } from './history-shapes';

/** Chat's settings that this API refuses. */
export const NOT_IN_ANTHROPIC = ['seed', 'frequency_penalty', 'presence_penalty', 'logit_bias'];

/** The API demands a limit, and thinking counts towards it. */
const MAX_TOKENS = 16_000;
const CACHED = { cache_control: { type: 'ephemeral' } };

interface WireMessage {
  role: 'user' | 'assistant';
  content: JsonObject[];
}

const isThinking = ({ type }: JsonObject) => type === 'thinking' || type === 'redacted_thinking';
/** The API refuses a text that is blank. */
const blocksOf = (text: string): JsonObject[] => (text.trim() ? [{ type: 'text', text }] : []);
/** Other providers' ids may hold signs that this one refuses. */
const idOf = (id: string) => (/^[\w-]+$/.test(id) ? id : `call_${fingerprint(id)}`);

/** The cache is written only at marks: the prompt's serves every conversation, and the last this one's next call. */
export function toAnthropic(request: WireRequest) {
  const { tools, system, messages } = conversationOf(request);
  const marked = messages.map(({ role, content }, at) => ({
    role,
    content:
      at < messages.length - 1 ? content : content.with(-1, { ...content.at(-1), ...CACHED }),
  }));
  return {
    ...parametersOf(request.parameters),
    ...(tools.length > 0 && { tools }),
    ...(system.length > 0 && { system: system.map((block) => ({ ...block, ...CACHED })) }),
    messages: marked,
    ...(request.streams && { stream: true }),
  };
}

/** Settings that were written for chat keep their meaning. */
function parametersOf(parameters: JsonObject): JsonObject {
  const { max_completion_tokens, stop, reasoning_effort: effort, ...rest } = parameters;
  const budget = Number(child(rest.thinking, 'budget_tokens')) || 0;
  return {
    max_tokens: max_completion_tokens ?? MAX_TOKENS + budget,
    ...(stop && { stop_sequences: [stop].flat() }),
    ...Object.fromEntries(Object.entries(rest).filter(([key]) => !NOT_IN_ANTHROPIC.includes(key))),
    ...(effort && {
      output_config: { effort, ...(isObject(rest.output_config) && rest.output_config) },
    }),
  };
}

/** What is sent, the `seals` of the thinking in it, and the fingerprint of it all. */
export function conversationOf({ model, refusedSeals, ...request }: WireRequest) {
  const tools = request.tools.map(({ name, description, parameters, strict }) => ({
    name,
    description,
    input_schema: { type: 'object', ...parameters },
    ...(strict && { strict }),
  }));
  const system = request.messages.flatMap(systemBlocksOf);
  const history = withUserFirst(request.messages.filter(({ role }) => role !== 'system'));
  const messages: WireMessage[] = [];
  const seals: string[] = [];
  // It follows what is sent, so thinking that is left out changes it for all that comes later.
  let prefix = fingerprint(model, tools, system);
  const add = (role: WireMessage['role'], blocks: JsonObject[]) => {
    const content = blocks.length > 0 ? blocks : blocksOf(NO_TEXT);
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else messages.push({ role, content });
    prefix = fingerprint(prefix, role, content);
  };
  for (const message of history) {
    const { role, text } = message;
    if (role === 'tool') {
      const result = { type: 'tool_result', tool_use_id: idOf(message.callId), content: text };
      add('user', [{ ...result, ...(text.startsWith(FAILED) && { is_error: true }) }]);
    } else if (role === 'assistant') {
      const uses = message.calls.map(({ id, tool, args }) => ({
        type: 'tool_use',
        id: idOf(id),
        name: tool,
        input: args,
      }));
      const own = listIn(child(message.raw, 'blocks')).filter(isObject);
      const seal = fingerprint(prefix, own, text, uses.length);
      if (seal === child(message.raw, 'seal') && !refusedSeals.includes(seal)) {
        seals.push(seal);
        add(
          role,
          own.flatMap((block) => (block.type === 'tool_use' ? uses.splice(0, 1) : [block])),
        );
      } else add(role, [...blocksOf(text), ...uses]);
    } else add('user', blocksOf(text));
  }
  // A last message of the model's own would be taken as the start of its reply.
  if (messages.at(-1)?.role !== 'user') add('user', history.length ? [] : blocksOf(OPENING.text));
  return { tools, system, messages, seals, prefix };
}

/** The lines that a prompt shares with other conversations' are a block of their own. */
function systemBlocksOf(message: ChatMessage): JsonObject[] {
  if (message.role !== 'system') return [];
  const { text, usual = text } = message;
  let end = usual.length;
  if (!text.startsWith(usual)) {
    for (end = 0; text[end] === usual[end]; ) end++;
    end = text.lastIndexOf('\n', end - 1) + 1;
  }
  const parts = [text.slice(0, end), text.slice(end)].flatMap(blocksOf);
  return parts.length === 2 ? parts : blocksOf(text);
}

/** As with chat, nothing about `body` is taken on trust. */
export function fromAnthropic(body: Json, request: WireRequest): WireReply {
  const content = child(body, 'content');
  if (!isList(content)) throw withoutMessage(body);
  const received = content.filter(isObject);
  const text = textOf(received);
  const calls = received.filter(({ type }) => type === 'tool_use').map(readCall);
  const finish = asText(child(body, 'stop_reason') ?? 'it gave no stop_reason');
  if (!received.some(isThinking)) return { text, calls, finish, raw: null };
  // The message's event holds the calls, so only their places are kept here.
  const blocks = received.flatMap((block) => {
    if (block.type === 'tool_use') return [{ type: block.type }];
    return isThinking(block) ? [block] : blocksOf(textOf(block));
  });
  const { prefix } = conversationOf(request);
  const seal = fingerprint(prefix, blocks, withoutReasoning(text), calls.length);
  return { text, calls, finish, raw: { blocks, seal } };
}
