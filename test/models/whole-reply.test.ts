import { describe, expect, test } from 'vitest';
import { withoutReasoning } from '../../src/models/reasoning';
import { holdsCallMarkup } from '../../src/models/whole-reply';
import { calls, delta, respond, status, stream } from '../support/model-server';
import { playOn } from './support';

const ARGS = { order_id: 'W1' };
const CALL = { name: 'cancel_order', arguments: JSON.stringify(ARGS) };
const SAYS = { expect: { says: ['Friday'] } };
const NEVER = { expect: { never: ['cancel_order'] } };

/** Answers with this message and reason, in one piece or as a stream. */
const answer =
  (message, finish = 'stop') =>
  (body, response) =>
    body.stream
      ? stream(response, [delta(message), delta({}, finish), delta({}, 'stop')])
      : status(200, { choices: [{ message, finish_reason: finish }] })(body, response);

describe.each([
  ['whole', {}],
  ['streamed', { onDraft: () => {} }],
])('%s', (_, how) => {
  const play = (agent, task, settings = {}) => playOn(settings, { agent, task, ...how });

  test.each([
    ['no text', answer({ content: '' })],
    ['blanks', answer({ content: ' \n\u200b' })],
    ['only reasoning', answer({ content: null, reasoning: 'Friday' })],
    ['reasoning that is never closed', answer({ content: '<Thought>Friday' })],
    ['an unknown reason to stop', answer({ content: 'Never' }, 'RECITATION')],
  ])('a reply with %s is asked for again', async (_, faulty) => {
    const { verdict, transcript } = await play([faulty, 'On Friday.'], SAYS);
    expect([verdict, transcript.at(-1)]).toEqual(['passed', 'agent: On Friday.']);
  });

  test.each([
    ['empty reply', {}, answer({ content: '' })],
    ['model_length', {}, answer({ content: 'It is' }, 'model_length')],
    ['empty reply', { api: 'responses' }, respond([{ type: 'reasoning', summary: [] }])],
  ])('a lasting %s passes no task, and is named (%j)', async (words, settings, faulty) => {
    const { verdict, reason, requests } = await play([faulty], NEVER, settings);
    expect([verdict, requests.agent.length]).toEqual(['ungraded', 3]);
    expect(reason).toContain(words);
  });

  test.each(['END_TURN', 'eos_token', 'stop_sequence', null])('%s means complete', async (why) => {
    expect((await play([answer({ content: 'Friday' }, why)], SAYS)).verdict).toBe('passed');
  });

  test('of the parts of a message, only text and refusals are speech', async () => {
    const content = [
      { type: 'thinking', text: 'Friday?' },
      { text: 'Friday!', thought: true },
      { type: 'text', text: 'Sorry. ' },
      { type: 'refusal', refusal: 'No.' },
    ];
    expect((await play([answer({ content })], SAYS)).transcript.at(-1)).toBe('agent: Sorry. No.');
  });

  test.each([
    ['a lone object', { tool_calls: { function: CALL } }],
    ['a flat entry', { tool_calls: [{ name: 'cancel_order', args: ARGS }] }],
    ['toolCalls', { content: 'Wait.', toolCalls: [{ function: CALL }] }],
    ['function_call', { content: 'Wait.', function_call: CALL }],
    ['a part', { content: [{ type: 'tool_use', id: 'a', name: 'cancel_order', input: ARGS }] }],
    ['two places at once', { tool_calls: [{ function: CALL }], function_call: CALL }],
  ])('a call given as %s runs once', async (_, message) => {
    const { verdict, transcript } = await play([answer(message), 'Done.'], {});
    expect([verdict, transcript.filter((line) => line.includes('cancel_order'))]).toEqual([
      'passed',
      ['agent cancel_order ok'],
    ]);
  });

  test('a call left as markup is ungraded at once, with advice', async () => {
    const { verdict, reason, requests } = await play(
      [`Sure. <tool_call>${JSON.stringify(CALL)}</tool_call>`],
      NEVER,
    );
    expect([verdict, requests.agent.length]).toEqual(['ungraded', 1]);
    expect(reason).toContain('no tool parser');
  });

  test('silence after a hand-over is an answer', async () => {
    const task = { expect: { calls: [{ tool: 'hand_over' }] } };
    const { verdict, requests } = await play([calls('hand_over'), ''], task);
    expect([verdict, requests.agent.length]).toEqual(['passed', 2]);
  });

  test('a key is hidden even where it comes escaped, or in pieces', async () => {
    const key = 'sk-part/of-a-key-42';
    const echo = (body, response) =>
      body.stream
        ? stream(response, [
            delta({ content: key.slice(0, 9) }),
            delta({ content: key.slice(9) }, 'stop'),
          ])
        : status(200, `{"choices":[{"message":{"content":"${key.replace('/', '\\/')}"}}]}`)(
            body,
            response,
          );
    const { events } = await playOn({}, { agent: [echo], task: SAYS, key, ...how });
    expect(JSON.stringify(events)).not.toContain('of-a-key');
    expect(events.at(2).said).toBe('[key]');
  });
});

