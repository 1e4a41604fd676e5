import { type Json, MAX_DEPTH } from '../base/data/json';
import { MEGABYTE } from '../base/data/memory';
import type { Answer } from '../base/fetch';
import { ModelError } from './chat-model';

/** The longest replies that models can write are about half a megabyte. */
const MAX_REPLY_BYTES = 8 * MEGABYTE;
/** A stream wraps each token in a few hundred bytes. */
const MAX_STREAM_BYTES = 64 * MEGABYTE;

/** The same request would get as much again, so it is not retried. */
export function demandSize(bytes: number, max = MAX_REPLY_BYTES): void {
  if (bytes > max)
    throw new ModelError(`sent more than ${max / MEGABYTE} MB, which is the limit for one reply`);
}

export function demandShallow(value: Json): void {
  if (isTooDeep(value))
    throw new ModelError(`sent JSON nested more than ${MAX_DEPTH} deep, which is the limit`);
}

export function isTooDeep(value: Json | undefined, levels = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isTooDeep(item, levels - 1));
}

/** A whole body. Past the limit it is a `ModelError`, and the rest is never read. */
export async function readText(response: Answer): Promise<string> {
  let text = '';
  for await (const piece of piecesOf(response, MAX_REPLY_BYTES)) text += piece;
  return text;
}

/** Bytes are counted as they are unpacked, since a stated length may be absent or compressed. */
async function* piecesOf({ body }: Answer, max: number): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const piece of body ?? []) {
    bytes += piece.length;
    demandSize(bytes, max);
    yield decoder.decode(piece, { stream: true });
  }
}

/** The data of each server-sent event. The SDK's reader would hold an endless line, ever more slowly. */
export async function* eventsIn(response: Response): AsyncGenerator<string> {
  let data = '';
  for await (const line of linesIn(response)) {
    if (line.startsWith('data:')) data += `${line.slice('data:'.length)}\n`;
    demandSize(data.length);
    if (line) continue;
    const whole = data.trim();
    data = '';
    if (whole && whole !== '[DONE]') yield whole;
  }
}

async function* linesIn(response: Response): AsyncGenerator<string> {
  let unfinished = '';
  for await (const piece of piecesOf(response, MAX_STREAM_BYTES)) {
    const [first, ...others] = piece.replaceAll('\r', '').split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    demandSize(unfinished.length);
    yield* lines;
  }
  // Some servers leave out the blank line after their last event.
  yield* [unfinished, ''];
}
