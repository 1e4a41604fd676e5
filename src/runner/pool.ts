import { setMaxListeners } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';

export const DEFAULT_CONCURRENCY = 4;
const MAX_CONCURRENCY = 10_000;

/** Works through `items`, so many at a time. If one throws, as on a full disk, the others are cancelled and no more start. */
export async function inParallel<Item>(
  items: Iterable<Item>,
  options: { concurrency?: number; signal: AbortSignal },
  work: (item: Item, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { concurrency = DEFAULT_CONCURRENCY } = options;
  const failure = new AbortController();
  const signal = AbortSignal.any([options.signal, failure.signal]);
  setMaxListeners(0, signal);
  // Workers share one iterator, so a queue of many thousands costs no memory.
  const queue = items[Symbol.iterator]();
  const worker = async () => {
    for (let next = queue.next(); !next.done; next = queue.next()) {
      // Offline episodes never wait for anything, so a cancellation could not otherwise get in.
      await breathe();
      if (failure.signal.aborted) return;
      await work(next.value, signal).catch((thrown) => failure.abort(thrown));
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, MAX_CONCURRENCY) }, worker));
  failure.signal.throwIfAborted();
}
