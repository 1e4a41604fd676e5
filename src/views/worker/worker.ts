import { parentPort } from 'node:worker_threads';
import { SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import { withModules } from '../../suite/modules/host-process';
import { askingJobs } from './asking-jobs';
import { loopJobs } from './loop-jobs';
import { playingJobs } from './playing-jobs';
import type { Asker, Caller, FromWorker, Handlers, Question, ToWorker } from './protocol';
import { readingJobs } from './reading-jobs';

type Answer = Extract<ToWorker, { job: 'answer' }>;

const jobs: Handlers = { ...readingJobs, ...playingJobs, ...loopJobs, ...askingJobs };
const running = new Map<number, AbortController>();
const unanswered = new Map<number, { settle(answer: Answer): void } & Pick<Asker, 'onText'>>();
let nextQuestion = 0;
const send = (message: FromWorker) => parentPort?.postMessage(message);

function callerOf(id: number, ofJob: AbortSignal): Caller {
  return {
    signal: ofJob,
    tell: (progress) => send({ id, progress }),
    ask: (kind, input, { signal, onText } = { signal: ofJob }) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const question = nextQuestion++;
        const cancel = () => {
          unanswered.delete(question);
          send({ id, withdrawn: question });
          reject(signal.reason);
        };
        const settle = ({ answer, error }: Answer) => {
          unanswered.delete(question);
          signal.removeEventListener('abort', cancel);
          if (error === undefined) resolve(answer as never);
          else reject(new Error(error));
        };
        signal.addEventListener('abort', cancel, { once: true });
        unanswered.set(question, { settle, onText });
        send({ id, question, asked: { kind, input } as Question, wantsText: Boolean(onText) });
      }),
  };
}

parentPort?.on('message', async (message: ToWorker) => {
  const { id } = message;
  if (message.job === 'cancel') return running.get(id)?.abort();
  if (message.job === 'answer') return unanswered.get(message.question)?.settle(message);
  if (message.job === 'text') return unanswered.get(message.question)?.onText?.(message.text);
  const controller = new AbortController();
  running.set(id, controller);
  try {
    send({
      id,
      output: await withModules(async () =>
        jobs[message.job](message.input as never, callerOf(id, controller.signal)),
      ),
    });
  } catch (thrown) {
    const [cause] = thrown instanceof SetupError ? thrown.findings : [];
    const place = cause ? ` ${cause.file}:${cause.line}: ${cause.message}` : '';
    send({ id, error: messageOf(thrown) + place });
  } finally {
    running.delete(id);
  }
});
