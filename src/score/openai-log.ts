import { asText, child, isList, type Json, parseJson, valueAt } from '../data/json';
import { readCall, textOf } from '../models/chat-wire';
import type { LoggedCall, LoggedMessage, Recording } from './recording';

export function isMessage(value: Json | undefined): boolean {
  return typeof child(value, 'role') === 'string';
}

/** One conversation: a list of messages, or an object with `messages`. Else says what is wrong. */
export function readLog(log: Json, fallbackId: string): Recording | string {
  const all = child(log, 'messages') ?? log;
  if (!isList(all) || all.length === 0)
    return 'It is not a list of messages, and has no "messages".';
  const stranger = all.findIndex(
    (message) => !ROLES.includes(asText(child(message, 'role') ?? '')),
  );
  if (stranger >= 0) return `Message ${stranger} has no "role" of system, user, assistant or tool.`;

  const field = (...names: string[]) => {
    const value = names
      .map((name) => child(log, name) ?? valueAt(log, ['metadata', name]))
      .find((one) => typeof one === 'string' || typeof one === 'number');
    return value === undefined ? undefined : String(value);
  };
  const system: string[] = [];
  const messages: LoggedMessage[] = [];
  const awaited: LoggedCall[] = [];
  for (const [index, message] of all.entries()) {
    const role = child(message, 'role');
    const content = child(message, 'content');
    if (role === 'system' || role === 'developer') system.push(textOf(content));
    else if (role === 'tool' || role === 'function') answer(awaited, message);
    else {
      const calls = role === 'assistant' ? callsOf(message) : [];
      messages.push({
        index,
        by: role === 'assistant' ? 'agent' : 'user',
        text: textOf(content),
        calls,
      });
      // Some logs use the same ids in every turn, and the newest call is then the one meant.
      awaited.unshift(...calls);
    }
  }
  return {
    id: field('id', 'conversation_id') ?? fallbackId,
    task: field('task', 'task_id') ?? null,
    trial: Number(field('trial')) || 0,
    system: system.join('\n\n') || undefined,
    messages,
  };
}

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'function'];

function callsOf(message: Json): LoggedCall[] {
  const listed = child(message, 'tool_calls');
  const single = child(message, 'function_call');
  const calls = isList(listed) ? listed : single ? [{ function: single }] : [];
  // Some exporters put the name and arguments on the call itself.
  return calls.map((call) => ({
    ...readCall(child(call, 'function') ? call : { id: child(call, 'id') ?? '', function: call }),
    by: 'agent',
  }));
}

function answer(awaited: LoggedCall[], message: Json): void {
  const id = child(message, 'tool_call_id') ?? child(message, 'id');
  const [call] = awaited.splice(
    Math.max(
      0,
      awaited.findIndex((one) => one.id === id),
    ),
    1,
  );
  const content = child(message, 'content') ?? '';
  const output = textOf(content) || asText(content);
  // The format has no mark for a failed call, so this goes by the usual ways of writing one.
  const failed =
    child(message, 'is_error') ||
    child(message, 'error') ||
    /^\s*error\b/i.test(output) ||
    child(parseJson(output), 'error');
  if (call) call.result = { ok: !failed, output };
}
