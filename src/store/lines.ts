import { isUtf8 } from 'node:buffer';
import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { type Json, MAX_DEPTH, parseJsonWithin } from '../base/data/json';
import { MEGABYTE } from '../base/data/memory';

export interface StoredLine {
  text: string;
  /** Its bytes in the file, with its line break. */
  from: number;
  to: number;
  /** Its bytes are not UTF-8, so `text` is not what was written. */
  garbled: boolean;
}

const NEWLINE = 0x0a;
export const MAX_LINE_BYTES = 256 * MEGABYTE;

/** A line wraps values that may each be as deep as a reader allows, one inside another. */
export function parseLine(text: string): Json | undefined {
  return parseJsonWithin(4 * MAX_DEPTH, text);
}

/**
 * The whole lines of a file from byte `start` up to `end`, a batch at a time. A last line with no
 * break counts only if it is whole JSON: otherwise its writer was killed, or is still at work.
 * A byte-order mark is dropped.
 */
export async function* linesOf(
  file: string,
  start = 0,
  end = Number.POSITIVE_INFINITY,
): AsyncGenerator<StoredLine[]> {
  let rest: Buffer[] = [];
  let from = start;
  if (end <= start) return;
  const stream = createReadStream(file, { start, end: end - 1, highWaterMark: MEGABYTE });
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    rest.push(chunk);
    if (!chunk.includes(NEWLINE)) {
      if (start + stream.bytesRead - from <= MAX_LINE_BYTES) continue;
      throw new Error(`a line is longer than ${MAX_LINE_BYTES / MEGABYTE} MB, which is the limit.`);
    }
    const bytes = rest.length > 1 ? Buffer.concat(rest) : chunk;
    const lines: StoredLine[] = [];
    let at = 0;
    for (let stop = bytes.indexOf(NEWLINE); stop >= 0; stop = bytes.indexOf(NEWLINE, at)) {
      const to = from + stop + 1 - at;
      lines.push(lineIn(bytes, at, stop, from, to));
      [at, from] = [stop + 1, to];
    }
    rest = [bytes.subarray(at)];
    yield lines;
  }
  const tail = Buffer.concat(rest);
  const last = lineIn(tail, 0, tail.length, from, from + tail.length);
  if (parseLine(last.text) !== undefined) yield [last];
}

export function textBetween(file: string, from: number, to: number): string {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(to - from);
    readSync(descriptor, bytes, 0, bytes.length, from);
    return bytes.toString();
  } finally {
    closeSync(descriptor);
  }
}

function lineIn(bytes: Buffer, start: number, end: number, from: number, to: number): StoredLine {
  const text = bytes.toString('utf8', start, end);
  const garbled = text.includes('\uFFFD') && !isUtf8(bytes.subarray(start, end));
  return { text: from === 0 ? text.replace(/^\uFEFF/, '') : text, from, to, garbled };
}
