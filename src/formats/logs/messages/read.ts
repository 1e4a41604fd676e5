// A list of messages in any dialect, or a mixture, as items.
import { child, isList, isObject, type Json, type JsonObject } from '../../../base/data/json';
import { excerpt } from '../../../base/text/wording';
import { decoded, firstOf, isBrokenData, isEmpty, isRedacted, nameIn } from '../fields';
import { anthropic } from './anthropic';
import { bedrock } from './bedrock';
import { gemini } from './gemini';
import { genai } from './genai';
import {
  answeredCall,
  callIn,
  type Dialect,
  type Item,
  type Piece,
  resultIn,
  signatureOf,
  UNTRANSCRIBED,
  unread,
  words,
} from './item';
import { langchain } from './langchain';
import { openai } from './openai';
import { withoutReplays } from './replays';
import { vercel } from './vercel';

export const DIALECTS: readonly Dialect[] = [
  genai,
  anthropic,
  langchain,
  vercel,
  bedrock,
  gemini,
  openai,
];

type Role = Item['by'] | 'tool' | 'none';
const ROLES = new Map(
  Object.entries({
    system: 'system developer',
    user: 'user human customer',
    agent: 'assistant ai model agent bot chatbot gpt tool-call',
    tool: 'tool function ipython tool-response tool_result tool_call_result',
    none: 'reasoning thinking data',
  }).flatMap(([role, names]) => names.split(' ').map((name) => [name, role as Role])),
);

const NO_SPEECH =
  /^(?:(?:redacted[_-])?(?:reasoning|thinking)(?:_content|_text)?|(?:input_|output_)?(?:image|file|video)(?:[_-]url)?|document|media|search_result|container_upload)$/;
const WORD_KEYS = ['parts', 'content', 'contents', 'text', 'message', 'value', 'transcript'];
const CALL_KEYS = [
  ...[
    'tool_calls',
    'toolCalls',
    'tool_call',
    'function_call',
    'functionCall',
    'invalid_tool_calls',
  ],
  ...['tools_called', 'toolsCalled', 'toolInvocations'],
];
const MAY_HOLD_CALLS = /(?:tool|function|mcp).*(?:call|use|invo|request)|^(?:calls|actions?)$/i;
const HOLDS_NO_MORE = /chunks$|ids?$|signatures?_*$/i;

export function itemsOf(messages: readonly Json[], from = 0): Item[] {
  const items: Item[] = [];
  for (const [at, given] of messages.entries()) {
    const message = plainMessage(given);
    const role = message && roleOf(message, items);
    const pieces = role ? piecesOf(message, role) : loosePieces(given, message);
    const by = role === 'system' || role === 'user' ? role : 'agent';
    for (const piece of pieces) items.push(Object.assign({ by, index: from + at } as const, piece));
  }
  return withoutReplays(items);
}

/** Whether it has a role, or is an item that stands by itself, such as a Responses call. */
export function isMessage(value: Json | undefined): boolean {
  return plainMessage(value) !== undefined || (isObject(value) && knownPart(value) !== undefined);
}

function plainMessage(given: Json | undefined): JsonObject | undefined {
  if (isList(given)) {
    const [role, content = null] = given;
    return given.length === 2 && ROLES.has(role as string)
      ? { role: role as string, content }
      : undefined;
  }
  if (!isObject(given)) return undefined;
  if (typeof given.role === 'string') return given;
  for (const dialect of DIALECTS) {
    const message = dialect.message?.(given);
    if (message) return message;
  }
  const role = nameIn(given, 'from', 'speaker', 'sender') ?? (isList(given.parts) && 'user');
  if (role && ROLES.has(role.toLowerCase())) return { ...given, role };
  const inner = firstOf(given, 'message', 'content');
  return isObject(inner) ? plainMessage(inner) : undefined;
}

function roleOf(message: JsonObject, before: readonly Item[]): Role | undefined {
  const name = String(message.role);
  const role = ROLES.get(name) ?? ROLES.get(name.trim().toLowerCase());
  // Some exporters give a result its tool's name as its role.
  const isCalled = (item: Item) => item.kind === 'call' && item.call.tool === name;
  return role ?? (message.tool_call_id || before.slice(-100).some(isCalled) ? 'tool' : undefined);
}

