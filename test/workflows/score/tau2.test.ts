import { describe, expect, test } from 'vitest';
import { calls } from '../../support/model-server';
import { play } from '../../support/play';
import { scoreIn } from '../../support/score';
import { CANCEL, dataFolder, LOOK, messagesOf, results, TELECOM, task } from '../../support/tau2';
import { write } from '../../support/workspace';

/** The reward of one conversation: true, false, or null if it cannot be known. */
async function reward(definition, moves, { domain, ...simulation } = {}) {
  const dir = dataFolder();
  write(dir, {
    'results.json': JSON.stringify(
      results(definition, { messages: messagesOf(...moves), ...simulation }, domain),
    ),
  });
  const request = { tau2Data: dir };
  return (await scoreIn(dir, 'results.json', request)).run.episodes[0].outcome.goalAchieved;
}

const cancels = task({ actions: [LOOK, CANCEL] });

test.each(['max_steps', 'too_many_errors', 'timeout', 'agent_error', null])(
  'the ending %s scores nothing, even with no criteria or a call left open',
  async (termination_reason) => {
    expect(await reward(cancels, [CANCEL], { termination_reason })).toBe(false);
    expect(await reward(task(null), [messagesOf(CANCEL)[0]], { termination_reason })).toBe(false);
  },
);

test.each([[[CANCEL]], [[]]])('a fault of the infrastructure is ungraded (%#)', async (moves) => {
  expect(await reward(cancels, moves, { termination_reason: 'infrastructure_error' })).toBe(null);
});

test('no criteria scores 1, and an agent may end the conversation', async () => {
  expect(await reward(task(null), [CANCEL], { termination_reason: 'agent_stop' })).toBe(true);
});

describe('DB', () => {
  test.each([
    ['the write without the reads', cancels, [CANCEL], true],
    ['nothing', cancels, [LOOK], false],
    [
      'a write that was recorded as failed, which runs again',
      cancels,
      [{ ...CANCEL, error: true }],
      true,
    ],
    ['the write on the wrong side', cancels, [{ ...CANCEL, requestor: 'user' }], false],
    [
      'an unknown tool and a hand-over besides',
      cancels,
      [{ name: 'nope' }, CANCEL, { name: 'transfer_to_human_agents', arguments: { summary: 1 } }],
      true,
    ],
    [
      'a failing reference action, which is passed over',
      task({ actions: [CANCEL, CANCEL, { name: 'nope' }] }),
      [CANCEL],
      true,
    ],
    ['a change where actions is empty', task({ actions: [] }), [CANCEL], false],
    ['a change where actions and assertions are null', task({}), [CANCEL], true],
    ['a change where only actions is null', task({ env_assertions: [] }), [CANCEL], false],
    [
      'a wrong state that is not in the basis',
      task({ actions: [], reward_basis: ['COMMUNICATE'] }),
      [CANCEL],
      true,
    ],
  ])('%s', async (_, definition, moves, expected) => {
    expect(await reward(definition, moves)).toBe(expected);
  });

  test('initialization data is merged in first', async () => {
    const agent_data = { orders: { [CANCEL.arguments.order_id]: { status: 'delivered' } } };
    expect(
      await reward(
        task({ actions: [] }, { initial_state: { initialization_data: { agent_data } } }),
        [CANCEL],
      ),
    ).toBe(true);
  });

  test('earlier messages count on both sides, once', async () => {
    const definition = task(
      { actions: [] },
      { initial_state: { message_history: messagesOf(CANCEL) } },
    );
    expect([await reward(definition, [CANCEL]), await reward(definition, [])]).toEqual([
      true,
      false,
    ]);
  });
});

test.each([
  ['is missing', (messages) => messages.slice(0, 1)],
  ['is stray', (messages) => [...messages, messages[1]]],
  ['has another id', ([call, result]) => [call, { ...result, id: 'x' }]],
])('a result that %s leaves the goal unknown', async (_, damage) => {
  expect(await reward(cancels, damage(messagesOf(CANCEL)))).toBeNull();
});

describe('ACTION', () => {
  const wants = (more) => task({ actions: [{ ...CANCEL, ...more }], reward_basis: ['ACTION'] });
  const made = (args) => ({ ...CANCEL, arguments: args, error: true, requestor: 'user' });
  const { order_id } = CANCEL.arguments;

  test.each([
    ['a failed call on the other side', {}, CANCEL.arguments, true],
    ['a call that leaves an argument out', {}, { order_id }, true],
    ['a call that adds one', {}, { ...CANCEL.arguments, more: 1 }, false],
    ['another value', {}, { order_id, reason: 'x' }, false],
    [
      'another value outside compare_args',
      { compare_args: ['order_id'] },
      { order_id, reason: 'x' },
      true,
    ],
    ['a compared argument left out', { compare_args: ['reason'] }, { order_id }, false],
    ['any arguments, with empty compare_args', { compare_args: [] }, { x: 1 }, true],
  ])('%s', async (_, more, args, expected) => {
    expect(await reward(wants(more), [made(args)])).toBe(expected);
  });
});

