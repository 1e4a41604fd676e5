import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import type { Answers, EditorSide, Progress } from './protocol';
import type { Job, JobInput, JobOutput, WorkerSide } from './worker';

/** How long a cancelled job gets to wind down before its thread is ended. */
const GRACE_MS = 3000;

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  answers?: Answers;
}

/** Runs jobs on a worker thread, so that no suite, however slow, can freeze the editor. */
export class Engine {
  readonly #jobs = new Map<number, JobOptions>();
  #thread: { rpc: BirpcReturn<WorkerSide, EditorSide>; stop(reason: string): void } | undefined;
  #nextId = 0;

  /** `answers` serve every job, beside those that a job brings. `environment` is read for each new thread. */
  constructor(
    private readonly script: string,
    private readonly answers: Answers = {},
    private readonly environment?: () => NodeJS.ProcessEnv,
  ) {}

  async ask<Name extends Job>(
    job: Name,
    input: JobInput<Name>,
    options: JobOptions = {},
  ): Promise<JobOutput<Name>> {
    const id = this.#nextId++;
    this.#thread ??= this.#start();
    const { rpc, stop } = this.#thread;
    const cancel = () => {
      if (!this.#jobs.has(id) || rpc.$closed) return;
      void rpc.cancel(id);
      const stuck = () =>
        this.#jobs.has(id) && stop("The suite's code did not stop, so it was ended.");
      setTimeout(stuck, GRACE_MS).unref();
    };
    this.#jobs.set(id, options);
    options.signal?.addEventListener('abort', cancel, { once: true });
    const result = await rpc.run(id, job, input).finally(() => this.#jobs.delete(id));
    if ('output' in result) return result.output as JobOutput<Name>;
    throw new SetupError(result.message, result);
  }

  dispose(): void {
    this.#thread?.stop('Rehearse is shutting down.');
  }

  #start() {
    const worker = new Worker(this.script, { env: this.environment?.() });
    const answering = new Map<number, AbortController>();
    const editorSide: EditorSide = {
      tell: (id, progress) => this.#jobs.get(id)?.onProgress?.(progress),
      withdraw: (question) => answering.get(question)?.abort(),
      ask: async (id, question, kind, input, wantsText) => {
        const answer = this.#jobs.get(id)?.answers?.[kind] ?? this.answers[kind];
        if (!answer) return undefined;
        const wanted = new AbortController();
        answering.set(question, wanted);
        const onText = (text: string) => void (rpc.$closed || rpc.hearText(question, text));
        const asker = { signal: wanted.signal, ...(wantsText && { onText }) };
        return answer(input as never, asker).finally(() => answering.delete(question));
      },
    };
    const rpc = createBirpc<WorkerSide, EditorSide>(editorSide, {
      post: (message) => worker.postMessage(message),
      on: (receive) => void worker.on('message', receive),
      off: (receive) => void worker.off('message', receive),
      eventNames: ['cancel', 'hearText'],
      timeout: -1,
    });
    /** The next job starts a new thread. */
    const stop = (reason: string) => {
      if (rpc.$closed) return;
      this.#thread = undefined;
      rpc.$close(new Error(reason));
      void worker.terminate();
      for (const wanted of answering.values()) wanted.abort();
    };
    worker.on('error', (thrown) => stop(`The worker stopped: ${messageOf(thrown)}`));
    worker.on('exit', (code) => stop(`The worker stopped: exit code ${code}`));
    return { rpc, stop };
  }
}
