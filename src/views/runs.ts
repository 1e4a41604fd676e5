import * as vscode from 'vscode';
import { Engine } from '../engine/engine';
import type { Outline } from '../engine/outline';
import { keySlot, type Progress } from '../engine/protocol';
import type { Draft, RunEvent } from '../events/events';
import { chooseModels, endpointsOf, type Overrides } from '../models/endpoints';
import type { Selection } from '../runner/plan';
import { voiceServer } from '../voice/open';
import type { Keys } from './keys';
import { type Suites, unsavedTexts } from './suites';

const NOTICE_MS = 20_000;

/** A run that is under way. `events` grows until `finished` settles. */
export interface LiveRun {
  name: string;
  dir: string;
  events: readonly RunEvent[];
  /** What each episode's model is writing just now, for a panel that opens part-way. */
  drafts: ReadonlyMap<string, Draft>;
  onProgress: vscode.Event<RunEvent | Draft>;
  finished: Promise<{ skipped: string[] }>;
  isOver(): boolean;
  stop(): void;
}

/** Starts runs, each on a thread of its own, and knows which are under way. */
export class Runs implements vscode.Disposable {
  readonly #live = new Map<LiveRun, Engine>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;

  constructor(
    private readonly workerScript: string,
    private readonly suites: Suites,
    private readonly keys: Keys,
  ) {}

  get live(): LiveRun[] {
    return [...this.#live.keys()];
  }

  /** The run in which a task is being played, or is waiting its turn. */
  playing(dir: string, task: string): LiveRun | undefined {
    return this.live.find(
      (run) =>
        run.dir === dir && run.events.some((event) => event.type === 'task' && event.id === task),
    );
  }

  /** Gives nothing if the same run is already under way, as after a double click. */
  async start(outline: Outline, selection: Selection): Promise<LiveRun | undefined> {
    const { dir } = outline;
    const overrides = { defaultBaseUrl: process.env.OPENAI_BASE_URL };
    const keys = await this.#gatherKeys(
      outline,
      selection.modalities?.includes('voice') ?? false,
      overrides,
    );
    const name = JSON.stringify([dir, selection]);
    if (this.live.some((run) => run.name === name)) return undefined;
    const engine = new Engine(this.workerScript);
    const cancel = new AbortController();
    const progress = new vscode.EventEmitter<RunEvent | Draft>();
    const events: RunEvent[] = [];
    const drafts = new Map<string, Draft>();
    const onProgress = (event: Progress) => {
      if (event.type === 'notice')
        return void vscode.window.setStatusBarMessage(`Rehearse: ${event.message}`, NOTICE_MS);
      if ('episode' in event) drafts.delete(event.episode);
      if (event.type === 'draft') drafts.set(event.episode, event);
      else events.push(event);
      progress.fire(event);
      if (event.type === 'task') this.#changed.fire();
    };
    const finished = engine
      .ask(
        'run',
        { dir, unsaved: unsavedTexts(), selection, overrides, keys },
        { signal: cancel.signal, onProgress },
      )
      .finally(async () => {
        engine.dispose();
        progress.dispose();
        await this.suites.refresh(dir, { runsOnly: true });
        this.#live.delete(run);
        this.#changed.fire();
      });
    const run: LiveRun = {
      name,
      dir,
      events,
      drafts,
      finished,
      onProgress: progress.event,
      isOver: () => !this.#live.has(run),
      stop: () => cancel.abort(),
    };
    this.#live.set(run, engine);
    return run;
  }

  dispose(): void {
    for (const engine of this.#live.values()) engine.dispose();
    this.#changed.dispose();
  }

  async #gatherKeys(
    { models, voice }: Outline,
    byVoice: boolean,
    overrides: Overrides,
  ): Promise<Record<string, string>> {
    const keys: Record<string, string> = {};
    const channel = voice && byVoice ? voiceServer(voice, overrides) : undefined;
    for (const model of [
      endpointsOf(chooseModels(models ?? {}, overrides)),
      channel ?? [],
    ].flat()) {
      const key = await this.keys.keyFor(model);
      if (key) keys[keySlot(model)] = key;
    }
    return keys;
  }
}
