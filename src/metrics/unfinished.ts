import { FORMAT_VERSION, type RunHeader } from '../events/events';
import { isOfTasks } from '../events/run';
import type { Digest } from './summary';

/** It has no result, as its run was stopped in it or before it. What the agent had done wrong by then still fails it. */
export function isUnfinished({ cutOff, verdict, overruled }: Digest): boolean {
  return cutOff === 'stop' && verdict === 'ungraded' && !overruled;
}

/** The episodes that resuming a run would play to their end. A run of an older format has no plan to go by. */
export function leftToPlay(header: RunHeader, digests: readonly Digest[]): Digest[] {
  const isPlanned = header.sweep ?? (header.plan && header.version === FORMAT_VERSION);
  if (!isPlanned || !isOfTasks(header)) return [];
  return digests.filter(({ cutOff, overruled }) => cutOff && !overruled);
}
