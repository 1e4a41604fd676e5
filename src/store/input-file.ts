import { readFileSync } from 'node:fs';
import type { Json } from '../data/json';
import { decode } from '../text/decode';
import { cannotRead } from '../text/file-errors';
import { readJson } from '../text/json-text';
import { locatorFor } from '../text/location';
import { SetupError } from '../text/setup-error';

/** Reads a file that the user has named. What goes wrong is a `SetupError` with its place. */
export function readTextFile(path: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (thrown) {
    throw new SetupError(cannotRead(path, thrown));
  }
  const decoded = decode(bytes);
  if ('text' in decoded) return decoded.text;
  throw new SetupError(`${path}:${decoded.line}: ${decoded.problem}`);
}

export function readJsonFile(path: string, text = readTextFile(path)): Json {
  const parsed = readJson(text);
  if ('value' in parsed) return parsed.value;
  const { line, column } = locatorFor(path, text)(parsed.start, parsed.end);
  throw new SetupError(`${path}:${line}:${column}: ${parsed.problem}`);
}
