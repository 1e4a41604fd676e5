import { parentPort } from 'node:worker_threads';
import { SetupError } from '../text/setup-error';
import { messageOf } from '../text/wording';
import { jobs } from './jobs';
import type { FromWorker, Progress, ToWorker } from './protocol';

const running = new Map<number, AbortController>();
const send = (message: FromWorker) => parentPort?.postMessage(message);

parentPort?.on('message', async (message: ToWorker) => {
  const { id } = message;
  if (message.job === 'cancel') return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const tell = (progress: Progress) => send({ id, progress });
    send({ id, output: await jobs[message.job](message.input as never, controller.signal, tell) });
  } catch (thrown) {
    const [cause] = thrown instanceof SetupError ? thrown.findings : [];
    const place = cause ? ` ${cause.file}:${cause.line}: ${cause.message}` : '';
    send({ id, error: messageOf(thrown) + place });
  } finally {
    running.delete(id);
  }
});
