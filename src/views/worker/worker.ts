import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { remedyOf, SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import { withModules } from '../../suite/modules/host-process';
import { logJobs } from './log-jobs';
import { modelJobs } from './model-jobs';
import type { Asker, Caller, EditorSide } from './protocol';
import { readingJobs } from './reading-jobs';

const jobs = { ...readingJobs, ...modelJobs, ...logJobs };

/** The work that the editor hands to another thread. */
export type Job = keyof typeof jobs;
export type JobInput<Name extends Job> = Parameters<(typeof jobs)[Name]>[0];
export type JobOutput<Name extends Job> = Awaited<ReturnType<(typeof jobs)[Name]>>;

/** A job's error, as plain data. */
type Failed = Pick<SetupError, 'message' | 'remedy'>;

const running = new Map<number, AbortController>();
const askers = new Map<number, Asker>();
let nextQuestion = 0;

const workerSide = {
  async run(id: number, job: Job, input: unknown): Promise<{ output: unknown } | Failed> {
    const cancel = new AbortController();
    running.set(id, cancel);
    try {
      const caller = callerOf(id, cancel.signal);
      return { output: await withModules(async () => jobs[job](input as never, caller)) };
    } catch (thrown) {
      const [cause] = thrown instanceof SetupError ? thrown.findings : [];
      const place = cause ? ` ${cause.file}:${cause.line}: ${cause.message}` : '';
      return { message: messageOf(thrown) + place, remedy: remedyOf(thrown) };
    } finally {
      running.delete(id);
    }
  },
  cancel: (id: number) => running.get(id)?.abort(),
  hearText: (question: number, text: string) => askers.get(question)?.onText?.(text),
};
export type WorkerSide = typeof workerSide;

const editor = createBirpc<EditorSide, WorkerSide>(workerSide, {
  post: (message) => parentPort?.postMessage(message),
  on: (receive) => void parentPort?.on('message', receive),
  eventNames: ['tell', 'withdraw'],
  timeout: -1,
});

function callerOf(id: number, ofJob: AbortSignal): Caller {
  return {
    signal: ofJob,
    tell: (progress) => void editor.tell(id, progress),
    ask: (kind, input, asker = { signal: ofJob }) =>
      new Promise((resolve, reject) => {
        const { signal, onText } = asker;
        signal.throwIfAborted();
        const question = nextQuestion++;
        const withdraw = () => {
          askers.delete(question);
          void editor.withdraw(question);
          reject(signal.reason);
        };
        signal.addEventListener('abort', withdraw, { once: true });
        askers.set(question, asker);
        editor
          .ask(id, question, kind, input, Boolean(onText))
          .then((answer) => resolve(answer as never), reject)
          .finally(() => {
            askers.delete(question);
            signal.removeEventListener('abort', withdraw);
          });
      }),
  };
}
