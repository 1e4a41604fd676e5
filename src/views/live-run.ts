import * as vscode from 'vscode';
import type { Draft, Notice, RunEvent, RunHeader } from '../events/events';
import { plannedIn } from '../events/run';
import type { Digest } from '../metrics/summary';
import { cellOf } from '../metrics/totals';
import type { ChosenCell } from '../suite/selection';
import type { JobOptions } from './worker/engine';
import type { Played, Progress } from './worker/protocol';

export type Told = Progress | { type: 'listening' };

/** A run that is under way, and all that it has told so far. */
export class LiveRun {
  header: RunHeader | undefined;
  /** By its task, each condition with episodes whose results have not been read from the store yet. */
  readonly playing = new Map<string, Map<string, { cell: ChosenCell; left: number }>>();
  /** A sweep tells none of these. */
  readonly events: RunEvent[] = [];
  /** What each episode's model is writing just now, for a panel that opens part-way. */
  readonly drafts = new Map<string, Draft>();
  readonly digests: Digest[] = [];
  /** Why it is waiting, if that is the last thing that it told. */
  notice: Notice | undefined;

  isOver = false;
  /** Present while the run waits for the user's line as the customer. No text ends the conversation. */
  say: ((text: string | undefined) => void) | undefined;
  readonly finished: Promise<Played>;
  readonly #cancel = new AbortController();
  readonly #told = new vscode.EventEmitter<Told>();
  readonly onProgress = this.#told.event;

  constructor(
    readonly dir: string,
    play: (options: JobOptions) => Promise<Played>,
  ) {
    this.finished = play({
      signal: this.#cancel.signal,
      onProgress: (progress) => this.#note(progress),
      answers: { line: () => this.#listen() },
    }).finally(() => {
      this.isOver = true;
      this.#told.dispose();
    });
  }

  get isStopped(): boolean {
    return this.#cancel.signal.aborted;
  }

  stop(): void {
    this.#cancel.abort();
  }

  /** The store has been read since these episodes ended. */
  settle(digests: readonly Digest[]): void {
    for (const digest of digests) {
      const cells = this.playing.get(digest.task ?? '');
      const own = cells?.get(cellOf(digest));
      if (own && --own.left === 0) cells?.delete(cellOf(digest));
      if (cells?.size === 0) this.playing.delete(digest.task ?? '');
    }
  }

  #plan(header: RunHeader): void {
    this.header = header;
    for (const { task, ...rest } of plannedIn(header)) {
      const cell = { ...rest, task: task ?? '' };
      const cells = this.playing.get(cell.task) ?? new Map();
      cells.set(cellOf(cell), { cell, left: (cells.get(cellOf(cell))?.left ?? 0) + 1 });
      this.playing.set(cell.task, cells);
    }
  }

  #listen(): Promise<string | undefined> {
    return new Promise((heard) => {
      this.say = (text) => {
        this.say = undefined;
        heard(text);
      };
      this.#told.fire({ type: 'listening' });
    });
  }

  #note(told: Progress): void {
    if ('episode' in told) this.drafts.delete(told.episode);
    this.notice = told.type === 'notice' ? told : undefined;
    if (told.type === 'draft') this.drafts.set(told.episode, told);
    else if (told.type === 'ended-episodes') for (const one of told.digests) this.digests.push(one);
    else if (told.type === 'run') this.#plan(told);
    else if (told.type !== 'notice' && told.type !== 'task') this.events.push(told);
    this.#told.fire(told);
  }
}
