import * as vscode from 'vscode';
import { overridesOf } from '../models/access';
import { chooseModels, endpointsOf, voiceServer, withFlagsOf } from '../models/endpoints';
import { runFile } from '../store/paths';
import { readHeader } from '../store/runs';
import type { Selection } from '../suite/selection';
import type { SweepRequest } from '../workflows/sweep/prepare';
import { askEditorModel, findEditorModel } from './editor-models';
import type { Keys } from './keys';
import { LiveRun } from './live-run';
import { proxyEnvironment } from './proxy';
import { type Suites, unsavedTexts } from './suites';
import { Engine, type JobOptions } from './worker/engine';
import type { Outline } from './worker/outline';
import { keySlot, type Playing } from './worker/protocol';
import type { Job, JobInput, JobOutput } from './worker/worker';

export type Work =
  | { selection: Selection }
  | { request: SweepRequest }
  | { run: string; episode: string; from?: number; takeOver?: boolean };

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
    const input = await this.inputFor(outline, {
      byVoice,
      run: 'run' in work ? work.run : undefined,
    });
    const name = JSON.stringify([dir, 'request' in work ? 'sweep' : work]);
    if (this.#live.has(name)) return undefined;
    const engine = this.#newEngine();
    const run = new LiveRun(dir, async (options) => {
      const release = this.suites.holdRuns(dir);
      try {
        if ('request' in work) return await engine.ask('sweep', { ...input, ...work }, options);
        if ('run' in work) return await engine.ask('replay', { ...input, ...work }, options);
        return await engine.ask('run', { ...input, ...work }, options);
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

  estimate(dir: string, request: SweepRequest): Promise<JobOutput<'estimate'>> {
    return this.alone('estimate', {
      dir,
      unsaved: unsavedTexts(),
      overrides: overridesOf(),
      request,
    });
  }

  /** Does a job on a thread of its own, which ends with it. */
  alone<Name extends Job>(
    job: Name,
    input: JobInput<Name>,
    options?: JobOptions,
  ): Promise<JobOutput<Name>> {
    const engine = this.#newEngine();
    return engine.ask(job, input, options).finally(() => engine.dispose());
  }

  /** The suite as it stands in the editor, and the keys of its servers. `run` lends its flags. */
  async inputFor(
    { dir, models = {}, agent, voice }: Outline,
    { byVoice, run }: { byVoice: boolean; run?: string },
  ): Promise<Playing> {
    const header = run ? await readHeader(runFile(dir, run)) : undefined;
    const overrides = withFlagsOf(header ?? {}, overridesOf());
    const keys: Record<string, string> = {};
    const channel = voice && byVoice ? voiceServer(voice, overrides) : undefined;
    for (const server of [
      endpointsOf(chooseModels({ models, agent }, overrides)),
      channel ?? [],
    ].flat()) {
      // A model that is not there is told before anything is stored.
      if (server.api === 'vscode') await findEditorModel(server.name);
      const key = await this.keys.keyFor(server);
      if (key) keys[keySlot(server)] = key;
    }
    return { dir, unsaved: unsavedTexts(), overrides, keys };
  }

  dispose(): void {
    for (const { engine } of this.#live.values()) engine.dispose();
    this.#changed.dispose();
    this.#started.dispose();
  }

  #newEngine(): Engine {
    return new Engine(this.workerScript, { model: askEditorModel }, proxyEnvironment);
  }
}
