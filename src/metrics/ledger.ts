import { misfitAfter } from '../events/damage';
import { type Amendment, isAmendment, type RunEvent, type RunHeader } from '../events/events';
import { type Condition, conditionsIn, idOf } from '../events/matrix';
import { absorb, type Episode, emptyRun, plannedCells, type Run } from '../events/run';
import { missingSummary, type Summary, summaryOf } from './summary';
import { sharingParts } from './summary-parts';
import { addUp, type SpendingByRole } from './usage';
import { conditionOf } from './verdict';

/** A run without its conversations. */
export interface RunSummary {
  header: RunHeader;
  /** Of a huge plan that is mostly unplayed, not all: count from `header.episodes`. */
  episodes: Summary[];
  /** The lines of its file that cannot be read, each with an episode that it loses. */
  damage?: { line: number; episode?: string }[];
}

export type StoredBudget = Extract<RunEvent, { type: 'budget' }>;

export type StoredAmendment = Amendment & { episode: string };

/** An episode's summary, and the bytes of the run's file between which its events lie. */
export interface Entry {
  summary?: Summary;
  /** What its earlier tries cost, if a sweep was resumed. */
  spent?: SpendingByRole;
  from: number;
  to: number;
  /** The last of each type, which may lie anywhere after those bytes. */
  amendments?: StoredAmendment[];
  /** Present if a damaged line was one of its own. */
  lost?: { line: number; condition: Condition };
}

/** Missing episodes past these are only counted, since a plan may have millions. */
const MAX_MISSING_LISTED = 20_000;

/** Of an episode that is known only from the header's count, or by its id. */
const UNKNOWN: Condition = {
  task: null,
  persona: 'unknown',
  modality: 'text',
  injection: 'none',
  trial: 0,
};

/** Follows a run's events, and keeps those of an episode only until it ends. */
export class Ledger {
  readonly #open: Run;
  /** Damaged lines that no episode is known to have lost. */
  readonly #strays = new Set<number>();
  #lastDamage: number | undefined;
  readonly #share = sharingParts();

  constructor(
    header: RunHeader,
    readonly entries = new Map<string, Entry>(),
    /** The options that a sweep was last given. */
    public budget?: StoredBudget,
  ) {
    this.#open = emptyRun(header);
  }

  get header(): RunHeader {
    return this.#open.header;
  }

  /** The entries tell all that it knows. */
  get isSettled(): boolean {
    return this.#open.episodes.size === 0 && this.#strays.size === 0;
  }

  /** Why the event cannot be added, if it speaks of calls that its episode does not have. */
  misfitOf(event: RunEvent): string | undefined {
    const episode = 'episode' in event ? this.#open.episodes.get(event.episode) : undefined;
    return episode && misfitAfter(episode.events, event);
  }

  /** Gives an episode's summary when the event is its last. */
  add(event: RunEvent, from: number, to: number): Summary | undefined {
    if (event.type === 'budget') this.budget = event;
    if (!('episode' in event)) return undefined;
    absorb(this.#open, event);
    if (event.type === 'started')
      this.entries.set(event.episode, { from, to, spent: this.#spentOn(event.episode) });
    const entry = this.entries.get(event.episode);
    const episode = this.#open.episodes.get(event.episode);
    // Its start was on the damaged line.
    if (!episode && this.#lastDamage && !entry?.lost && !isAmendment(event))
      this.#lose(event.episode, this.#lastDamage);
    if (!entry || !episode) return undefined;
    entry.to = to;
    return event.type === 'checked' ? this.#settle(entry, episode) : undefined;
  }

  /** The same as adding each of its events. */
  addWhole(episode: Episode, from: number, to: number): Summary {
    const entry = { from, to, spent: this.#spentOn(episode.id) };
    this.entries.set(episode.id, entry);
    return this.#settle(entry, episode);
  }

  /** Loses the episodes that a damaged line names. If it is not `certain` whose it was, also all that are under way. */
  damaged(line: number, named: readonly string[], certain: boolean): void {
    this.#lastDamage = line;
    this.#strays.add(line);
    for (const id of [...named, ...(certain ? [] : this.#open.episodes.keys())])
      this.#lose(id, line);
  }

  #lose(id: string, line: number): void {
    const { summary, lost } = this.entries.get(id) ?? {};
    const known = this.#open.episodes.get(id)?.started ?? summary?.digest ?? lost?.condition;
    this.#open.episodes.delete(id);
    this.#strays.delete(line);
    const condition = conditionOf(known ?? UNKNOWN);
    this.entries.set(id, { from: 0, to: 0, spent: this.#spentOn(id), lost: { line, condition } });
  }

  #spentOn(id: string): SpendingByRole | undefined {
    const entry = this.entries.get(id);
    return entry?.summary?.digest.spending ?? entry?.spent;
  }

  /** Sums up again an episode that has ended, from its `events`. */
  amend(events: readonly RunEvent[], amendment: StoredAmendment): void {
    const entry = this.entries.get(amendment.episode);
    if (!entry?.summary) return;
    const others = entry.amendments?.filter(({ type }) => type !== amendment.type) ?? [];
    entry.amendments = [...others, amendment];
    for (const event of [...events, amendment]) absorb(this.#open, event);
    const episode = this.#open.episodes.get(amendment.episode);
    if (episode) this.#settle(entry, episode);
  }

  #settle(entry: Entry, episode: Episode): Summary {
    this.#open.episodes.delete(episode.id);
    entry.summary = this.#share(summaryOf(episode, this.header));
    const { digest } = entry.summary;
    if (entry.spent) digest.spending = addUp([entry.spent, digest.spending]);
    return entry.summary;
  }

  /** Every episode that the header planned. One that is unfinished, unplayed or lost is ungraded. */
  summary(): RunSummary {
    const { header, entries } = this;
    const { sweep } = header;
    const kind = sweep ? 'sweep' : 'run';
    const unreached = {
      cause: `The ${kind} did not reach them`,
      detail: `The ${kind} has not reached this episode.`,
    };
    const episodes: Summary[] = [];
    let room = MAX_MISSING_LISTED;
    const list = (id: string, condition?: Condition) => {
      const summary = this.#summaryOf(id, condition);
      if (summary) episodes.push(summary);
      else if (room-- > 0) episodes.push(missingSummary(id, condition ?? UNKNOWN, unreached));
    };
    const cells = plannedCells(header);
    if (cells) for (const one of conditionsIn(cells, sweep?.shard)) list(idOf(one), one);
    else for (const id of entries.keys()) list(id);
    for (let at = episodes.length; at < header.episodes && room > 0; at++)
      list(`unplayed episode ${at + 1}`);

    const damage = [
      ...[...entries].flatMap(([episode, { lost }]) => (lost ? { line: lost.line, episode } : [])),
      ...[...this.#strays].map((line) => ({ line })),
    ].sort((a, b) => a.line - b.line);
    return { header, episodes, ...(damage.length > 0 && { damage }) };
  }

  #summaryOf(id: string, planned: Condition | undefined): Summary | undefined {
    const unfinished = this.#open.episodes.get(id);
    if (unfinished) return summaryOf(unfinished, this.header);
    const { summary, lost } = this.entries.get(id) ?? {};
    if (!lost) return summary;
    return missingSummary(id, planned ?? lost.condition, {
      cause: "The run's file is damaged",
      detail: `Line ${lost.line} of the run's file is damaged, so this episode is lost.`,
    });
  }
}
