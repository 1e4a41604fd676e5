import * as vscode from 'vscode';
import { Engine } from '../engine/engine';
import type { Outline } from '../engine/outline';
import { type Jobs, keySlot } from '../engine/protocol';
import { chooseModels, endpointsOf, type Overrides } from '../models/endpoints';
import type { Selection } from '../suite/selection';
import type { SweepRequest } from '../sweep/prepare';
import { voiceServer } from '../voice/server';
import type { Keys } from './keys';
import { LiveRun } from './live-run';
import { type Suites, unsavedTexts } from './suites';

export type Work = { selection: Selection } | { request: SweepRequest };

/** Starts runs, each on a thread of its own, and knows which are under way. */
export class Runs implements vscode.Disposable {
  readonly #live = new Map<string, { run: LiveRun; engine: Engine }>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #started = new vscode.EventEmitter<LiveRun>();
  readonly onDidChange = this.#changed.event;
  readonly onDidStart = this.#started.event;

  constructor(
    private readonly workerScript: string,
    private readonly suites: Suites,
    private readonly keys: Keys,
  ) {}

  get live(): LiveRun[] {
    return [...this.#live.values()].map(({ run }) => run);
  }

  /** The run in which a task is being played, or is waiting its turn. */
  playing(dir: string, task: string): LiveRun | undefined {
    return this.live.find((run) => run.dir === dir && run.tasks.has(task));
  }

  /** Gives nothing if the same run is under way, as after a double click, or any sweep of that suite. */
  async start(outline: Outline, work: Work, byVoice: boolean): Promise<LiveRun | undefined> {
    const { dir } = outline;
    const keys = await this.#gatherKeys(outline, byVoice);
    const name = JSON.stringify([dir, 'request' in work ? 'sweep' : work]);
    if (this.#live.has(name)) return undefined;
    const engine = new Engine(this.workerScript);
    const input = { dir, unsaved: unsavedTexts(), overrides: overrides(), keys };
    const run = new LiveRun(dir, async (signal, onProgress) => {
      const release = this.suites.holdRuns(dir);
      try {
        return await ('request' in work
          ? engine.ask('sweep', { ...input, ...work }, { signal, onProgress })
          : engine.ask('run', { ...input, ...work }, { signal, onProgress }));
      } finally {
        engine.dispose();
        await release();
        this.#live.delete(name);
        this.#changed.fire();
      }
    });
    run.onProgress(({ type }) => (type === 'run' || type === 'task') && this.#changed.fire());
    this.#live.set(name, { run, engine });
    this.#started.fire(run);
    return run;
  }

  async estimate(dir: string, request: SweepRequest): Promise<Jobs['estimate']['output']> {
    const engine = new Engine(this.workerScript);
    const input = { dir, unsaved: unsavedTexts(), overrides: overrides(), request };
    return engine.ask('estimate', input).finally(() => engine.dispose());
  }

  dispose(): void {
    for (const { engine } of this.#live.values()) engine.dispose();
    this.#changed.dispose();
    this.#started.dispose();
  }

  async #gatherKeys(
    { models = {}, voice }: Outline,
    byVoice: boolean,
  ): Promise<Record<string, string>> {
    const keys: Record<string, string> = {};
    const channel = voice && byVoice ? voiceServer(voice, overrides()) : undefined;
    for (const server of [endpointsOf(chooseModels(models, overrides())), channel ?? []].flat()) {
      const key = await this.keys.keyFor(server);
      if (key) keys[keySlot(server)] = key;
    }
    return keys;
  }
}

function overrides(): Overrides {
  return { defaultBaseUrl: process.env.OPENAI_BASE_URL };
}