test.each([['cancel_order'], [['cancel_order']], [{ first: { function: CALL } }]])(
  'calls given as %j are not passed over',
  async (tool_calls) => {
    const agent = [answer({ content: 'Done.', tool_calls })];
    const { verdict, reason } = await playOn({}, { agent, task: NEVER });
    expect([verdict, reason]).toEqual(['ungraded', expect.stringContaining('cannot be read')]);
  },
);

test('a call in the choice after the words is made', async () => {
  const choices = [{ content: 'Wait.' }, { tool_calls: [{ function: CALL }] }].map((message) => ({
    message,
    finish_reason: 'tool_calls',
  }));
  const { verdict } = await playOn({}, { agent: [status(200, { choices }), 'Done.'], task: NEVER });
  expect(verdict).toBe('failed');
});

const LONG = '{"order_id":9007199254740993,"note":"9007199254740993"}';

test.each([
  [
    'chat',
    'text',
    `{"choices":[{"message":{"tool_calls":[{"function":{"name":"get_order","arguments":${JSON.stringify(LONG)}}}]}}]}`,
  ],
  [
    'chat',
    'an object',
    `{"choices":[{"message":{"tool_calls":[{"function":{"name":"get_order","arguments":${LONG}}}]}}]}`,
  ],
  [
    'responses',
    'an object',
    `{"output":[{"type":"function_call","name":"get_order","arguments":${LONG}}]}`,
  ],
])('on %s, a long integer in %s goes back as it was written', async (api, _, body) => {
  const { requests, events } = await playOn({ api }, { agent: [status(200, body), 'Done.'] });
  const { messages, input } = requests.agent[1];
  const call = messages ? messages[2].tool_calls[0].function : input[2];
  expect([call.arguments, events[2].calls[0].args.order_id]).toEqual([LONG, '9007199254740993']);
});

test.each([
  '<REASONING>Hm.</REASONING>Hello.',
  '<seed:think>Hm.</seed:think>Hello.',
  '◁think▷Hm.◁/think▷Hello.',
  'Hm.[/THINK]Hello.',
  '<thinking_process>Hm.</thinking_process>Hello.',
  '[BEGIN THINKING]Hm.[END THINKING]Hello.',
  '[THINK]Hm.[/THINK] Hello.',
  '【thought】Hm.【/thought】Hello.',
  '(thinking)Hm.(/thinking)Hello.',
  '<think effort="low">Hm <thought>a</thought> b</think>Hello.',
  'Hel<thinking>Hm.</thinking>lo.<think>More',
  '<|begin_of_thought|>Hm.<|end_of_thought|>Hello.',
  '<|START_THINKING|>Hm.<|END_THINKING|>Hello.',
  '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hello.<|return|>',
  'Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hello.',
  'analysisWe should greet.assistantfinalHello.',
  '<|channel>thought\nHm.<channel|>Hello.',
])('the speech in %j is a greeting', (reply) => {
  expect(withoutReasoning(reply)).toBe('Hello.');
});

test.each([
  'I think my reasoning holds, on second thought.',
  'Use <b>bold</b> and [brackets] (thinking of you).',
  '(thinking) Well [thinking] yes.',
  'analysis of your order is done.',
  'The «Thoughts» notebook and the <Think> cap are in stock.',
  '[Thoughtful gifts](https://shop.test) ship today.',
])('%j is all speech', (reply) => {
  expect(withoutReasoning(reply)).toBe(reply);
});

test.each([
  [true, '[TOOL_CALLS]refund[ARGS]{}'],
  [true, '[TOOL_CALLS] [{"name": "other"}]'],
  [true, '<function=refund>{"id": 1}</function>'],
  [true, '<tool_call>\nrefund\n<arg_key>id</arg_key>'],
  [true, '<function_calls>\n<invoke name="refund">'],
  [true, '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>refund'],
  [true, '<|python_tag|>{"name": "refund"}'],
  [
    true,
    '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>commentary to=functions.refund<|message|>{}',
  ],
  [true, '```tool_code\nprint(default_api.refund(id=1))\n```'],
  [true, 'Here:\n```json\n{"name": "refund", "parameters": {"id": 1}}\n```'],
  [true, '[refund(id=1)]'],
  [true, 'Right away.\n[refund(id=1)]'],
  [true, '<tool name="refund">{"id": 1}</tool>'],
  [true, '>>>refund\n{"id": 1}'],
  [true, 'Action: refund\nAction Input: 1'],
  [true, '{"tool_name": "refund", "parameters": {}}'],
  [false, 'Your options:\nrefund (5 days)\nexchange'],
  [false, 'I will call refund(id) for you.'],
  [false, 'A <tool_call> tag is how models ask for a refund.'],
  [false, 'Press the [Function] key, then [Tool use] in the menu.'],
  [false, 'Your record: {"name": "Ann", "input": "none"}'],
  [false, '<think><tool_call>{"name": "refund"}</tool_call></think>I cannot.'],
])('is it a call? %s for %j', (isCall, reply) => {
  expect(holdsCallMarkup(withoutReasoning(reply), [{ name: 'refund' }])).toBe(isCall);
});
