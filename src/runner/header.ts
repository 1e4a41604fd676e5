import { randomBytes } from 'node:crypto';
import { FORMAT_VERSION, type RunHeader } from '../events/events';

/** Ids sort by time. Their tail keeps two processes apart, so it cannot come from the seed. */
export function newHeader(
  about: Omit<RunHeader, 'type' | 'version' | 'id' | 'startedAt'>,
): RunHeader {
  const startedAt = new Date().toISOString();
  const time = startedAt.replace(/[-:.Z]/g, '').replace('T', '-');
  return {
    type: 'run',
    version: FORMAT_VERSION,
    id: `${time}-${randomBytes(2).toString('hex')}`,
    startedAt,
    ...about,
  };
}
