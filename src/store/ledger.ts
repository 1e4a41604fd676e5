import type { RunEvent, RunHeader } from '../events/events';
import { absorb, emptyRun, type Run } from '../events/run';
import { type Summary, summaryOf } from '../metrics/summary';

/** A run without its conversations. */
export interface RunSummary {
  header: RunHeader;
  episodes: Summary[];
}

/** An episode's summary, and the bytes of the run's file between which its events lie. */
export interface Entry {
  summary?: Summary;
  from: number;
  to: number;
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

  /** Gives an episode's summary when the event is its last. */
  add(event: RunEvent, from: number, to: number): Summary | undefined {
    if (!('episode' in event)) return undefined;
    absorb(this.#open, event);
    if (event.type === 'started') this.entries.set(event.episode, { from, to });
    const entry = this.entries.get(event.episode);
    const episode = this.#open.episodes.get(event.episode);
    if (!entry || !episode) return undefined;
    entry.to = to;
    if (event.type !== 'checked') return undefined;
    this.#open.episodes.delete(event.episode);
    entry.summary = summaryOf(episode, this.header);
    return entry.summary;
  }

  /** An episode that has not ended is among these, as ungraded. */
  summary(): RunSummary {
    const episodes = [...this.entries].flatMap(([id, { summary }]) => {
      const unfinished = this.#open.episodes.get(id);
      return summary ?? (unfinished ? summaryOf(unfinished, this.header) : []);
    });
    return { header: this.header, episodes };
  }
}
