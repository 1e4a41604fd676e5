import { expect, onTestFinished, test, vi } from 'vitest';
import { ModelError, RETRY } from '../../src/models/chat-model';
import { Gate, retrying } from '../../src/models/retry';
import { HANG, status } from '../support/model-server';
import { competent, playOn, refusal } from './support';

test('a 503 is waited out for more than three tries, whatever its words, and the wait is told', {
  tags: 'slow',
}, async () => {
  const agent = [
    status(503, 'Loading model'),
    status(503, { error: { message: 'The model does not support tools yet' } }),
    status(200, { error: { code: 503, message: 'Soon' } }),
    competent,
  ];
  const { verdict, told } = await playOn({}, { agent });
  expect([verdict, told]).toEqual([
    'passed',
    Array(3).fill(expect.stringContaining('All calls to it wait')),
  ]);
});

test.each([undefined, 1000])(
  'a server that is not ready gets over a minute (Retry-After: %s)',
  async (afterMs) => {
    vi.useFakeTimers({ toFake: ['Date'], now: 0 });
    onTestFinished(() => void vi.useRealTimers());
    const gate = {
      passed: 0,
      tell() {},
      pass: (work) => work(),
      close: (ms) => vi.setSystemTime(Date.now() + ms),
    };
    const recovery = { type: 'retry', busy: true, notReady: true, afterMs };
    const work = () => Promise.reject(new ModelError('Loading.', recovery));
    await expect(retrying(work, new AbortController().signal, gate)).rejects.toMatchObject({
      recovery: { type: 'stop' },
    } satisfies Partial<ModelError>);
    expect(Date.now()).toBeGreaterThan(60_000);
  },
);

test.each([
  [429, 'Request too large for m'],
  [413, 'Request too large for m'],
  [429, 'Tokens a minute: Limit 6,000, Used 0, Requested 14,200'],
])('a request that can never fit is not sent again: %d %s', async (code, words) => {
  const { verdict, reason, requests, told } = await playOn({}, { agent: [refusal(words, code)] });
  expect([verdict, requests.agent.length, told]).toEqual(['ungraded', 1, []]);
  expect(reason).toContain(words);
});

test('one that only has to wait its turn is', async () => {
  const agent = [refusal('Limit 6000, Used 5000, Requested 2000', 429), competent];
  expect((await playOn({}, { agent })).verdict).toBe('passed');
});

test('a timeout and each retry are told, with the cause, the try and the wait', async () => {
  const config = { limits: { timeout: 0.3 } };
  const { told } = await playOn({}, { agent: [HANG, status(500), competent], config });
  expect(told.slice(0, 2).map((notice) => notice.replace(/^m at \S+ /, ''))).toEqual([
    'gave no reply within 0.3 s (limits.timeout). Try 2 of 3 starts in under 1 s.',
    'answered 500 (Internal Server Error): It went wrong. Try 3 of 3 starts in 1 s.',
  ]);
});

test('many calls that fail alike are told once a minute, though each error has its own id', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const told = [];
  const gate = new Gate((notice) => told.push(notice));
  let id = 0;
  const work = () => Promise.reject(new ModelError(`Request ${id++} failed.`, RETRY));
  const fail = () => retrying(work, new AbortController().signal, gate).catch(() => {});
  await Promise.all(Array.from({ length: 200 }, fail));
  expect([id, told.length]).toEqual([600, 2]);
  vi.setSystemTime(Date.now() + 60_000);
  await fail();
  expect(told).toHaveLength(4);
});
