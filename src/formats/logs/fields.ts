// Values as exporters write them: under one of several keys, and often as text.
import { child, isList, isObject, type Json } from '../../base/data/json';
import { readStrictJson } from '../../base/text/json-text';
import { pythonAsJson } from './python';

/** The value under the first of the keys that has one. */
export function firstOf(value: Json | undefined, ...keys: string[]): Json | undefined {
  if (!isObject(value)) return undefined;
  for (const key of keys) {
    const found = value[key];
    if (found !== undefined && found !== null) return found;
  }
  return undefined;
}

/** The first of the keys that holds a text or a number, as text. */
export function nameIn(value: Json | undefined, ...keys: string[]): string | undefined {
  if (!isObject(value)) return undefined;
  for (const key of keys) {
    const found = value[key];
    if (typeof found === 'number' || (typeof found === 'string' && found)) return String(found);
  }
  return undefined;
}

export function listAt(value: Json | undefined, ...keys: string[]): readonly Json[] {
  const found = firstOf(value, ...keys);
  return isList(found) ? found : [];
}

export function isEmpty(value: Json | undefined): boolean {
  return typeof value === 'object' && value ? Object.values(value).every(isEmpty) : !value;
}

/** What a text stands for, if it is JSON, JSON twice over, or data as Python prints it. */
export function decoded(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string' || !/^\s*[[{"]/.test(value)) return value;
  const data = readStrictJson(value) ?? readStrictJson(pythonAsJson(value) ?? '');
  return data === undefined ? value : decoded(data);
}

/** Whether a text that `decoded` left as it was began as data. */
export function isBrokenData(value: Json | undefined): boolean {
  return typeof value === 'string' && /^\s*"?(?:\[\s*)*\{\s*\\*["']/.test(value);
}

/** What tracing tools put in place of content that they were told not to keep. */
export function isRedacted(value: Json | undefined): boolean {
  return (
    typeof value === 'string' &&
    /^(?:__REDACTED__|<(?:elided|redacted|omitted)>|\[redacted\]|redacted-by-litellm|<truncated due to size exceeding limit>)$/i.test(
      value,
    )
  );
}

/** The id under which an application files a conversation's messages or requests. */
export function conversationIn(value: Json | undefined): string | undefined {
  const keys = [
    'conversation_id',
    'conversationId',
    'thread_id',
    'threadId',
    'session_id',
    'sessionId',
  ];
  return nameIn(value, ...keys) ?? nameIn(child(value, 'metadata'), ...keys);
}
