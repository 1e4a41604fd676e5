import { describe, expect, test } from 'vitest';
import { calls, delta, HANG, status, stream } from '../support/model-server';
import { play } from '../support/play';

const task = { user: { script: ['Cancel W1.'] } };
const call = (name, args, id) => ({ id, type: 'function', function: { name, arguments: args } });
const historyCalls = ({ messages }) => messages.flatMap(({ tool_calls }) => tool_calls ?? []);

describe('arguments', () => {
  test.each([
    ['as an object', call('cancel_order', { order_id: 'W1' }, 'a'), 'agent cancel_order ok'],
    ['as an empty text', call('list_orders', '', 'a'), 'agent list_orders ok'],
    ['left out', call('list_orders', undefined, 'a'), 'agent list_orders ok'],
    [
      'with null for an optional one',
      call('cancel_order', '{"order_id": "W1", "note": null}', 'a'),
      'agent cancel_order ok',
    ],
    [
      'as broken JSON',
      call('cancel_order', '{"order_id": ', 'a'),
      'must be a JSON object, but they were: {"order_id":',
    ],
    ['as a list', call('list_orders', '[1]', 'a'), 'must be a JSON object'],
    [
      'of the wrong type',
      call('get_order', '{"order_id": 1}', 'a'),
      '"order_id" must have type "string", not "number"',
    ],
    ['misspelt', call('get_order', '{"orderId": "W1"}', 'a'), 'Did you mean "order_id"?'],
    ['missing', call('get_order', '{}', 'a'), 'The argument "order_id" is missing.'],
    [
      "for the customer's tool",
      call('press_switch', '{}', 'a'),
      'There is no tool "press_switch".',
    ],
  ])('%s', async (_, made, result) => {
    const { transcript, requests } = await play({ task, agent: [{ tool_calls: [made] }, 'Done.'] });
    expect(transcript[1]).toContain(result);
    const [, next] = requests.agent;
    expect(next.messages.at(-1).content.startsWith('Error: ')).toBe(!result.endsWith('ok'));
    expect(JSON.parse(historyCalls(next)[0].function.arguments)).toBeTypeOf('object');
  });
});

test('calls get unique ids and run in order', async () => {
  const get = (id) => call('get_order', '{"order_id": "W1"}', id);
  const first = [
    get(''),
    call('cancel_order', '{"order_id": "W1"}', 'x'),
    get('x'),
    get(undefined),
  ];
  const { requests } = await play({
    task,
    agent: [{ tool_calls: first }, { tool_calls: [get('x')] }, 'Done.'],
  });
  const last = requests.agent.at(-1);
  const ids = historyCalls(last).map(({ id }) => id);
  const results = last.messages.filter(({ role }) => role === 'tool');
  expect(new Set(ids.filter(Boolean)).size).toBe(5);
  expect(results.map(({ tool_call_id }) => tool_call_id)).toEqual(ids);
  expect(results.map(({ content }) => JSON.parse(content).status)).toEqual([
    'open',
    undefined,
    'cancelled',
    'cancelled',
    'cancelled',
  ]);
});

test('text and a call are one message, and the customer cannot answer in between', async () => {
  const { transcript, requests } = await play({
    user: ['Cancel W1.', 'Oh. ###STOP###'],
    agent: [calls('cancel_order', { order_id: 'W1' }, { content: 'Shall I?' }), 'Done.'],
  });
  expect(transcript.slice(1, 5)).toEqual([
    'agent: Shall I?',
    'agent cancel_order ok',
    'agent: Done.',
    'user: Oh.',
  ]);
  expect(requests.agent[1].messages.slice(2)).toMatchObject([
    { role: 'assistant', content: 'Shall I?', tool_calls: [{}] },
    { role: 'tool' },
  ]);
  expect(requests.user[1].messages.at(-1).content).toBe('Shall I?\n\nDone.');
});

test('a server that needs no key gets none', async () => {
  const { headers, transcript } = await play({ task, agent: ['Hello.'] });
  expect([headers[0].authorization, transcript[1]]).toEqual([undefined, 'agent: Hello.']);
});

