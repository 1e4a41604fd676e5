// The JSON values of a file: its one document, or one on each line.
import type { Json } from '../../base/data/json';
import { MEGABYTE, tooLargeForHeap } from '../../base/data/memory';
import { MAX_MEGABYTES, readJsonFile, textOfFile } from '../../base/input-file';
import { decode } from '../../base/text/decode';
import { readJson } from '../../base/text/json-text';
import { SetupError } from '../../base/text/setup-error';
import type { Source } from './sources';

/** `text` is what stood in the place of a value that could not be read. */
export type Value =
  { place: string; value: Json; isWhole?: true } | { problem: string; text?: string };

const MAX_BYTES = MAX_MEGABYTES.data * MEGABYTE;
/** One value ends and another begins at the margin, with no comma: no single document has that. */
const SERIES = /[}\]][ \t]*[\r\n]+(?:\xef\xbb\xbf)?[[{]/;

/** Throws a `SetupError` if the file as a whole cannot be read. */
export function* valuesOf(source: Source): Generator<Value> {
  const { name, size } = source;
  if (isSeries(source)) return yield* seriesOf(name, linesOf(source.chunks()));
  if (size > MAX_BYTES)
    throw new SetupError(
      `${name} is larger than ${MAX_MEGABYTES.data} MB, the limit for one JSON document. JSON Lines may be of any size.`,
    );
  const text = textOfFile(name, Buffer.concat([...source.chunks()]));
  if (!text.trim()) throw new SetupError(`${name} is empty.`);
  const whole = readJson(text);
  if ('problem' in whole && hasWholeLine(text))
    return yield* seriesOf(name, linesOf([Buffer.from(text)]));
  yield {
    place: name,
    value: 'value' in whole ? whole.value : readJsonFile(name, text),
    isWhole: true,
  };
}

function isSeries(source: Source): boolean {
  let end = '';
  for (const chunk of source.chunks()) {
    const text = end + chunk.toString('latin1');
    if (text.startsWith('\xff\xfe') || text.startsWith('\xfe\xff')) return false;
    if (SERIES.test(text)) return true;
    end = text.slice(-16);
  }
  return false;
}

/** For UTF-16, and for lines whose neighbours are all broken or indented. */
function hasWholeLine(text: string): boolean {
  const lines = text.trim().split('\n', 3);
  return (
    SERIES.test(text) ||
    (lines.length > 1 &&
      lines[0]?.trim() !== '[' &&
      lines.some((line) => /^[[{]/.test(line) && 'value' in readJson(line)))
  );
}

/** Each line's bytes, or undefined for one that is too long to hold. */
function* linesOf(chunks: Iterable<Buffer>): Generator<Buffer | undefined> {
  let parts: Buffer[] = [];
  let length = 0;
  const whole = () =>
    length > MAX_BYTES ? undefined : parts.length === 1 ? parts[0] : Buffer.concat(parts);
  for (const chunk of chunks)
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(10, from) + 1 || chunk.length;
      length += end - from;
      if (length > MAX_BYTES) parts = [];
      else parts.push(chunk.subarray(from, end));
      from = end;
      if (chunk[end - 1] !== 10) continue;
      yield whole();
      parts = [];
      length = 0;
    }
  if (length > 0) yield whole();
}

/** A value stands on a line, or from a `{` alone at the margin to such a `}`, as console exporters and jq print them. */
function* seriesOf(name: string, lines: Iterable<Buffer | undefined>): Generator<Value> {
  let number = 0;
  let open: { place: string; lines: string[]; length: number; last: string } | undefined;
  for (const bytes of lines) {
    const read = textOf(bytes);
    if ('problem' in read) {
      yield {
        problem: `${name}:${++number}: ${read.problem}`,
        text: bytes?.toString('utf8', 0, MEGABYTE),
      };
      continue;
    }
    for (const line of read.text.split('\n').slice(0, read.text.endsWith('\n') ? -1 : undefined)) {
      const place = `${name}:${++number}`;
      const bare = line.trimEnd();
      if (open && (/^[[{]/.test(line) || open.length > MAX_BYTES)) {
        yield parsed(open.place, open.lines.join('\n'));
        open = undefined;
      }
      if (bare === '{' || bare === '[')
        open = { place, lines: [], length: 0, last: bare === '{' ? '}' : ']' };
      if (!open) {
        if (bare) yield parsed(place, line);
        continue;
      }
      open.lines.push(line);
      open.length += line.length;
      if (bare !== open.last) continue;
      yield parsed(open.place, open.lines.join('\n'));
      open = undefined;
    }
  }
  if (open) yield parsed(open.place, open.lines.join('\n'));
}

function textOf(bytes: Buffer | undefined): { text: string } | { problem: string } {
  if (!bytes)
    return { problem: `This line is longer than ${MAX_MEGABYTES.data} MB, which is the limit.` };
  const tooLarge = bytes.length > MEGABYTE / 4 && tooLargeForHeap(bytes, 'log');
  return tooLarge ? { problem: `This line cannot be read: ${tooLarge}.` } : decode(bytes);
}

function parsed(place: string, text: string): Value {
  const read = readJson(text);
  return 'value' in read
    ? { place, value: read.value }
    : { problem: `${place}: ${read.problem}`, text };
}
