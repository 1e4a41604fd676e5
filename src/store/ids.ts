import { randomBytes } from 'node:crypto';

export function isId(name: string): boolean {
  return /^\d{8}-\d{9}-[\da-f]{4}$/.test(name);
}

/** Ids sort by time. Their tail keeps two processes apart, so it cannot come from the seed. */
export function newId(now = new Date()): string {
  const time = now
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}
