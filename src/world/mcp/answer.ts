import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { asText, isList, isObject, type Json, leaves, parseJson } from '../../base/data/json';
import type { Answer } from '../domain';
import { ServerProblem } from './server';

/** A tool's result as a model is to read it. */
export function answerOf({ content, structuredContent, isError }: CallToolResult): Answer {
  const structured = structuredContent as Json | undefined;
  const text = content.map(textOf).join('\n');
  if (isError) return { ok: false, error: text || asText(structured ?? 'The tool failed.') };
  const data = dataIn(text);
  if (structured === undefined) return { ok: true, result: text ? (data ?? text) : { ok: true } };
  const returned = unwrapped(structured, text, content.length);
  if (!leaves(returned).some(([, value]) => isRounded(value)))
    return {
      ok: true,
      result: typeof returned === 'string' ? (dataIn(returned) ?? returned) : returned,
    };
  // The SDK has rounded a long integer, whose digits only the text still has.
  if (!/\d{16}/.test(text))
    throw new ServerProblem('gave an integer too long to keep, and no text that has its digits');
  return { ok: true, result: data ?? text };
}

/** Python's SDK wraps what is no map in `{result: …}`, and gives it bare as the content, a part for each entry of a list. */
function unwrapped(structured: Json, text: string, parts: number): Json {
  const result =
    isObject(structured) && Object.keys(structured).length === 1 ? structured.result : undefined;
  if (result === undefined || isDeepStrictEqual(parseJson(text), structured)) return structured;
  const isContent = isList(result)
    ? result.length === parts
    : result === text || isDeepStrictEqual(result, parseJson(text));
  return isContent ? result : structured;
}

function isRounded(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(Number(value)) < 1e21;
}

/** Models get tool results as text, so anything else is only named. */
function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
  if (part.type !== 'resource') return `[${part.type}: ${part.mimeType}]`;
  return 'text' in part.resource ? part.resource.text : `[file: ${part.resource.uri}]`;
}

/** Most servers send JSON as text. */
function dataIn(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
}
