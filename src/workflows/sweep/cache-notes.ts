import { fingerprint } from '../../base/data/fingerprint';
import type { Condition } from '../../events/condition';
import { CACHE_VERSION } from '../../models/cached';
import { type SweepHeader, workKeys } from './matrix';

/** The keys by which the cache notes that it holds a whole episode. Only estimates rely on them. */
export function cacheNotes(header: SweepHeader): (condition: Condition) => string {
  const keyOf = workKeys(header);
  const setting = fingerprint(CACHE_VERSION, header.sweep.clock, header.models.agent);
  return (condition) => fingerprint(setting, keyOf(condition));
}
