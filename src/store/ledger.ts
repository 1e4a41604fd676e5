import { idOf } from '../events/condition';
import type { Overruling, RunEvent, RunHeader } from '../events/events';
import { conditionsIn } from '../events/matrix';
import { absorb, type Episode, emptyRun, type Run } from '../events/run';
import { notStarted, type Summary, summaryOf } from '../metrics/summary';
import { addUp, type SpendingByRole } from '../metrics/usage';
import { misfitAfter } from './shapes/events';

/** A run without its conversations. */
export interface RunSummary {
  header: RunHeader;
  episodes: Summary[];
}

export type StoredOverruling = Overruling & { episode: string };

/** An episode's summary, and the bytes of the run's file between which its events lie. */
export interface Entry {
  summary?: Summary;
  /** What its earlier tries cost, if a sweep was resumed. */
  spent?: SpendingByRole;
  from: number;
  to: number;
  /** Its last one, which may lie anywhere after those bytes. */
  overruling?: StoredOverruling;
}

/** Follows a run's events, and keeps those of an episode only until it ends. */
export class Ledger {
  readonly #open: Run;

  constructor(
    header: RunHeader,
    readonly entries = new Map<string, Entry>(),
  ) {
    this.#open = emptyRun(header);
  }

  get header(): RunHeader {
    return this.#open.header;
  }

  get isSettled(): boolean {
    return this.#open.episodes.size === 0;
  }

  /** Why the event cannot be added, if it speaks of calls that its episode does not have. */
  misfitOf(event: RunEvent): string | undefined {
    const episode = 'episode' in event ? this.#open.episodes.get(event.episode) : undefined;
    return episode && misfitAfter(episode.events, event);
  }

  /** Gives an episode's summary when the event is its last. */
  add(event: RunEvent, from: number, to: number): Summary | undefined {
    if (!('episode' in event)) return undefined;
    absorb(this.#open, event);
    if (event.type === 'started') {
      const earlier = this.entries.get(event.episode);
      this.entries.set(event.episode, {
        from,
        to,
        spent: earlier?.summary?.digest.spending ?? earlier?.spent,
      });
    }
    const entry = this.entries.get(event.episode);
    const episode = this.#open.episodes.get(event.episode);
    if (!entry || !episode) return undefined;
    entry.to = to;
    if (event.type !== 'checked') return undefined;
    return this.#settle(entry, episode);
  }

  /** Sums up again an episode that has ended, from its `events`. */
  overrule(events: readonly RunEvent[], overruling: StoredOverruling): void {
    const entry = this.entries.get(overruling.episode);
    if (!entry?.summary) return;
    entry.overruling = overruling;
    for (const event of [...events, overruling]) absorb(this.#open, event);
    const episode = this.#open.episodes.get(overruling.episode);
    if (episode) this.#settle(entry, episode);
  }

  #settle(entry: Entry, episode: Episode): Summary {
    this.#open.episodes.delete(episode.id);
    entry.summary = summaryOf(episode, this.header);
    const { digest } = entry.summary;
    if (entry.spent) digest.spending = addUp([entry.spent, digest.spending]);
    return entry.summary;
  }

  /** An episode that has not ended is among these as ungraded, and so is one that a sweep has not reached. */
  summary(): RunSummary {
    const { header } = this;
    const known = (id: string) => {
      const unfinished = this.#open.episodes.get(id);
      return unfinished ? summaryOf(unfinished, header) : this.entries.get(id)?.summary;
    };
    const episodes = header.sweep
      ? conditionsIn(header.sweep).map(
          (condition) => known(idOf(condition)) ?? notStarted(condition),
        )
      : [...this.entries.keys()].flatMap((id) => known(id) ?? []);
    return { header, episodes };
  }
}
