import { parentPort } from 'node:worker_threads';
import { SetupError } from '../text/setup-error';
import { messageOf } from '../text/wording';
import { loopJobs } from './loop-jobs';
import { playingJobs } from './playing-jobs';
import type { Caller, FromWorker, Handlers, Question, ToWorker } from './protocol';
import { readingJobs } from './reading-jobs';

type Answer = Extract<ToWorker, { job: 'answer' }>;

const jobs: Handlers = { ...readingJobs, ...playingJobs, ...loopJobs };
const running = new Map<number, AbortController>();
const unanswered = new Map<number, (answer: Answer) => void>();
let nextQuestion = 0;
const send = (message: FromWorker) => parentPort?.postMessage(message);

function callerOf(id: number, signal: AbortSignal): Caller {
  return {
    signal,
    tell: (progress) => send({ id, progress }),
    ask: (kind, input) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const question = nextQuestion++;
        const cancel = () => reject(signal.reason);
        signal.addEventListener('abort', cancel, { once: true });
        unanswered.set(question, ({ answer, error }) => {
          unanswered.delete(question);
          signal.removeEventListener('abort', cancel);
          if (error === undefined) resolve(answer as never);
          else reject(new Error(error));
        });
        send({ id, question, asked: { kind, input } as Question });
      }),
  };
}

parentPort?.on('message', async (message: ToWorker) => {
  const { id } = message;
  if (message.job === 'cancel') return running.get(id)?.abort();
  if (message.job === 'answer') return unanswered.get(message.question)?.(message);
  const controller = new AbortController();
  running.set(id, controller);
  try {
    send({
      id,
      output: await jobs[message.job](message.input as never, callerOf(id, controller.signal)),
    });
  } catch (thrown) {
    const [cause] = thrown instanceof SetupError ? thrown.findings : [];
    const place = cause ? ` ${cause.file}:${cause.line}: ${cause.message}` : '';
    send({ id, error: messageOf(thrown) + place });
  } finally {
    running.delete(id);
  }
});
