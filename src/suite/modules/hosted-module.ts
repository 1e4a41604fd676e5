import { resolve } from 'node:path';
import type { JsonObject } from '../../base/data/json';
import { error, isError, type Location, startOf } from '../../base/text/finding';
import { sentence } from '../../base/text/wording';
import type { SuiteLoader } from '../loader';
import type { Limit, Load, Methods } from './host';
import { HostProcess, type Input, NoAnswer, type Output } from './host-process';

/** Starting and compiling take time too, however short the limit for a call is. */
const MIN_LOAD_SECONDS = 5;

/** A suite's module, in a process of its own. If that ends, the next call starts another. */
export class HostedModule {
  /** The process that each episode began with. */
  readonly #hosts = new WeakMap<object, HostProcess>();
  #host: HostProcess | undefined;
  #turn: Promise<void> = Promise.resolve();

  private constructor(
    private readonly request: Load,
    private readonly limit: Limit,
  ) {}

  /** If it cannot be loaded, the loader has the findings. */
  static async load(
    loader: SuiteLoader,
    { namedAt, ...named }: Pick<Load, 'exports' | 'file' | 'data'> & { namedAt: Location },
    limit: Limit,
  ) {
    if (loader.text(named.file, namedAt) === undefined) return undefined;
    const { dir, options, permissions } = loader;
    const unsaved = { ...options.unsaved };
    const folders = options.folders ?? permissions.folders;
    const module = new HostedModule({ ...named, dir, unsaved, folders }, limit);
    const { outline, findings, texts } = await module.#start(options.signal);
    loader.findings.push(...findings);
    for (const [file, text] of texts) {
      loader.texts.set(file, text);
      // Another start must run the same code, though the files may have been edited by then.
      if (text !== undefined) unsaved[resolve(dir, file)] = text;
    }
    return module.#host && { module, outline };
  }

  /**
   * Calls overlap, but each starts only once the one before has ended or given way. So a call
   * that waits behind a loop has not begun, and is unharmed when the process is ended.
   */
  async call<Method extends keyof Methods>(
    method: Method,
    input: Input<Method>,
    {
      episode,
      ...options
    }: { signal: AbortSignal; state?: JsonObject; episode?: object; limit?: Limit },
  ): Promise<Output<Method>> {
    const before = this.#turn;
    let giveWay = () => {};
    this.#turn = new Promise((passed) => {
      giveWay = passed;
    });
    try {
      await before;
      const lost = episode && this.#hosts.get(episode)?.ended;
      // To go on without what the module kept in memory could fail an agent that did no wrong.
      if (lost) throw new NoAnswer({ cause: `lost its memory of this episode, since it ${lost}` });
      const host = await this.#running(options.signal);
      if (episode) this.#hosts.set(episode, host);
      return await host.ask(method, input, { limit: this.limit, ...options, onWaiting: giveWay });
    } finally {
      giveWay();
    }
  }

  async #running(signal: AbortSignal): Promise<HostProcess> {
    if (this.#host && !this.#host.ended) return this.#host;
    if (signal.aborted) throw new NoAnswer({ cause: 'was cancelled' });
    const { findings } = await this.#start(signal);
    if (this.#host) return this.#host;
    throw new NoAnswer({ cause: 'could not be started again', words: findings[0]?.message });
  }

  async #start(signal: AbortSignal | undefined): Promise<Output<'load'>> {
    const { file } = this.request;
    const host = new HostProcess();
    const limit = { ...this.limit, seconds: Math.max(this.limit.seconds, MIN_LOAD_SECONDS) };
    const loaded = await host.ask('load', this.request, { limit, signal }).catch((thrown) => {
      if (!(thrown instanceof NoAnswer)) throw thrown;
      const message = sentence(`${file} cannot be loaded: it ${thrown.message}`);
      const findings = [error(thrown.failure.at ?? startOf(file), 'module', message)];
      return { outline: undefined, findings, texts: new Map() };
    });
    host.state = loaded.outline?.state ?? {};
    this.#host = loaded.findings.some(isError) ? undefined : host;
    if (!this.#host) await host.close();
    return loaded;
  }
}
