import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export interface Figure {
  work: string;
  value: number;
  unit: string;
  /** The most that the value may be. A baseline has no goal. */
  goal?: number;
  /** The goal is the least that it may be. */
  atLeast?: true;
}

export async function medianMs(work: () => unknown, times = 11): Promise<number> {
  const taken: number[] = [];
  for (let round = 0; round < times; round++) {
    const start = performance.now();
    await work();
    taken.push(performance.now() - start);
  }
  return median(taken);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function node(...args: string[]): void {
  execFileSync(process.execPath, args, { stdio: 'ignore' });
}

/** Times a whole Node process, and leaves this one free to serve it. */
export async function timed(...args: string[]): Promise<{ ms: number; megabytes: number }> {
  const start = performance.now();
  const child = spawn(process.execPath, ['-r', './bench/peak-memory.cjs', ...args], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const [kilobytes, [code]] = await Promise.all([
    text(child.stdio[3] as Readable),
    once(child, 'exit'),
  ]);
  // A sweep exits 1 if an episode failed, which is still a whole sweep.
  if (code > 1) throw new Error(`${args.join(' ')} exited with ${code}.`);
  return { ms: performance.now() - start, megabytes: Number(kilobytes) / 1000 };
}

const scratches: string[] = [];
process.once('exit', () => {
  for (const dir of scratches) rmSync(dir, { recursive: true, force: true });
});

/** A folder that is gone when the process ends. */
export function scratch(copyOf?: string): string {
  const dir = mkdtempSync(join(tmpdir(), 'rehearse-bench-'));
  scratches.push(dir);
  if (copyOf) cpSync(copyOf, dir, { recursive: true });
  return dir;
}
