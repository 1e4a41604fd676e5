import { getHeapStatistics } from 'node:v8';

export const MEGABYTE = 2 ** 20;

/**
 * The most heap that loading takes, in bytes: for each byte of a file, and more for each character
 * that may start a value or an error. They were measured on the worst shapes that were found.
 */
const COSTS = {
  text: { byte: 100, marks: { '\n': 200, '{': 2000 } },
  yaml: { byte: 50, marks: { '\n,:-?[{#&*!"\'\\': 1000 } },
  json: { byte: 12, marks: { '\n,:[{\\': 80 } },
  toml: { byte: 40, marks: { '\n,=.[{': 200 } },
  csv: { byte: 12, marks: { '\n': 600, ',;\t|': 150 } },
  /** JSON that a command reads once, where a suite keeps and copies its own. */
  log: { byte: 2, marks: { '[{': 80, ',': 24 } },
};

export type Format = keyof typeof COSTS;

/** The young generation, which counts towards the limit, and the program itself. */
const RESERVED = 80 * MEGABYTE;

/** Why a file must not be parsed, if it must not. A process that runs out of heap cannot say so. */
export function tooLargeForHeap(bytes: Uint8Array, format: Format): string | undefined {
  const { byte, marks } = COSTS[format];
  const costs = new Uint16Array(256).fill(byte);
  for (const [characters, cost] of Object.entries(marks))
    for (const code of Buffer.from(characters)) costs[code] = byte + cost;
  let needed = 0;
  for (let at = 0; at < bytes.length; at++) needed += costs[bytes[at] ?? 0] ?? 0;
  const room = Math.max(getHeapStatistics().heap_size_limit - RESERVED, 8 * MEGABYTE);
  if (needed <= room) return undefined;
  const megabytes = (size: number) => `${(size / MEGABYTE).toFixed(2)} MB`;
  const advice = ['json', 'log', 'text'].includes(format)
    ? 'Make it smaller'
    : 'Keep large data in a JSON file, which takes far less, or make this one smaller';
  return `it has ${megabytes(bytes.length)}, and the limit for such a file in this process's memory is ${megabytes((bytes.length * room) / needed)}. ${advice}, or raise --max-old-space-size in NODE_OPTIONS`;
}
