import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { randomFrom } from '../../src/base/data/random';
import { rehearse } from '../support/cli';
import { calls, status } from '../support/model-server';
import { modelServer } from '../support/play';
import { CANCEL, shop } from '../support/shop';

const [TASKS, TRIALS] = [100, 10];
const half = (response) =>
  response.writeHead(200, { 'content-length': 900 }).write('{"choices": [');

const answer = (message, finish_reason = 'stop', usage?) =>
  status(200, { choices: [{ message, finish_reason }], usage });

/** Each one that carries a message carries one that would turn the verdict if it were taken. */
const FAULTS = {
  500: () => status(500),
  503: () => status(503, '<html>Service Unavailable</html>'),
  429: () => status(429, undefined, { 'retry-after': '0.02' }),
  dropped: () => (_, response) => void response.destroy(),
  'no choices': () => status(200, { choices: [] }),
  'error in a 200': () => status(200, { error: { message: 'Overloaded' } }),
  html: () => status(200, '<html>Sign in</html>'),
  stalled: () => (_, response) => void half(response),
  cut: () => (_, response) => {
    half(response);
    response.socket.end();
  },
  length: (message) => answer(message, 'length'),
  model_length: (message) => answer(message, 'model_length'),
  SAFETY: (message) => answer(message, 'SAFETY'),
  loading: () => status(503, { error: { message: 'Loading model' } }),
  empty: () => answer({ content: ' ' }),
  'only reasoning': () => answer({ content: null, reasoning: 'SECRET' }),
  'unclosed reasoning': () => answer({ content: '<thinking>SECRET' }),
  // These three are not tried again.
  markup: ({ tool_calls }) =>
    answer({ content: `<tool_call>${JSON.stringify(tool_calls[0].function)}</tool_call>` }),
  'too large': () => status(429, { error: { message: 'Request too large' } }),
  'cut prompt': (message) => answer(message, 'stop', { prompt_tokens: 512, completion_tokens: 9 }),
};

/** Odd, but to be taken as they are meant. */
const ODDITIES = [
  (order_id) => calls('cancel_order', { order_id }),
  (order_id) => ({
    tool_calls: [{ id: 'a', function: { name: 'cancel_order', arguments: { order_id } } }],
  }),
  (order_id) => ({
    tool_calls: [
      { id: '', function: { name: 'list_orders', arguments: '' } },
      { id: '', function: { name: 'get_order', arguments: '{"order_id": ' } },
      { function: { name: 'cancel_order', arguments: JSON.stringify({ order_id }) } },
    ],
  }),
  (order_id) => ({ function_call: { name: 'cancel_order', arguments: { order_id } } }),
  (order_id) => ({ content: [{ type: 'tool_use', name: 'cancel_order', input: { order_id } }] }),
];
const THOUGHTS = ['', '<think>SECRET</think>', 'SECRET[/THINK]', '<reasoning>SECRET</reasoning>'];

/** The agent cancels the wrong order in every third task. */
const passes = (task) => Number(task.slice(1)) % 3 > 0;

test('1,000 episodes on a server that fails one request in five get no wrong verdict', {
  tags: 'slow',
  timeout: 600_000,
}, async ({ annotate }) => {
  const random = randomFrom('faulty server', 1);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const served = { requests: 0, faults: {}, failing: 0.2 };
  const agent = (body, response) => {
    served.requests++;
    const [, task] = /I am (\w+)/.exec(body.messages[1].content);
    const [meant, other] = passes(task) ? ['W1', 'W2'] : ['W2', 'W1'];
    if (random() < served.failing) {
      const fault = pick(Object.keys(FAULTS));
      served.faults[fault] = (served.faults[fault] ?? 0) + 1;
      return FAULTS[fault](ODDITIES[0](other))(body, response);
    }
    return body.messages.at(-1).role === 'tool' ? `${pick(THOUGHTS)}Done.` : pick(ODDITIES)(meant);
  };
  const server = await modelServer({ agent: [agent] });
  const tasks = Array.from({ length: TASKS }, (_, at) => ({
    id: `t${at}`,
    user: { script: [`I am t${at}. Cancel W1.`] },
    expect: { actions: [CANCEL], never_says: ['SECRET'] },
  }));
  const config = { models: { agent: { name: 'm', base_url: server.url } }, limits: { timeout: 2 } };
  const dir = shop(
    {},
    {
      config,
      files: { 'a.task.yaml': stringify({ tasks }), 'prompt.md': 'Be kind to all. '.repeat(300) },
    },
  );
  const sweep = async (...flags) => {
    const { code, json } = await rehearse([
      'sweep',
      dir,
      '--json',
      '--concurrency',
      '32',
      ...flags,
    ]);
    const wrong = json.episodes.filter(
      ({ task, verdict }) => verdict !== 'ungraded' && (verdict === 'passed') !== passes(task),
    );
    const ids = new Set(json.episodes.map(({ id }) => id));
    expect([code, json.stopped, wrong, ids.size]).toEqual([1, undefined, [], TASKS * TRIALS]);
    return json;
  };

  const first = await sweep('--trials', String(TRIALS));
  const { ungraded } = first.summary;
  const { requests } = served;
  expect(Object.keys(served.faults).sort()).toEqual(Object.keys(FAULTS).sort());
  // About one call in 25 meets a lasting fault, or three in a row. Without retries a third of the episodes would be ungraded.
  expect(ungraded).toBeGreaterThan(0);
  expect(ungraded).toBeLessThan(150);

  served.failing = 0;
  const resumed = await sweep('--resume');
  expect([resumed.run, resumed.summary]).toEqual([
    first.run,
    { passed: 660, failed: 340, ungraded: 0 },
  ]);
  // An episode takes two calls, and a loaded machine may let some of them time out.
  expect(served.requests - requests).toBeLessThanOrEqual(ungraded * 2 * 3);
  const toResume = served.requests - requests;

  // A fresh sweep is served wholly from the cache, so a bad reply there would show in its verdicts.
  const again = await sweep('--trials', String(TRIALS));
  expect([again.summary, served.requests - requests]).toEqual([resumed.summary, toResume]);
  const faults = Object.values(served.faults).reduce((sum, times) => sum + times);
  await annotate(JSON.stringify({ requests, faults, ...first.summary, toResume }));
});
