import type { RunHeader } from '../../src/events/events';
import type { Condition } from '../../src/events/matrix';
import { missingFrom } from '../../src/metrics/breakdown';
import { isStale } from '../../src/metrics/stale';
import type { Digest } from '../../src/metrics/summary';
import { isUnfinished, leftToPlay } from '../../src/metrics/unfinished';
import type { Choices } from './choices';
import type { State } from './state';
import type { Status } from './status';

export interface Row {
  id: string;
  condition: Condition & { backend?: string };
  status: Status;
  stale: boolean;
  digest?: Digest;
}

/** The run's episodes, or those behind a figure, and the one that is shown. */
export function rowsOf(state: State, { focus, selected }: Choices): { rows: Row[]; shown?: Row } {
  const { run, digests, live, watched, fingerprints } = state;
  const all = new Map<string, Row>();
  // Episodes that were watched as they ran keep the order in which they started.
  for (const { id, started } of watched ? run.episodes.values() : [])
    all.set(id, {
      id,
      condition: { ...started, backend: started.voice?.backend },
      status: live ? 'running' : 'stopped',
      stale: fingerprints !== undefined && isStale(started, fingerprints),
    });
  for (const digest of digests) {
    const unfinished = isUnfinished(digest);
    // A resumed run plays it anew.
    if (unfinished && live && all.has(digest.id)) continue;
    all.set(digest.id, {
      id: digest.id,
      condition: digest,
      status: unfinished ? (live ? 'waiting' : 'stopped') : digest.verdict,
      stale: !unfinished && fingerprints !== undefined && isStale(digest, fingerprints),
      digest,
    });
  }
  const rows = focus ? focus.episodes.flatMap((id) => all.get(id) ?? []) : [...all.values()];
  const first = (wanted: Status) => rows.find(({ status }) => status === wanted);
  // The episodes behind a figure come worst first already.
  const telling = focus ? undefined : (first('running') ?? first('failed') ?? first('ungraded'));
  return { rows, shown: rows.find(({ id }) => id === selected) ?? telling ?? rows[0] };
}

/** How many of the planned episodes have no result yet. */
export function unfinishedIn({ run, digests }: State): number {
  return missingFrom(digests, run.header.episodes);
}

export function canResume({ live, run, digests }: State): boolean {
  return !live && leftToPlay(run.header, digests).length > 0;
}

/** Such a run has a heading and an overview of its own. */
export function isSeveral({ episodes, sweep }: RunHeader): boolean {
  return episodes > 1 || sweep !== undefined;
}
