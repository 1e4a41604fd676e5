import { getHeapStatistics } from 'node:v8';
import { MEGABYTE } from './sizes';

/**
 * The most heap that reading takes, in bytes: for each byte of a file, and for each mark that may
 * start a value. They were measured on the worst shapes that were found.
 */
const COSTS = {
  text: { byte: 100, mark: 200, marks: '\n{' },
  yaml: { byte: 40, mark: 1000, marks: '\n,:-?[{#&*!"\'\\' },
  json: { byte: 6, mark: 80, marks: '\n,:[{' },
  toml: { byte: 40, mark: 200, marks: '\n,=.[{' },
  csv: { byte: 8, mark: 150, marks: '\n,;\t|' },
};

export type Format = keyof typeof COSTS;

/** The young generation, which counts towards the limit, and the program itself. */
const RESERVED = 80 * MEGABYTE;

/** Why a file must not be parsed, if it must not. A process that runs out of heap cannot say so. */
export function tooLargeForHeap(bytes: Uint8Array, format: Format): string | undefined {
  const { byte, mark, marks } = COSTS[format];
  const costs = new Uint16Array(256).fill(byte);
  for (const code of Buffer.from(marks)) costs[code] = byte + mark;
  let needed = 0;
  for (let at = 0; at < bytes.length; at++) needed += costs[bytes[at] ?? 0] ?? 0;
  const room = Math.max(getHeapStatistics().heap_size_limit - RESERVED, 8 * MEGABYTE);
  if (needed <= room) return undefined;
  const megabytes = (size: number) => `${(size / MEGABYTE).toFixed(2)} MB`;
  const advice =
    format === 'json' || format === 'text'
      ? 'Make it smaller'
      : 'Keep large data in a JSON file, which takes far less, or make this one smaller';
  return `it has ${megabytes(bytes.length)}, and the limit for such a file in this process's memory is ${megabytes((bytes.length * room) / needed)}. ${advice}, or raise --max-old-space-size in NODE_OPTIONS`;
}
