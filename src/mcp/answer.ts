import type { CallToolResult } from '@modelcontextprotocol/client';
import { asText, type Json, parseJson } from '../data/json';
import type { Answer } from '../world/domain';

/** A tool's result as a model is to read it. */
export function answerOf({ content, structuredContent, isError }: CallToolResult): Answer {
  const structured = structuredContent as Json | undefined;
  const text = content.map(textOf).join('\n');
  if (isError) return { ok: false, error: text || asText(structured ?? 'The tool failed.') };
  if (structured !== undefined) return { ok: true, result: structured };
  return { ok: true, result: text ? (dataIn(text) ?? text) : { ok: true } };
}

/** Models get tool results as text, so anything else is only named. */
function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
  if (part.type !== 'resource') return `[${part.type}: ${part.mimeType}]`;
  return 'text' in part.resource ? part.resource.text : `[file: ${part.resource.uri}]`;
}

/** Most servers send JSON as text. It stays text if parsing would drop the digits of a long number. */
function dataIn(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) && !/[:,[]\s*-?\d{16}/.test(text) ? parseJson(text) : undefined;
}
