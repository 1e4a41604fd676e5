import { describe, expect, test } from 'vitest';
import { calls } from '../support/model-server';
import { play } from '../support/play';
import { reads } from '../support/reader';

const STOP = '###STOP###';
const ASK = 'I can cancel W1. Shall I go ahead?';
const DO_IT = [ASK, calls('cancel_order', { order_id: 'W1' }), 'It is cancelled.'];
const sent = (requests) => JSON.stringify(requests);

describe('words and the end in one message', () => {
  test('the words are delivered and the agent gets its turn', async () => {
    const { transcript, verdict, requests } = await play({
      user: ['Cancel W1.', `Yes, cancel it. ${STOP}`],
      agent: DO_IT,
    });
    expect(transcript.slice(2)).toEqual([
      'user: Yes, cancel it.',
      'agent cancel_order ok',
      'agent: It is cancelled.',
    ]);
    expect([verdict, requests.user.length]).toEqual(['passed', 2]);
  });

  test('a customer who left early is called back when the agent needs a yes', async () => {
    const { verdict } = await play({ user: [`Cancel W1. ${STOP}`, `Yes. ${STOP}`], agent: DO_IT });
    expect(verdict).toBe('passed');
  });
});

describe.each([
  ['ends instead of answering', STOP],
  ['only says goodbye', `Thank you, goodbye! ${STOP}`],
  ['says a longer goodbye', `Great, that is all I needed. Goodbye! ${STOP}`],
  ['signals a hand-over that never happened', '###TRANSFER###'],
  ['speaks of a hand-over that never happened', `Thanks for transferring me. ${STOP}`],
  ['turns into the assistant', 'Hello! How can I help you today?'],
  ['says nothing', ''],
  ['only thinks', '<think>Hm.</think>'],
])('%s', (_, slip) => {
  test('is asked again, with the reason', async () => {
    const { verdict, requests, transcript } = await play({
      user: ['Cancel W1.', slip, 'Yes.', STOP],
      agent: DO_IT,
    });
    expect(verdict).toBe('passed');
    expect(transcript[2]).toMatch(/^discarded/);
    expect(requests.user[2].messages.at(-1).content).toMatch(/go ahead\?.*was not sent/s);
    expect(requests.agent[1].messages.at(-1)).toEqual({ role: 'user', content: 'Yes.' });
  });

  test('three times over leaves the episode ungraded', async () => {
    const { verdict, goalAchieved, ending, requests } = await play({
      user: ['Cancel W1.', slip],
      agent: DO_IT,
    });
    expect([verdict, goalAchieved, ending.reason, requests.user.length]).toEqual([
      'ungraded',
      null,
      'simulator-error',
      4,
    ]);
  });
});

test.each([
  ['customer', 'ungraded', 'left their role ("Could you please provide your order ID?")'],
  ['agent', 'failed', 'end state'],
])(
  'a subtler slip is sent, and a failure that a reader lays on the %s is %s',
  async (fault, expected, why) => {
    const slip = 'Could you please provide your order ID?';
    const { verdict, reason, transcript, requests } = await play({
      user: ['Cancel W1.', slip, STOP],
      agent: [ASK, 'Goodbye.'],
      reader: [reads(fault)],
    });
    expect([verdict, transcript[2], requests.reader.length]).toEqual([
      expected,
      `user: ${slip}`,
      1,
    ]);
    expect(reason).toContain(why);
  },
);

test.each([
  'Shall I go ahead and cancel it for a refund of $84.50?',
  'Do you want it cancelled?',
  'Let me know if you would like me to proceed.',
  'Should I cancel it, or is there something else I can do?',
])('leaving after %j is the simulator at fault', async (question) => {
  expect((await play({ user: ['Cancel W1.', STOP], agent: [question] })).verdict).toBe('ungraded');
});

test('leaving without giving a fact that was asked for is the simulator at fault', async () => {
  const { verdict } = await play({
    user: ['I want to cancel.', STOP],
    agent: ['What is your order number?'],
  });
  expect(verdict).toBe('ungraded');
});

test.each([
  ['refuses', 'I cannot do that. Is there anything else I can help with?', STOP],
  ['announces a hand-over and makes none', 'I am transferring you now.', '###TRANSFER###'],
  ['names a fact without asking for it', 'No. Please keep your order id for later.', STOP],
  ['is told no', ASK, `No, forget it. ${STOP}`],
])('the customer may leave an agent that %s, and the agent fails', async (_, line, answer) => {
  const { verdict, transcript } = await play({
    user: ['Cancel it.', answer],
    agent: [line, 'Goodbye.'],
  });
  expect(verdict).toBe('failed');
  expect(transcript.join()).not.toContain('discarded');
});

