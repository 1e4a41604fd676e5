// The worker's half of a call to one of VS Code's models. The editor's tests have the other half.

import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { absorb, emptyRun } from '../../src/events/run';
import { outcomeOf } from '../../src/metrics/verdict';
import type { EditorReply } from '../../src/models/editor-model';
import { Engine } from '../../src/views/worker/engine';
import { shop } from '../support/shop';
import { ROOT } from '../support/workspace';

const MODEL = { name: 'family-1', api: 'vscode' };
const says = (text) => ({ type: 'reply', text, calls: [] });

/** Plays the shop on a real worker thread, whose calls `model` answers. */
async function playWith(model, { task, config, signal } = {}) {
  const engine = new Engine(join(ROOT, 'dist/worker.js'), { model });
  onTestFinished(() => engine.dispose());
  const dir = shop(
    { user: { script: ['Cancel W1.'] }, ...task },
    { config: { models: { agent: MODEL }, ...config } },
  );
  let run;
  const onProgress = (told) => {
    if (['draft', 'notice', 'ended-episodes'].includes(told.type)) return;
    run ??= emptyRun(told);
    absorb(run, told);
  };
  const input = { dir, unsaved: {}, overrides: {}, keys: {}, selection: {} };
  await engine.ask('run', input, { signal, onProgress });
  return [...run.episodes.values()].map(outcomeOf);
}

test('the customer and the judge can run on it too, and none is sent a system message', async () => {
  const asked = [];
  const lines = ['Cancel W1.', '<think>Hm.</think>No.', '###STOP###'];
  const model = async ({ name, messages }) => {
    asked.push([name, messages[0].role, messages[0].text.split(' ', 2).join(' ')]);
    return says(lines.shift() ?? '{}');
  };
  const models = { agent: MODEL, judge: { ...MODEL, name: 'judge-1' } };
  await playWith(model, { task: { user: { goal: 'Cancel W1.' } }, config: { models } });
  expect(asked.slice(0, 4)).toEqual([
    ...Array(3).fill(['family-1', 'user', 'You are']),
    ['judge-1', 'user', 'You judge'],
  ]);
});

test('a call that times out is withdrawn, and so is one whose run is cancelled', async () => {
  const run = new AbortController();
  const signals = [];
  const model = (_, { signal }) => {
    if (signals.push(signal) === 2) run.abort();
    return new Promise(() => {});
  };
  const [{ ending }] = await playWith(model, {
    config: { limits: { timeout: 0.2 } },
    signal: run.signal,
  });
  expect(ending.reason).toBe('cancelled');
  expect(signals.filter(({ aborted }) => !aborted)).toEqual([]);
});

test('a lasting failure is not retried, and names the model', async () => {
  let calls = 0;
  const model = async () => {
    calls++;
    return {
      type: 'failure',
      message: 'needs your consent',
      recovery: { type: 'stop' },
    } satisfies EditorReply;
  };
  const [{ verdict, reason }] = await playWith(model);
  expect([verdict, calls]).toEqual(['ungraded', 1]);
  expect(reason).toContain('family-1 in VS Code needs your consent.');
});

test.each([
  ['nothing but reasoning', says('<thought>Hm.</thought>'), 'empty reply'],
  [
    'an integer that VS Code has rounded',
    {
      ...says(''),
      calls: [{ id: 'a', name: 'get_order', arguments: '{"order_id":9007199254740992}' }],
    },
    'too long',
  ],
])('a reply with %s leaves the episode ungraded', async (_, reply, words) => {
  const [{ verdict, reason }] = await playWith(async () => reply);
  expect([verdict, reason]).toEqual(['ungraded', expect.stringContaining(words)]);
});
