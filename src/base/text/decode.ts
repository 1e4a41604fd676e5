import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** In UTF-16, each ASCII character has one beside it, the first line's end too. */
const EARLY_NUL = /^[^\n]*\n?\0/;
const UNMARKED =
  'This file has NUL characters, as UTF-16 without a byte-order mark does. Save the file as UTF-8.';

/** Reads UTF-8, or UTF-16 with a byte-order mark. */
export function decode(bytes: Uint8Array): { text: string } | { problem: string; line: number } {
  const written = legacyHookDecode(bytes);
  const text = normalise(written);
  if (text.includes('\0') && EARLY_NUL.test(text)) return { problem: UNMARKED, line: 1 };
  // Bytes that are no text come out as U+FFFD, which a sound file may hold too.
  const replaced = text.indexOf('\uFFFD');
  if (replaced < 0 || isUtf8(bytes) || isUtf16Of(written, bytes)) return { text };
  const encoding = getBOMEncoding(bytes)?.toUpperCase() ?? 'UTF-8';
  return {
    problem: `This line is not valid ${encoding}. Save the file as UTF-8.`,
    line: text.slice(0, replaced).split('\n').length,
  };
}

/** Lines and columns are the same before and after, so locations hold for the file as saved. */
export function normalise(text: string): string {
  const bare = text.replace(/^\uFEFF/, '');
  return bare.includes('\r') ? bare.replace(/\r\n?/g, '\n') : bare;
}

function isUtf16Of(text: string, bytes: Uint8Array): boolean {
  const saved = Buffer.from(`\uFEFF${text}`, 'utf16le');
  return saved.equals(bytes) || saved.swap16().equals(bytes);
}
