import type { SpawnOptions } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { deltaBetween } from '../../base/data/delta';
import type { JsonObject } from '../../base/data/json';
import { MEGABYTE } from '../../base/data/memory';
import { printable } from '../../base/text/printable';
import { secrets } from '../../base/text/secrets';
import { excerpt } from '../../base/text/wording';
import { SuiteFault } from '../../world/fault';
import { type ProcessGroup, startGroup } from '../../world/mcp/process-group';
import type { Cancel, Limit, Methods, ModuleFailure, Reply, Request } from './host';

/** A process that has not answered this long after a limit or a cancellation is stuck. */
const GRACE_MS = 1000;
const MAX_LINE_LENGTH = MEGABYTE;

export type Input<Method extends keyof Methods> = Parameters<Methods[Method]>[0];
export type Output<Method extends keyof Methods> = Awaited<ReturnType<Methods[Method]>>;

/** A module's code gave no answer. The message goes on from the module's name. */
export class NoAnswer extends Error {
  constructor(readonly failure: ModuleFailure) {
    const { cause, words } = failure;
    super(words === undefined ? cause : `${cause}: ${excerpt(secrets.hide(words), 300)}`);
  }
}

/** For each piece of work under way, the processes that were started meanwhile. */
const scopes = new Set<Set<Closable>>();

type Closable = { close(): Promise<void> };

/** Has a process ended by the `withModules` that is under way. */
export function closeWithModules(process: Closable): void {
  for (const started of scopes) started.add(process);
}

/** When `work` is done, the modules that it loaded have been ended, and all that they wrote is passed on. */
export async function withModules<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const started = new Set<Closable>();
  scopes.add(started);
  try {
    return await work();
  } finally {
    scopes.delete(started);
    // Of works that overlap, any may be the one that uses it.
    const unused = [...started].filter((host) => ![...scopes].some((other) => other.has(host)));
    await Promise.all(unused.map((host) => host.close()));
  }
}

/**
 * One life of the process that runs a module. A thread would not do: it shares our file
 * descriptors and signals, and cannot be ended while it waits in native code.
 */
export class HostProcess {
  /** The state as the process has it. */
  state: JsonObject = {};
  /** How it ended, once it has. */
  ended: string | undefined;
  readonly #group: ProcessGroup;
  readonly #output: Promise<unknown>;
  readonly #pending = new Map<number, (reply: Reply) => void>();
  #nextId = 0;

  constructor() {
    const root = dirname(createRequire(__filename).resolve('rehearse/package.json'));
    const heap = Math.round(getHeapStatistics().heap_size_limit / MEGABYTE);
    const options = {
      cwd: process.cwd(),
      // The editor's program is Electron.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
      serialization: 'advanced',
    } satisfies SpawnOptions;
    const args = [`--max-old-space-size=${heap}`, join(root, 'dist', 'module-host.js')];
    this.#group = startGroup(process.execPath, args, options);
    const { child } = this.#group;
    child.on('message', (reply: Reply) => this.#pending.get(reply.id)?.(reply));
    child.on('error', ({ message }) => this.#end(`could not be started: ${message}`));
    child.on('exit', (code, signal) => {
      const hint = signal === 'SIGABRT' ? ', as when memory runs out' : '';
      this.#end(`ended with ${signal ?? `exit code ${code}`}${hint}`);
    });
    this.#output = Promise.allSettled([child.stdout, child.stderr].map(forwardLines));
    closeWithModules(this);
  }

  /** `onWaiting` is told if the call gives way before it ends. */
  ask<Method extends keyof Methods>(
    method: Method,
    input: Input<Method>,
    options: { limit: Limit; state?: JsonObject; signal?: AbortSignal; onWaiting?(): void },
  ): Promise<Output<Method>> {
    const { limit, state = this.state, signal, onWaiting } = options;
    const id = this.#nextId++;
    // Our own thread may have been the busy one, so what has arrived is read first.
    const endAfter = (ms: number, how: string) =>
      setTimeout(() => setImmediate(() => this.#pending.has(id) && this.#end(how)), ms + GRACE_MS);
    const stuck = `was stuck for over ${limit.seconds} s (${limit.key}), as in an endless loop, and was ended`;
    const timers = [endAfter(limit.seconds * 1000, stuck)];
    const cancel = () => {
      this.#send({ cancel: id });
      timers.push(endAfter(0, 'did not stop when it was cancelled, and was ended'));
    };
    return new Promise<Output<Method>>((resolve, reject) => {
      this.#pending.set(id, (reply) => {
        if ('waiting' in reply) onWaiting?.();
        else if ('value' in reply) resolve(reply.value as Output<Method>);
        else if ('bug' in reply)
          reject(new SuiteFault(reply.bug, reply.bug.message, reply.bug.rule));
        else reject(new NoAnswer(reply.failure));
      });
      this.#send({ id, method, input, state: deltaBetween(this.state, state), limit });
      this.state = state;
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
    }).finally(() => {
      this.#pending.delete(id);
      timers.forEach(clearTimeout);
      signal?.removeEventListener('abort', cancel);
    });
  }

  async close(): Promise<void> {
    const { child, end } = this.#group;
    if (child.connected) child.disconnect();
    await end();
    // A program that it has set free may hold the pipes open.
    await Promise.race([this.#output, sleep(GRACE_MS, undefined, { ref: false })]);
    child.stdout?.destroy();
    child.stderr?.destroy();
  }

  #send(message: Request | Cancel): void {
    // If the channel is closed, the exit will say why.
    this.#group.child.send(message, () => {});
  }

  #end(how: string): void {
    this.ended ??= how;
    this.#group.child.kill('SIGKILL');
    for (const [id, tell] of this.#pending) tell({ id, failure: { cause: this.ended } });
  }
}

/** Whole lines, since a secret or a CI command could otherwise slip through in two parts. */
async function forwardLines(stream: Readable): Promise<void> {
  let unfinished = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const text: string = unfinished + chunk;
    const cut = text.lastIndexOf('\n') + 1;
    if (cut > 0) process.stderr.write(printable(text.slice(0, cut)));
    unfinished = text.slice(cut);
    if (unfinished.length > MAX_LINE_LENGTH) {
      process.stderr.write(printable(`${unfinished}\n`));
      unfinished = '';
    }
  }
  if (unfinished) process.stderr.write(printable(`${unfinished}\n`));
}
