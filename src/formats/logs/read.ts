import { statSync } from 'node:fs';
import { groupBy } from '../../base/data/collections';
import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
  leaves,
  parseJson,
  valueAt,
} from '../../base/data/json';
import { readJsonFile, readTextFile } from '../../base/input-file';
import { readJson } from '../../base/text/json-text';
import { SetupError } from '../../base/text/setup-error';
import { callsIn } from '../../models/calls';
import { textOf, withoutReasoning } from '../../models/reasoning';
import type { LoggedCall } from '../../runner/recorded-calls';
import type { Recording, Recordings } from '../recording';
import { isResultsFile, readResults } from '../tau2/results';

const FORMATS = 'score reads tau2-bench results, and OpenAI message logs in JSON or JSON Lines.';
const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'function'];
const SUCCESS_KEYS = ['success', 'ok'];

/** The openings that programs give their errors. Other prose is for a reader. */
const ERROR =
  /^\s*(?:\w*(?:error|exception)\s*(?:[:(\d]|$)|error \w+ing\b|an error occurred|failed(?: to\b|\W*$|:)|traceback \()/i;

/** A message, and its place in the source. One message there may give several here. */
type Placed = readonly [index: number, message: JsonObject];

/** One value of the file, or why there is none, with the place to name in a message. */
type Part = { place: string } & ({ value: Json } | { problem: string });

/** Tells the format from the content. A bad conversation is named, and the rest are read. */
export function readRecordings(file: string): Recordings {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw new SetupError(`${file} is a folder. Give one file: ${FORMATS}`);
  const text = readTextFile(file, 'data');
  if (!text.trim()) throw new SetupError(`${file} is empty.`);
  const whole = parseJson(text) ?? (isLines(text) ? undefined : readJsonFile(file, text));
  const found =
    whole !== undefined && isResultsFile(whole)
      ? readResults(file, whole)
      : readLogs(file, whole === undefined ? linesOf(file, text) : partsOf(file, whole));
  if (found.recordings.length === 0)
    throw new SetupError(`${found.problems[0] ?? `${file} holds no conversation.`} ${FORMATS}`);
  return found;
}

/** A line that is whole JSON from the margin on does not occur in one pretty-printed value. */
function isLines(text: string): boolean {
  const lines = text.trim().split('\n', 3);
  return (
    lines.length > 1 &&
    lines[0]?.trim() !== '[' &&
    lines.some((line) => /^[[{]/.test(line) && parseJson(line) !== undefined)
  );
}

function linesOf(file: string, text: string): Part[] {
  return text
    .split('\n')
    .flatMap((line, index) =>
      line.trim() ? { place: `${file}:${index + 1}`, ...readJson(line) } : [],
    );
}

function partsOf(file: string, whole: Json): Part[] {
  const list = child(whole, 'conversations') ?? whole;
  if (!isList(list)) return [{ place: file, value: list }];
  return list.map((value, index) => ({ place: `${file}: [${index}]`, value }));
}

function readLogs(file: string, parts: readonly Part[]): Recordings {
  const values = parts.flatMap((part) => ('value' in part ? [part.value] : []));
  const broken = parts.find((part) => 'problem' in part);
  const arePlainMessages = isMessage(values[0]);
  if (arePlainMessages && broken) throw new SetupError(`${broken.place}: ${broken.problem}`);

  const model = child(values[0], 'model');
  const agent = typeof model === 'string' ? model : undefined;
  const found: Recordings = { format: 'openai', agent, recordings: [], problems: [] };
  const logs = arePlainMessages ? byConversation(file, values) : parts;
  for (const [index, part] of logs.entries()) {
    const read = 'problem' in part ? part.problem : readLog(part.value, String(index));
    if (typeof read === 'string') found.problems.push(`${part.place}: ${read}`);
    else found.recordings.push(read);
  }
  return found;
}

/** Loose messages are one conversation, unless each says which it belongs to. */
function byConversation(file: string, messages: readonly Json[]): Part[] {
  const idOf = (message: Json) => firstOf(message, 'conversation_id', 'session_id', 'thread_id');
  return [...groupBy(messages, idOf)].map(([id, own]) => ({
    place: file,
    value: { id: id ?? null, task: child(own[0], 'task') ?? null, messages: own },
  }));
}

function isMessage(value: Json | undefined): boolean {
  return typeof child(value, 'role') === 'string' && !messagesIn(value ?? null);
}

/** One conversation, or else what is wrong with it. */
function readLog(log: Json, fallbackId: string): Recording | string {
  const all = messagesIn(log)?.flatMap(asChatMessages) ?? [];
  if (all.length === 0) return 'It is not a list of messages, and has no "messages".';
  const [at, unknown] = all.find(([, { role }]) => !ROLES.includes(String(role))) ?? [];
  if (unknown)
    return `Message ${at} has the role "${unknown.role ?? ''}", not system, user, assistant or tool.`;

  const field = (...names: string[]) =>
    names
      .map((name) => child(log, name) ?? valueAt(log, ['metadata', name]))
      .find((value) => typeof value === 'string' || typeof value === 'number')
      ?.toString();
  const trial = Number(field('trial'));
  const recording: Recording = {
    id: field('id', 'conversation_id', 'custom_id') ?? fallbackId,
    task: field('task', 'task_id') ?? null,
    trial: Number.isFinite(trial) ? trial : 0,
    messages: [],
  };
  const awaited: LoggedCall[] = [];
  for (const [index, message] of all) {
    const { role } = message;
    const text = textOf(message.content);
    if (role === 'system' || role === 'developer')
      recording.system = [recording.system ?? [], text].flat().join('\n\n');
    else if (role === 'tool' || role === 'function') {
      if (!answer(awaited, message))
        recording.problem ??= `Message ${index} is the result of no call that stands before it.`;
    } else if (role === 'user') recording.messages.push({ index, by: 'user', text, calls: [] });
    else {
      const calls = callsIn(message).map((call): LoggedCall => ({ ...call, by: 'agent' }));
      recording.messages.push({ index, by: 'agent', text: withoutReasoning(text), calls });
      // Some logs use the same ids in every turn, and the newest call is then the one meant.
      awaited.unshift(...calls);
    }
  }
  return recording;
}

/** Gives a result to the call that awaits it, and tells whether there was one. */
function answer(awaited: LoggedCall[], message: JsonObject): boolean {
  const id = message.tool_call_id;
  const call = awaited.find((one) => !id || !one.id || one.id === id);
  if (!call) return false;
  awaited.splice(awaited.indexOf(call), 1);
  const output = textOf(message.content) || asText(message.content ?? '');
  const data = parseJson(output);
  const text = typeof data === 'string' ? data : output;
  const failed = saysFailed(message) || saysFailed(data) || ERROR.test(text);
  const succeeded = SUCCESS_KEYS.some((key) => child(data, key) === true);
  const unmarked = !failed && !succeeded && leaves(data ?? text).some(([, value]) => value !== '');
  call.result = { ok: !failed, output, ...(unmarked && { unmarked }) };
  return true;
}

function saysFailed(value: Json | undefined): boolean {
  return (
    ['is_error', 'isError', 'error'].some((key) => child(value, key)) ||
    SUCCESS_KEYS.some((key) => child(value, key) === false) ||
    child(value, 'status') === 'error'
  );
}

/** The messages of a log, a batch line or a request with its response, the final reply included. */
function messagesIn(log: Json): readonly Json[] | undefined {
  if (isList(log)) return log;
  const asked = firstOf(firstOf(log, 'body', 'request') ?? log, 'messages', 'input', 'data');
  if (!isList(asked)) return undefined;
  const response = child(log, 'response') ?? log;
  const body = child(response, 'body') ?? response;
  if (typeof body === 'string') return [...asked, { role: 'assistant', content: body }];
  const reply =
    valueAt(body, ['choices', 0, 'message']) ??
    child(body, 'output') ??
    (child(body, 'role') ? body : []);
  return [...asked, ...asList(reply)];
}

/** Exporters spell a message in many ways. This turns each into Chat Completions. */
function asChatMessages(message: Json, index: number): Placed[] {
  const type = asText(child(message, 'type') ?? '');
  if (!isObject(message)) return [[index, {}]];
  if (type === 'reasoning') return [];
  if (type === 'function_call')
    return [[index, { role: 'assistant', tool_calls: [callOf(message)] }]];
  if (type === 'function_call_output') return [[index, resultOf(message)]];

  const parts = isList(message.content) ? message.content : [];
  const partsOf = (pattern: RegExp) =>
    parts.filter((part) => pattern.test(asText(child(part, 'type') ?? '')));
  const results = partsOf(/^tool[-_]result$/).map((part): Placed => [index, resultOf(part)]);
  if (results.length === parts.length && results.length > 0) return results;

  const listed =
    typeof message.tool_calls === 'string' ? parseJson(message.tool_calls) : message.tool_calls;
  const calls = [...(listed ? asList(listed) : []), ...partsOf(/^tool[-_](use|call)$/)];
  if (calls.length === 0 && message.function_call) calls.push(message.function_call);
  const content =
    message.content ||
    (firstOf(message, 'refusal') ?? valueAt(message, ['audio', 'transcript']) ?? '');
  const role = typeof message.role === 'string' ? message.role.trim().toLowerCase() : '';
  return [...results, [index, { ...message, role, content, tool_calls: calls.map(callOf) }]];
}

function callOf(call: Json): JsonObject {
  const inner = child(call, 'function') ?? call;
  return {
    id: firstOf(call, 'call_id', 'toolCallId', 'id') ?? '',
    function: {
      name: firstOf(inner, 'name', 'toolName') ?? '',
      arguments: firstOf(inner, 'arguments', 'args', 'input') ?? '',
    },
  };
}

function resultOf(part: Json): JsonObject {
  return {
    role: 'tool',
    tool_call_id: firstOf(part, 'call_id', 'tool_use_id', 'toolCallId') ?? '',
    content: firstOf(part, 'output', 'result', 'content') ?? '',
    is_error: firstOf(part, 'is_error', 'isError') ?? false,
  };
}

/** The value under the first of the keys that has one. */
function firstOf(value: Json | undefined, ...keys: string[]): Json | undefined {
  return keys.map((key) => child(value, key)).find((one) => one !== undefined && one !== null);
}

function asList(value: Json): readonly Json[] {
  return isList(value) ? value : [value];
}
