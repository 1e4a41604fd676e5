import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** A folder with tau2-bench's `data/`, and with `traces/` and `episodes/` recorded from it. */
export const TAU2 = resolve(process.env.TAU2_DIR ?? '../shared/tau2');
export const DATA = join(TAU2, 'data');

export function readLines(file) {
  return readFileSync(join(TAU2, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function readJson(file) {
  return JSON.parse(readFileSync(join(TAU2, file), 'utf8'));
}