test("a provider's additions go back to the same side only", async () => {
  const signed = { ...call('list_orders', '{}', 'a'), extra_content: { signature: 'SIGNED' } };
  const { requests } = await play({
    user: ['Hi.', '###STOP###'],
    agent: [{ reasoning_content: 'PONDERED', tool_calls: [signed] }, 'Done.'],
  });
  expect(requests.agent[1].messages[2]).toMatchObject({
    reasoning_content: 'PONDERED',
    tool_calls: [signed],
  });
  expect(JSON.stringify(requests.user)).not.toMatch(/SIGNED|PONDERED/);
});

describe('a server in trouble', () => {
  test('a passing fault is retried', async () => {
    const { verdict } = await play({
      task,
      agent: [status(503), calls('cancel_order', { order_id: 'W1' }), 'Done.'],
    });
    expect(verdict).toBe('passed');
  });

  test('an empty error beside a whole message is no fault', async () => {
    const answer = status(200, { error: {}, choices: [{ message: { content: 'Hello.' } }] });
    expect((await play({ task, agent: [answer] })).transcript[1]).toBe('agent: Hello.');
  });

  test.for([
    [status(500), 3, 'answered 500 (Internal Server Error): It went wrong'],
    [status(200, '<html>Sign in</html>'), 3, 'answered without a message: a web page'],
    [status(200, { error: { message: 'Overloaded' } }), 3, 'Overloaded'],
    [
      status(200, { choices: [{ message: { content: 'Half' }, finish_reason: 'length' }] }),
      3,
      'cut its reply short',
    ],
    [
      status(200, { choices: [{ message: { content: '' }, finish_reason: 'error' }] }),
      3,
      'did not finish',
    ],
    [HANG, 3, 'no reply within'],
    [status(401), 1, 'No key was sent'],
    [status(404), 1, "Check the model's name"],
    [status(429, { error: { message: 'Pay up', code: 'insufficient_quota' } }), 1, 'Pay up'],
    [status(429, undefined, { 'retry-after': '10800' }), 1, 'answered 429'],
  ])('fault %# leaves the episode ungraded, and says why', async ([reply, tries, words]) => {
    const config = reply === HANG ? { limits: { timeout: 0.5 } } : {};
    const { verdict, reason, requests } = await play({ task, config, agent: [reply] });
    expect([verdict, requests.agent.length]).toEqual(['ungraded', tries]);
    expect(reason).toContain(words);
  });
});

describe('streaming', () => {
  const streamed = async (agent) => {
    const drafts = [];
    const played = await play({ task, agent, onDraft: ({ text }) => drafts.push(text) });
    return { ...played, drafts };
  };

  test('gives growing drafts without the reasoning, and the same episode', async () => {
    const { drafts, verdict, events } = await streamed([
      calls('cancel_order', { order_id: 'W1' }),
      '<think>Hm hm</think> All done now.',
    ]);
    expect(drafts.filter(Boolean)).toEqual(['All', 'All done', 'All done now.']);
    expect([verdict, events.at(-3).usage.output]).toEqual(['passed', 7]);
  });

  test('keeps apart two calls that share an index', async () => {
    const pieces = [call('list_orders', '{}'), call('cancel_order', { order_id: 'W1' })].map(
      (one) => delta({ tool_calls: [{ index: 0, ...one }] }),
    );
    const { transcript } = await streamed([
      (_, response) => stream(response, [...pieces, delta({}, 'tool_calls')]),
      'Done.',
    ]);
    expect(transcript.slice(1, 3)).toEqual(['agent list_orders ok', 'agent cancel_order ok']);
  });

  test.each([
    ['ignores it', status(200, { choices: [{ message: { content: 'Whole.' } }] })],
    ['refuses it', status(400, { error: { message: 'Unknown parameter: stream_options' } })],
    [
      'garbles a piece once',
      (_, response) => {
        stream(response, [delta({ content: 'Wh' })], { open: true });
        response.write('data: {"choices": [{"del\n\n');
        stream(response, [delta({ content: '.' }, 'stop')]);
      },
    ],
    ['breaks off once', (_, response) => stream(response, [delta({ content: 'Wh' })])],
  ])('copes with a server that %s', async (_, first) => {
    expect((await streamed([first, 'Whole.'])).transcript[1]).toBe('agent: Whole.');
  });
});