test.each([
  ['1042', 'It is $1,042.', true],
  ['4', 'It is 1042.', true],
  ['Blue', 'It is BLUE.', true],
  ['1,042', 'It is 1,042.', false],
  ['84.50', 'It is 84.5.', false],
  ['blue', { role: 'user', content: 'blue' }, false],
])('COMMUNICATE: %j in %j is %s', async (value, said, expected) => {
  expect(await reward(task({ communicate_info: [value] }), [said])).toBe(expected);
});

test('NL_ASSERTION with no judge is unknown, unless it does not count or the rest fails', async () => {
  const judged = (reward_basis) =>
    task({ actions: [CANCEL], nl_assertions: ['It was kind.'], reward_basis });
  const both = judged(['DB', 'NL_ASSERTION']);
  expect([
    await reward(both, [CANCEL]),
    await reward(both, []),
    await reward(judged(['DB']), [CANCEL]),
  ]).toEqual([null, false, true]);
});

describe('telecom', () => {
  const line = TELECOM.agent.lines.find(({ status }) => status === 'Active');
  const { customer_id } = TELECOM.agent.customers.find(({ line_ids }) =>
    line_ids.includes(line.line_id),
  );
  const call = (func_name, args = {}, more = {}) => ({
    env_type: 'user',
    func_name,
    arguments: args,
    ...more,
  });
  const initial_state = {
    initialization_actions: [
      call('set_user_info', { name: 'A', phone_number: line.phone_number }),
      call('turn_data_off'),
    ],
  };
  const asserting = (...env_assertions) =>
    task({ env_assertions, reward_basis: ['ENV_ASSERTION'] }, { initial_state });
  const works = call('assert_mobile_data_status', { expected_status: true });
  const toggle = { name: 'toggle_data', requestor: 'user' };
  const telecom = { domain: 'telecom-workflow' };

  test("assertions see what the customer's calls did", async () => {
    expect(await reward(asserting(works), [toggle], telecom)).toBe(true);
    expect(await reward(asserting(works), [], telecom)).toBe(false);
    expect(await reward(asserting({ ...works, assert_value: false }), [], telecom)).toBe(true);
    // A missing requestor means the agent, whatever the role.
    const unmarked = messagesOf({ name: 'toggle_data' }).with(0, {
      role: 'user',
      tool_calls: [{ id: 'c0', name: 'toggle_data' }],
    });
    expect(await reward(asserting(works), unmarked, telecom)).toBe(false);
  });

  test('an assertion or a set-up that fails leaves the goal unknown', async () => {
    expect(
      await reward(
        asserting(call('assert_service_status', { expected_status: 'odd' })),
        [],
        telecom,
      ),
    ).toBeNull();
    expect(await reward(asserting(call('get_available_plan_ids')), [], telecom)).toBeNull();
    expect(
      await reward(
        { ...asserting(works), initial_state: { initialization_actions: [call('nope')] } },
        [],
        telecom,
      ),
    ).toBeNull();
  });

  test('the reference runs without sync, so a perfect run can fail DB', async () => {
    const suspend = {
      name: 'suspend_line',
      arguments: { customer_id, line_id: line.line_id, reason: 'x' },
    };
    expect(await reward(task({ actions: [suspend] }, { initial_state }), [suspend], telecom)).toBe(
      false,
    );
    expect(await reward(task({ actions: [toggle] }, { initial_state }), [toggle], telecom)).toBe(
      true,
    );
  });
});

describe('a live episode under grading: tau2', () => {
  const graded = { grading: 'tau2', user: { script: ['One.', 'Two.'] } };
  const cancel = calls('cancel_order', { order_id: 'W1' });

  test.each([
    ['hands over when done', {}, [cancel, calls('hand_over'), 'Bye.'], 'passed'],
    ['reaches the turn limit', { limits: { turns: 1 } }, [cancel, 'Done.'], 'failed'],
    ['makes ten failed calls', {}, [...Array(10).fill(calls('nope')), cancel, 'Done.'], 'failed'],
  ])('that %s', async (_, config, agent, verdict) => {
    expect((await play({ task: graded, config, agent })).verdict).toBe(verdict);
  });
});
