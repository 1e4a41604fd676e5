import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Json } from './data/json';
import { type Format, MEGABYTE, tooLargeForHeap } from './data/memory';
import { decode } from './text/decode';
import { locatorFor } from './text/finding';
import { readJson } from './text/json-text';
import { SetupError } from './text/setup-error';
import { messageOf } from './text/wording';

export const MAX_MEGABYTES = { prose: 2, data: 256 };

export const BACKSLASH =
  'Between double quotes a backslash starts an escape. Use single quotes, or / in a path';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  // Windows has its own codes for these.
  EPERM: 'permission is denied',
  EBUSY: 'another program has locked it',
};

/** Reads a file that the user has named. What goes wrong is a `SetupError` with its place. */
export function readTextFile(
  path: string,
  kind: keyof typeof MAX_MEGABYTES = 'prose',
  format: Format = 'log',
): string {
  const limit = MAX_MEGABYTES[kind];
  let bytes: Buffer | undefined;
  try {
    bytes = readUpTo(path, limit * MEGABYTE);
  } catch (thrown) {
    throw new SetupError(cannotRead(path, thrown));
  }
  if (!bytes)
    throw new SetupError(`${path} is larger than ${limit} MB, the limit for a file of ${kind}.`);
  return textOfFile(path, bytes, format);
}

export function textOfFile(path: string, bytes: Buffer, format: Format = 'log'): string {
  const tooLarge = tooLargeForHeap(bytes, format);
  if (tooLarge) throw new SetupError(`Cannot read ${path}: ${tooLarge}.`);
  const decoded = decode(bytes);
  if ('text' in decoded) return decoded.text;
  throw new SetupError(`${path}:${decoded.line}: ${decoded.problem}`);
}

export function readJsonFile(path: string, text = readTextFile(path, 'data')): Json {
  const parsed = readJson(text);
  if ('value' in parsed) return parsed.value;
  const { line, column } = locatorFor(path, text)(parsed.start, parsed.end);
  throw new SetupError(`${path}:${line}:${column}: ${parsed.problem}`);
}

export function cannotRead(file: string, thrown: unknown): string {
  const cause = CAUSES[(thrown as NodeJS.ErrnoException).code ?? ''] ?? messageOf(thrown);
  // YAML makes a line break of the `\n` in "prompts\new.md".
  if (/\p{Cc}/u.test(file)) return `Cannot read ${JSON.stringify(file)}: ${cause}. ${BACKSLASH}.`;
  return `Cannot read ${file}: ${cause}.`;
}

/** Undefined if there is more. A pipe tells no size, so what is read is counted too. */
function readUpTo(path: string, limit: number): Buffer | undefined {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    if (size > limit) return undefined;
    let bytes = Buffer.allocUnsafe(size + 1);
    for (let length = 0; length <= limit; ) {
      if (length === bytes.length) bytes = Buffer.concat([bytes], Math.min(2 * length, limit + 1));
      const read = readSync(descriptor, bytes, length, bytes.length - length, null);
      if (read === 0) return bytes.subarray(0, length);
      length += read;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}
