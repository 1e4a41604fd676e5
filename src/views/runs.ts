import * as vscode from 'vscode';
import { overridesOf } from '../models/access';
import { endpointsOf, voiceServer, withFlagsOf } from '../models/endpoints';
import { chooseWithTeam } from '../models/team';
import { runFile } from '../store/paths';
import { readHeader } from '../store/runs';
import type { Selection } from '../suite/selection';
import type { SweepRequest } from '../workflows/sweep/prepare';
import { askEditorModel, findEditorModel } from './editor-models';
import type { Keys } from './keys';
import { LiveRun } from './live-run';
import { proxyEnvironment } from './proxy';
import type { Given } from './standing';
import type { Stores } from './stores';
import { unsavedTexts } from './suites';
import { Engine, type JobOptions } from './worker/engine';
import type { Outline } from './worker/outline';
import { keySlot, type Playing, type Progress } from './worker/protocol';
import type { Job, JobInput, JobOutput } from './worker/worker';

export type Work =
  | ({ selection: Selection } & Given)
  | { request: SweepRequest }
  | { resume: string }
  | { run: string; episode: string; from?: number; takeOver?: boolean };

/** Starts runs, each on a thread of its own, and knows which are under way. */
export class Runs implements vscode.Disposable {
  readonly #live = new Map<string, { run: LiveRun; engine: Engine }>();
  /** The run that each job is writing outside the panel, as the test of a fix does. */
  readonly #aside = new Map<Engine, string>();
  readonly #changed = new vscode.EventEmitter<string>();
  /** Fires with the folder of a suite whose run has started, has new results or has ended. */
  readonly onDidChange = this.#changed.event;

  constructor(
    private readonly workerScript: string,
    private readonly stores: Stores,
    private readonly keys: Keys,
  ) {}

  get live(): LiveRun[] {
    return [...this.#live.values()].map(({ run }) => run);
  }

  /** The run in which a task is being played, or is waiting its turn. */
  playing(dir: string, task: string): LiveRun | undefined {
    return this.live.find((run) => run.dir === dir && run.playing.has(task));
  }

  liveRun(dir: string, id: string): LiveRun | undefined {
    return this.live.find((run) => run.dir === dir && run.header?.id === id && !run.isOver);
  }

  /** A run's lock keeps out other processes, but not another thread of this one. */
  isWriting(dir: string, id: string): boolean {
    return this.liveRun(dir, id) !== undefined || [...this.#aside.values()].includes(id);
  }

  /** Gives nothing if the same run is under way, as after a double click, or any sweep of that suite. */
  async start(outline: Outline, work: Work, byVoice: boolean): Promise<LiveRun | undefined> {
    const { dir } = outline;
    const resumed = 'resume' in work ? work.resume : undefined;
    const input = await this.inputFor(outline, { byVoice, flags: await flagsOf(dir, work) });
    const name = JSON.stringify([dir, 'request' in work ? 'sweep' : work]);
    if (this.#live.has(name) || (resumed && this.isWriting(dir, resumed))) return undefined;
    const engine = this.#newEngine();
    const run = new LiveRun(dir, async (options) => {
      try {
        if ('request' in work) return await engine.ask('sweep', { ...input, ...work }, options);
        if ('resume' in work) return await engine.ask('resume', { ...input, ...work }, options);
        if ('run' in work) return await engine.ask('replay', { ...input, ...work }, options);
        return await engine.ask('run', { ...input, ...work }, options);
      } finally {
        engine.dispose();
        await this.stores.read(dir);
        this.#live.delete(name);
        this.#changed.fire(dir);
      }
    });
    run.onProgress(async (told) => {
      if (told.type === 'run') this.#changed.fire(dir);
      if (told.type !== 'ended-episodes') return;
      await this.stores.readSoon(dir);
      run.settle(told.digests);
      this.#changed.fire(dir);
    });
    this.#live.set(name, { run, engine });
    return run;
  }

  async estimate(dir: string, request: SweepRequest): Promise<JobOutput<'estimate'>> {
    const overrides = withFlagsOf({ flags: await flagsOf(dir, { request }) }, overridesOf());
    return this.alone('estimate', { dir, unsaved: unsavedTexts(), overrides, request });
  }

  /** Does a job on a thread of its own, which ends with it. */
  alone<Name extends Job>(
    job: Name,
    input: JobInput<Name>,
    options: JobOptions = {},
  ): Promise<JobOutput<Name>> {
    const engine = this.#newEngine();
    const onProgress = (told: Progress) => {
      if (told.type === 'run') this.#aside.set(engine, told.id);
      options.onProgress?.(told);
    };
    return engine.ask(job, input, { ...options, onProgress }).finally(() => {
      engine.dispose();
      this.#aside.delete(engine);
    });
  }

  /** The suite as it stands in the editor, and the keys of its servers. */
  async inputFor(
    { dir, models = {}, agent, agents, voice }: Outline,
    { byVoice, flags }: { byVoice: boolean } & Pick<Given, 'flags'>,
  ): Promise<Playing> {
    const overrides = withFlagsOf({ flags }, overridesOf());
    const keys: Record<string, string> = {};
    const channel = voice && byVoice ? voiceServer(voice, overrides) : undefined;
    for (const server of [
      endpointsOf(chooseWithTeam({ models, agent, agents }, overrides)),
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
  }

  #newEngine(): Engine {
    return new Engine(this.workerScript, { model: askEditorModel }, proxyEnvironment);
  }
}

/** Work that goes back to a stored run has the models that the command line gave that run. */
export async function flagsOf(dir: string, work: Work): Promise<Given['flags']> {
  if ('selection' in work) return work.flags;
  const run = 'run' in work ? work.run : 'resume' in work ? work.resume : work.request.resume;
  return typeof run === 'string' ? (await readHeader(runFile(dir, run)))?.flags : undefined;
}