function loosePieces(given: Json, message: JsonObject | undefined): Piece[] {
  if (message)
    return unread(
      `the role "${excerpt(String(message.role), 60)}", not system, user, assistant or tool`,
    );
  const type = nameIn(given, 'type');
  const pieces = isObject(given) ? knownPart(given) : undefined;
  return pieces ?? unread(type ? `the unknown type "${excerpt(type, 60)}"` : 'no role');
}

function piecesOf(message: JsonObject, role: Role): Piece[] {
  if (role === 'none') return [];
  const content = wordsIn(message);
  if (role === 'tool') return resultsIn(message, content);
  const listed = callsBeside(message);
  // Exporters that make a text of each value do so with a lack of words too.
  if (listed.length > 0 && (content === 'null' || content === 'None')) return listed;
  if (content === undefined) {
    const isSilent =
      role !== 'user' && (listed.length > 0 || WORD_KEYS.some((key) => key in message));
    return isSilent ? listed : [...listed, ...unread('no words that can be found')];
  }
  const all = partsIn(content);
  const parts = all.length === 1 ? piecesOfPart(all[0] ?? null) : all.flatMap(piecesOfPart);
  // A picture alone is a turn too.
  if (role === 'user' && parts.length === 0) return [{ kind: 'text', text: '' }, ...listed];
  if (listed.length === 0) return parts;
  const own = apart(parts, listed);
  // A message that lists its calls with their results was written after them.
  const isAnswered = listed.some((piece) => piece.kind === 'call' && piece.result);
  if (parts.some((piece) => piece.kind === 'call' && piece.result))
    return [...parts, ...apart(listed, parts)];
  return isAnswered ? [...listed, ...own] : [...own, ...listed];
}

function wordsIn(message: JsonObject): Json | undefined {
  if (message.content && !message.parts && !isList(message.content)) return message.content;
  const found = [...WORD_KEYS, 'refusal'].map((key) => message[key] ?? undefined);
  const { audio } = message;
  return (
    found.find((value) => (isList(value) ? value.length > 0 : value)) ??
    (isObject(audio) ? { ...audio, type: 'audio' } : found.find((value) => value !== undefined))
  );
}

