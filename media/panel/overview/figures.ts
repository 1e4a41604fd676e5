import type { RunHeader } from '../../../src/events/events';
import type { Metrics } from '../../../src/metrics/figures';
import type { Digest } from '../../../src/metrics/summary';
import { episodesBehind } from '../../../src/metrics/totals';
import type { Focus } from '../choices';

/** What each part of the overview is given. Every figure opens the episodes behind it. */
export interface Figures {
  header: RunHeader;
  digests: readonly Digest[];
  metrics: Metrics;
  open(focus: Focus): void;
}

/** Failures first, since they are what a figure is opened for. */
export function focusOn(title: string, digests: readonly Digest[]): Focus {
  const rank = ({ verdict }: Digest) => ['failed', 'ungraded', 'passed'].indexOf(verdict);
  return { title, episodes: digests.toSorted((a, b) => rank(a) - rank(b)).map(({ id }) => id) };
}

/** The episodes that a metric counted, with its turns opened. */
export function focusBehind(title: string, digests: readonly Digest[], metric: string): Focus {
  return { metric, title, episodes: episodesBehind(digests, metric).map(({ id }) => id) };
}