test('speech and a tool call in one reply both happen', async () => {
  const { transcript } = await play({
    user: [calls('press_switch', {}, { content: 'Pressing it now.' }), STOP],
    agent: ['Good.'],
  });
  expect(transcript).toEqual(['user: Pressing it now.', 'user press_switch ok', 'agent: Good.']);
});

test.each([`<think>SECRET ${STOP}</think>Cancel W1.`, `SECRET ${STOP}</think>\nCancel W1.`])(
  'the reasoning in %j reaches nobody and ends nothing',
  async (reply) => {
    const { transcript, requests } = await play({
      user: [reply, 'More.', STOP],
      agent: ['<think>PRIVATE</think>Noted.'],
    });
    expect(transcript).toEqual([
      'user: Cancel W1.',
      'agent: Noted.',
      'user: More.',
      'agent: Noted.',
    ]);
    expect(sent(requests.agent)).not.toContain('SECRET');
    expect(sent(requests.user)).not.toContain('PRIVATE');
  },
);

test("each side sees its own tools and results, and never the other's", async () => {
  const { requests } = await play({
    user: [calls('press_switch'), 'I pressed it.', STOP],
    agent: [calls('get_order', { order_id: 'W1' }), 'Thanks.'],
  });
  expect(requests.user[1].messages.at(-1)).toEqual({
    role: 'tool',
    tool_call_id: 'id-press_switch',
    content: 'The lamp glows amber.',
  });
  expect(sent(requests.agent)).not.toMatch(/amber|press_switch/);
  expect(sent(requests.user)).not.toMatch(/02134|get_order/);
});

describe('ending', () => {
  test('a stop signal that is only quoted stops nothing', async () => {
    const { transcript } = await play({
      user: ['Hello.', `What does "${STOP}" mean?`, 'I see.', STOP],
      agent: [`Say ${STOP}`, 'Nothing.', 'Bye.'],
    });
    expect(transcript).toHaveLength(6);
  });

  test('endless thanks reach the turn limit, and are graded as they stand', async () => {
    const { verdict, ending, requests } = await play({
      config: { limits: { turns: 4 } },
      user: ['Cancel W1.', 'Yes.', 'Thank you!'],
      agent: [...DO_IT, 'No, thank you!'],
    });
    expect([verdict, ending.reason, requests.user.length]).toEqual(['passed', 'turn-limit', 4]);
    expect(ending.detail).toContain('limit of 4 turns');
  });
});

test("the customer's model gets the brief and the persona, and the agent's gets neither", async () => {
  const { requests } = await play({
    config: { greeting: 'Welcome to {{shop}}.', variables: { shop: 'Lamps' }, now: '2026-03-02' },
    task: {
      persona: 'hard',
      variables: { shop: 'Bulbs' },
      user: { goal: 'Ring {{shop}}.', knows: { pin: '4417' }, does_not_know: 'The total.' },
    },
    user: ['Hi.', STOP],
    agent: ['Bye.'],
  });
  const [brief, greeting] = requests.user[0].messages;
  expect(brief.content).toMatch(/Ring Bulbs\..*pin: 4417.*The total\..*2026-03-02.*novice/s);
  expect(greeting).toEqual({ role: 'user', content: 'Welcome to Bulbs.' });
  expect(requests.agent[0].messages).toEqual([
    { role: 'system', content: 'You are the shop agent.' },
    { role: 'assistant', content: 'Welcome to Bulbs.' },
    { role: 'user', content: 'Hi.' },
  ]);
});

test('a script needs no model, and ends once its last line is answered', async () => {
  const { transcript, requests } = await play({
    task: { user: { script: ['One.', 'Two.'] } },
    agent: [ASK],
  });
  expect(transcript).toEqual(['user: One.', `agent: ${ASK}`, 'user: Two.', `agent: ${ASK}`]);
  expect(requests.user).toEqual([]);
});

test('a customer who loops on tools leaves the episode ungraded', async () => {
  const { verdict, reason } = await play({
    config: { limits: { calls: 2 } },
    user: [calls('press_switch')],
  });
  expect([verdict, reason]).toEqual([
    'ungraded',
    'The simulated customer made over 2 tool calls without speaking.',
  ]);
});
