import { FORMAT_VERSION, type RunHeader } from '../events/events';
import { newId } from '../store/ids';

export type About = Omit<RunHeader, 'type' | 'version' | 'id' | 'startedAt'>;

export function newHeader(about: About): RunHeader {
  const now = new Date();
  return {
    type: 'run',
    version: FORMAT_VERSION,
    id: newId(now),
    startedAt: now.toISOString(),
    ...about,
  };
}
