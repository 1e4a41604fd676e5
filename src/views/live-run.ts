import * as vscode from 'vscode';
import type { Draft, RunEvent, RunHeader } from '../events/events';
import type { Digest } from '../metrics/summary';
import type { JobOptions } from './worker/engine';
import type { Played, Progress } from './worker/protocol';

export type Told = Progress | { type: 'listening' };

/** A run that is under way, and all that it has told so far. */
export class LiveRun {
  header: RunHeader | undefined;
  readonly tasks = new Set<string>();
  /** A sweep tells none of these. */
  readonly events: RunEvent[] = [];
  /** What each episode's model is writing just now, for a panel that opens part-way. */
  readonly drafts = new Map<string, Draft>();
  readonly digests: Digest[] = [];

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

  stop(): void {
    this.#cancel.abort();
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
    if (told.type === 'draft') this.drafts.set(told.episode, told);
    else if (told.type === 'ended-episodes') {
      for (const { digest } of told.summaries) this.digests.push(digest);
    } else if (told.type === 'run') {
      this.header = told;
      for (const { id } of told.sweep?.tasks ?? []) this.tasks.add(id);
    } else if (told.type === 'task') this.tasks.add(told.id);
    else if (told.type !== 'notice') this.events.push(told);
    this.#told.fire(told);
  }
}