/** Spans hold a list of parts as JSON text. A text that only looks like one stays a text. */
function partsIn(content: Json): readonly Json[] {
  if (isList(content)) return content;
  if (isObject(content)) return isList(content.parts) ? content.parts : [content];
  if (typeof content !== 'string' || !/^\[\s*\{/.test(content)) return [String(content)];
  const parts = decoded(content);
  if (isBrokenData(parts) && /tool_?(?:use|call)|function_?call/i.test(content))
    return [{ type: 'cut short' }];
  const isPart = (part: Json) =>
    isObject(part) && (part.type || Object.keys(part).length === 1) && knownPart(part);
  return isList(parts) && parts.some(isPart) ? parts : [content];
}

function piecesOfPart(part: Json): Piece[] {
  if (!isObject(part)) return part === null ? [] : words(part);
  const type = nameIn(part, 'type') ?? Object.keys(part)[0];
  if (type === undefined) return [];
  return (
    knownPart(part) ??
    (part.type === undefined && 'text' in part
      ? words(part.text)
      : unread(`a part of the type "${excerpt(type, 60)}", which cannot be read`))
  );
}

function knownPart(part: JsonObject): Piece[] | undefined {
  const type = nameIn(part, 'type') ?? '';
  if (type === 'text' && !part.thought) {
    const text = firstOf(part, 'text', 'content', 'transcript');
    const said = words(child(text, 'value') ?? text);
    return Object.keys(part).length > 2 ? [...said, ...callsBeside(part)] : said;
  }
  const transcript = part.transcript ?? child(part[type], 'transcript');
  if (typeof transcript === 'string') return words(transcript);
  if (NO_SPEECH.test(type))
    return /^audio\//.test(nameIn(part, 'mediaType', 'mimeType', 'mime_type') ?? '')
      ? UNTRANSCRIBED
      : [];
  for (const dialect of DIALECTS) {
    const pieces = dialect.part?.(part, type);
    if (pieces) return pieces;
  }
  const isBareText = !type && typeof part.text === 'string' && Object.keys(part).length === 1;
  return isBareText ? words(part.text) : undefined;
}

function resultsIn(message: JsonObject, content: Json | undefined): Piece[] {
  // Langfuse's handler for LangChain lists the tools on offer as messages.
  const isDefinition =
    firstOf(content, 'input_schema', 'parameters') || isObject(child(content, 'function'));
  if (isDefinition && !message.tool_call_id && !message.name)
    return [{ kind: 'definition', definition: content ?? null }];
  const parts = content === undefined ? [] : partsIn(content);
  const isResult = (part: Json) =>
    isObject(part) && (part.approvalId || knownPart(part)?.[0]?.kind === 'result');
  if (parts.some(isResult))
    return parts.flatMap(piecesOfPart).filter(({ kind }) => kind !== 'text');
  // A message's own id is not its call's.
  return resultIn(
    message.id ? { ...message, id: null } : message,
    content ?? firstOf(message, 'output', 'result', 'response', 'error'),
  );
}

/** The calls that stand under keys of their own. One call may stand under several. */
function callsBeside(message: JsonObject): Piece[] {
  let pieces: Piece[] = [];
  for (const key in message) {
    const value = message[key];
    if (!value || key === 'role' || key === 'content') continue;
    // Under `tools` stand either the calls that were made, or the tools on offer.
    const hasArguments = key === 'tools' && firstOf(child(value, 0), 'args', 'arguments', 'input');
    if (CALL_KEYS.includes(key) || hasArguments)
      pieces = [...pieces, ...apart(callsIn(value, key), pieces)];
    else if (
      typeof value === 'object' &&
      MAY_HOLD_CALLS.test(key) &&
      !HOLDS_NO_MORE.test(key) &&
      !isEmpty(value)
    )
      pieces.push(...unread(`"${excerpt(key, 60)}", which may hold calls and cannot be read`));
  }
  const { additional_kwargs: more, metadata } = message;
  if (isObject(more)) pieces = [...pieces, ...apart(callsBeside(more), pieces)];
  // These may repeat the calls of other messages, or be the only record of them.
  if (pieces.length === 0 && listsCalls(metadata)) return unread('calls in its "metadata"');
  const isCall = message.role && nameIn(message, 'tool', 'tool_name', 'toolName');
  return isCall && pieces.length === 0 ? callIn({ ...message, name: isCall, id: null }) : pieces;
}

export function listsCalls(value: Json | undefined): boolean {
  return isObject(value) && callsBeside(value).some(({ kind }) => kind === 'call');
}

function callsIn(value: Json, key: string): Piece[] {
  const list = decoded(value);
  if (isRedacted(list) || isBrokenData(list))
    return unread(`"${key}" that is redacted or cut short`);
  const failed = key === 'invalid_tool_calls';
  const pieces: Piece[] = [];
  for (const call of isList(list) ? list : [list ?? null])
    if (!isEmpty(call) && call !== 'null' && call !== 'None')
      pieces.push(
        ...answeredCall(
          call,
          failed ? child(call, 'error') : firstOf(call, 'output', 'result'),
          failed,
        ),
      );
  return pieces;
}

/** The pieces, less the calls that `others` has too. */
function apart(pieces: Piece[], others: readonly Piece[]): Piece[] {
  if (pieces.length === 0 || others.length === 0) return pieces;
  const calls = others.flatMap((piece) => (piece.kind === 'call' ? piece.call : []));
  const ids = new Set(calls.map(({ id }) => id).filter(Boolean));
  const bare = new Set(calls.filter(({ id }) => !id).map(signatureOf));
  const all = new Set(calls.map(signatureOf));
  return pieces.filter(
    (piece) =>
      piece.kind !== 'call' ||
      !(ids.has(piece.call.id) || (piece.call.id ? bare : all).has(signatureOf(piece.call))),
  );
}
