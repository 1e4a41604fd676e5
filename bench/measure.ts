import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Figure {
  work: string;
  value: number;
  unit: string;
  /** The most that the value may be. A baseline has no goal. */
  goal?: number;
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

/** A folder that is gone when the process ends. */
export function scratch(copyOf?: string): string {
  const dir = mkdtempSync(join(tmpdir(), 'rehearse-bench-'));
  process.once('exit', () => rmSync(dir, { recursive: true, force: true }));
  if (copyOf) cpSync(copyOf, dir, { recursive: true });
  return dir;
}
