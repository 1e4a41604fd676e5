import { Worker } from 'node:worker_threads';
import { messageOf } from '../../base/text/wording';
import type { Answers, FromWorker, Jobs, Progress, ToWorker } from './protocol';

/** How long a cancelled job gets to wind down before its thread is ended. */
const GRACE_MS = 3000;

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  answers?: Answers;
}

interface Pending extends JobOptions {
  resolve(output: unknown): void;
  reject(reason: Error): void;
}

/** Runs jobs on a worker thread, so that no suite, however slow, can freeze the editor. */
export class Engine {
  readonly #pending = new Map<number, Pending>();
  readonly #answering = new Map<number, AbortController>();
  #worker: Worker | undefined;
  #nextId = 0;

  /** `answers` serve every job, beside those that a job brings. `environment` is read for each new thread. */
  constructor(
    private readonly script: string,
    private readonly answers: Answers = {},
    private readonly environment?: () => NodeJS.ProcessEnv,
  ) {}

  ask<Job extends keyof Jobs>(
    job: Job,
    input: Jobs[Job]['input'],
    options: JobOptions = {},
  ): Promise<Jobs[Job]['output']> {
    const id = this.#nextId++;
    const worker = this.#worker ?? this.#start();
    const cancel = () => {
      if (!this.#pending.has(id)) return;
      worker.postMessage({ id, job: 'cancel' } satisfies ToWorker);
      const stuck = () =>
        this.#pending.has(id) && this.#stop("The suite's code did not stop, so it was ended.");
      setTimeout(stuck, GRACE_MS).unref();
    };
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve: resolve as Pending['resolve'], reject, ...options });
      worker.postMessage({ id, job, input });
      options.signal?.addEventListener('abort', cancel, { once: true });
    });
  }

  dispose(): void {
    this.#stop('Rehearse is shutting down.');
  }

  #start(): Worker {
    const worker = new Worker(this.script, { env: this.environment?.() });
    const failed = (cause: string) =>
      this.#worker === worker && this.#stop(`The worker stopped: ${cause}`);
    worker.on('message', (message: FromWorker) => this.#receive(message));
    worker.on('error', (thrown) => failed(messageOf(thrown)));
    worker.on('exit', (code) => failed(`exit code ${code}`));
    this.#worker = worker;
    return worker;
  }

  #receive(message: FromWorker): void {
    const pending = this.#pending.get(message.id);
    if ('progress' in message) {
      pending?.onProgress?.(message.progress);
      return;
    }
    if ('asked' in message)
      return void this.#answer(message, { ...this.answers, ...pending?.answers });
    if ('withdrawn' in message) {
      this.#answering.get(message.withdrawn)?.abort();
      return;
    }
    this.#pending.delete(message.id);
    if ('error' in message) pending?.reject(new Error(message.error));
    else pending?.resolve(message.output);
  }

  async #answer(
    { id, question, asked, wantsText }: Extract<FromWorker, { asked: unknown }>,
    answers: Answers,
  ): Promise<void> {
    const worker = this.#worker;
    const wanted = new AbortController();
    const onText = (text: string) =>
      worker?.postMessage({ id, job: 'text', question, text } satisfies ToWorker);
    const asker = { signal: wanted.signal, ...(wantsText && { onText }) };
    this.#answering.set(question, wanted);
    const reply = await Promise.resolve(answers[asked.kind]?.(asked.input as never, asker)).then(
      (answer) => ({ answer }),
      (thrown) => ({ error: messageOf(thrown) }),
    );
    if (this.#worker === worker) this.#answering.delete(question);
    worker?.postMessage({ id, job: 'answer', question, ...reply } satisfies ToWorker);
  }

  /** The next job starts a new thread. */
  #stop(reason: string): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#pending.values()) reject(new Error(reason));
    this.#pending.clear();
    for (const wanted of this.#answering.values()) wanted.abort();
    this.#answering.clear();
  }
}
