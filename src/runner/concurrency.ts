import { setMaxListeners } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Access } from '../models/access';
import { OFFLINE, type Overrides } from '../models/endpoints';
import type { Suite } from '../suite/suite';
import { isWrite } from '../world/domain';

const DEFAULT_CONCURRENCY = 4;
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

/** How many of `episodes` may be played at once. It says why, if that is fewer than was asked for. */
export function concurrencyOf(
  suite: Suite,
  episodes: number,
  { concurrency = DEFAULT_CONCURRENCY, overrides, notify }: Access & { concurrency?: number },
): number {
  const why = Math.min(concurrency, episodes) > 1 && sharesState(suite, overrides);
  if (why) notify?.(`Episodes are played one at a time. ${why}`);
  return why ? 1 : concurrency;
}

/** Why episodes that ran at once could change each other's data, if they could. */
function sharesState(
  { config: { agent }, domain: { tools } }: Suite,
  { model }: Overrides,
): string | undefined {
  const served = tools.find(({ info, served }) => served?.server.shared && isWrite(info));
  if (served)
    return `${served.info.name} writes to an MCP server that all episodes share. If it keeps them apart, set "isolated: true" on it.`;
  // Whether an agent runs its tools by itself shows only once it has.
  const hasHooks = agent?.reset ?? agent?.state;
  const mayWrite = hasHooks || agent?.calls === 'hidden' || tools.some(({ info }) => isWrite(info));
  return agent && mayWrite && !agent.isolated && model !== OFFLINE
    ? 'Your agent may write to a back end that all episodes share. If it does not, set "agent.isolated: true".'
    : undefined;
}
