import {
  asText,
  child,
  type Json,
  type JsonObject,
  leaves,
  parseJson,
  valueAt,
} from '../../base/data/json';
import { callsIn } from '../../models/calls';
import { textOf, withoutReasoning } from '../../models/reasoning';
import type { LoggedCall } from '../../runner/recorded-calls';
import type { Recording } from '../recording';
import { asChatMessages, messagesIn } from './log-shapes';

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'function'];

export function isMessage(value: Json | undefined): boolean {
  return typeof child(value, 'role') === 'string' && !messagesIn(value ?? null);
}

/** One conversation, or else what is wrong with it. */
export function readLog(log: Json, fallbackId: string): Recording | string {
  const all = messagesIn(log)?.flatMap(asChatMessages) ?? [];
  if (all.length === 0) return 'It is not a list of messages, and has no "messages".';
  const [at, stranger] = all.find(([, { role }]) => !ROLES.includes(String(role))) ?? [];
  if (stranger)
    return `Message ${at} has the role "${stranger.role ?? ''}", not system, user, assistant or tool.`;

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
  const succeeded = ['success', 'ok'].some((key) => child(data, key) === true);
  const unmarked = !failed && !succeeded && leaves(data ?? text).some(([, value]) => value !== '');
  call.result = { ok: !failed, output, ...(unmarked && { unmarked }) };
  return true;
}

/** The openings that programs give their errors. Other prose is for a reader. */
const ERROR =
  /^\s*(?:\w*(?:error|exception)\s*(?:[:(\d]|$)|error \w+ing\b|an error occurred|failed(?: to\b|\W*$|:)|traceback \()/i;

function saysFailed(value: Json | undefined): boolean {
  const flagged = ['is_error', 'isError', 'error'].some((key) => child(value, key));
  return (
    flagged ||
    child(value, 'success') === false ||
    child(value, 'ok') === false ||
    child(value, 'status') === 'error'
  );
}
