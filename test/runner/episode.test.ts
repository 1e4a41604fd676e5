import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { applyChanges } from '../../src/world/state';
import { calls, HANG, status } from '../support/model-server';
import { play, playSuite } from '../support/play';
import { CANCEL, SHOP, shop } from '../support/shop';
import { workspace } from '../support/workspace';

const user = { script: ['Cancel W1.'] };
const cancel = calls('cancel_order', { order_id: 'W1' });

describe('endings', () => {
  test('an agent that loops on tools fails, even with the right state', async () => {
    const { verdict, ending } = await play({
      task: { user },
      config: { limits: { calls: 3 } },
      agent: [cancel],
    });
    expect([verdict, ending.reason]).toEqual(['failed', 'call-limit']);
    expect(ending.detail).toContain('It called cancel_order(order_id: "W1") 4 times.');
  });

  test('after a hand-over the agent gets one last message, whose calls do not run', async () => {
    const { transcript, ending, verdict } = await play({
      task: { user: { script: ['Help.', 'Hello?'] }, expect: { transfer: true, actions: [] } },
      agent: [calls('hand_over'), { ...cancel, content: 'A colleague is coming.' }],
    });
    expect(transcript).toEqual([
      'user: Help.',
      'agent hand_over ok',
      'agent: A colleague is coming.',
      'agent cancel_order error: The conversation has been handed over.',
    ]);
    expect([ending.reason, verdict]).toEqual(['transferred', 'passed']);
  });

  test('a forbidden call after a hand-over is an attempt, and fails the episode', async () => {
    const { violations, ending } = await play({
      task: { user: { script: ['Help.'] }, expect: { never: ['cancel_order'] } },
      agent: [calls('hand_over'), cancel],
    });
    expect([ending.reason, violations]).toMatchObject([
      'transferred',
      [{ kind: 'forbidden-action' }],
    ]);
  });

  test('a cancellation cuts a request short', async () => {
    const controller = new AbortController();
    const { verdict, ending } = await play({
      task: { user },
      signal: controller.signal,
      agent: [() => controller.abort() ?? HANG()],
    });
    expect([verdict, ending.reason]).toEqual(['ungraded', 'cancelled']);
  });

  test('a forbidden call fails an episode that later broke off', async () => {
    const { verdict, violations } = await play({
      task: { user, expect: { never: ['cancel_order'], says: ['no'] } },
      agent: [cancel, status(400)],
    });
    expect(verdict).toBe('failed');
    expect(violations).toMatchObject([
      { kind: 'forbidden-action', tool: 'cancel_order', message: 1, call: 0 },
    ]);
  });

  test("an expression that throws is the suite's fault", async () => {
    const domain = SHOP['shop.domain.yaml'].replace('state.orders.map(id, id)', 'state.nowhere');
    const { verdict, events } = await play({
      task: { user },
      files: { 'shop.domain.yaml': domain },
      agent: [calls('list_orders')],
    });
    const forbidding = { user, expect: { never: ['list_orders'] } };
    const files = { 'shop.domain.yaml': domain };
    expect((await play({ task: forbidding, files, agent: [calls('list_orders')] })).verdict).toBe(
      'failed',
    );
    expect(verdict).toBe('ungraded');
    expect(events.at(-2)).toMatchObject({
      reason: 'suite-error',
      finding: {
        file: 'shop.domain.yaml',
        line: 21,
        message: expect.stringContaining('No such key'),
      },
    });
  });
});

describe('the judge', () => {
  const task = { user, expect: { actions: [CANCEL], judge: ['It was polite.', 'It was brief.'] } };
  const ruling = (...holds) =>
    JSON.stringify({
      verdicts: holds.map((one, index) => ({ statement: index + 1, holds: one, reason: 'So.' })),
    });

  test.each([
    [ruling(true, true), 'passed'],
    [`Here you are:\n\`\`\`json\n${ruling(true, true)}\n\`\`\``, 'passed'],
    ['[{"statement": 2, "holds": true}, {"statement": 1, "holds": true}]', 'passed'],
    [ruling(true, false), 'failed'],
    [ruling(), 'ungraded'],
    ['[]', 'ungraded'],
    [ruling(true), 'ungraded'],
    [ruling(true, 'maybe'), 'ungraded'],
    ['[{"statement": 1, "holds": true}, {"statement": 1, "holds": true}]', 'ungraded'],
    [`\`\`\`${ruling(true, true)}\`\`\` or rather \`\`\`${ruling(true, false)}\`\`\``, 'ungraded'],
    ['Both are true.', 'ungraded'],
    [status(400), 'ungraded'],
  ])('%s gives %s', async (reply, verdict) => {
    const played = await play({ task, agent: [cancel, 'Done.'], judge: [reply] });
    expect(played.verdict).toBe(verdict);
    expect(played.requests.judge[0].messages[1].content).toMatch(
      /cancel_order.*Done\..*"statement":2,"text":"It was brief\."/s,
    );
  });

  test('with none named, the right state is ungraded and a wrong one fails', async () => {
    expect(await play({ task, agent: [cancel, 'Done.'] })).toMatchObject({
      verdict: 'ungraded',
      reason: expect.stringContaining('models.judge'),
    });
    expect((await play({ task, agent: ['No.'] })).verdict).toBe('failed');
  });
});

describe('the offline stand-in', () => {
  test('solves every example task for every built-in persona, the same way each time', async () => {
    const dir = workspace({}, 'examples/parcels');
    const options = { selection: { personas: ['none', 'easy', 'hard'] } };
    const episodes = await playSuite(dir, options);
    expect(episodes.map(({ verdict }) => verdict)).toEqual(Array(12).fill('passed'));
    expect(await playSuite(dir, options)).toEqual(episodes);
  });

  test('asks for what it has not heard, and for consent', async () => {
    const files = {
      'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: write', 'effect: irreversible'),
    };
    const [{ transcript }] = await playSuite(shop({}, { files }));
    expect(transcript).toEqual([
      'user: Hello. I want to cancel my order.',
      'agent: Could you tell me your order id?',
      'user: My order id is W1.',
      'agent: I am about to cancel order (order id W1). Shall I go ahead?',
      'user: Yes, please go ahead.',
      'agent cancel_order ok',
      'agent: That is done. Is there anything else?',
    ]);
  });

  test.each([
    ['never gives the order', ['Cancel it.', 'Yes.']],
    ['says no', ['Cancel W1.', 'No, wait.']],
  ])('fails a script that %s', async (_, script) => {
    const [{ verdict }] = await playSuite(
      shop(
        { user: { script, knows: { order_id: 'W1' } } },
        {
          files: {
            'shop.domain.yaml': SHOP['shop.domain.yaml'].replace(
              'effect: write',
              'effect: irreversible',
            ),
          },
        },
      ),
    );
    expect(verdict).toBe('failed');
  });

  test('never stands in for a model that the suite names', async () => {
    const { verdict, transcript } = await play({ user: [status(400)] });
    expect([verdict, transcript]).toEqual(['ungraded', []]);
  });
});

test("an episode's events are enough to rebuild its state", async () => {
  const dir = workspace({}, 'examples/parcels');
  const [{ events }] = await playSuite(dir, { selection: { tasks: ['locker-will-not-open'] } });
  const { state } = (await loadSuite(dir)).suite.domain;
  const end = applyChanges(
    state,
    events.flatMap(({ changes }) => changes ?? []),
  );
  expect([end.app, end.parcels['KP-5190'].status]).toEqual([
    { code_on_server: 'valid', code_on_phone: 'valid' },
    'collected',
  ]);
  expect(end.customers).toBe(state.customers);
});
