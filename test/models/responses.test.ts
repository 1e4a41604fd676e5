import { describe, expect, test } from 'vitest';
import { calls, outputOf, respond, status, stream } from '../support/model-server';
import { CANCELS, competent, playOn, refusal, strict } from './support';

const RESPONSES = { api: 'responses' };
const thought = (id) => ({ type: 'reasoning', id, summary: [], encrypted_content: `SEALED-${id}` });

describe.each([
  ['whole', {}],
  ['streamed', { onDraft: () => {} }],
])('%s', (_, how) => {
  test('an episode passes, and the server is asked to keep nothing', async () => {
    const paths = [];
    const { verdict, requests, events } = await playOn(
      { ...RESPONSES, max_tokens: 900, reasoning_effort: 'low', reasoning: { summary: 'auto' } },
      { agent: strict((_, { url }) => void paths.push(url)), ...how },
    );
    expect([verdict, ...paths]).toEqual(['passed', '/v1/responses', '/v1/responses']);
    const { input, tools, stream: streams, ...rest } = requests.agent[1];
    expect(rest).toEqual({
      model: 'm',
      store: false,
      include: ['reasoning.encrypted_content'],
      max_output_tokens: 900,
      reasoning: { effort: 'low', summary: 'auto' },
    });
    expect(Boolean(streams)).toBe('onDraft' in how);
    expect(tools[0]).toMatchObject({ type: 'function', name: 'get_order', strict: false });
    expect(input).toMatchObject([
      { role: 'system', content: 'You are the shop agent.' },
      { role: 'user', content: 'Cancel W1.' },
      { type: 'function_call', call_id: 'id-cancel_order', arguments: '{"order_id":"W1"}' },
      { type: 'function_call_output', call_id: 'id-cancel_order' },
    ]);
    expect(events.findLast(({ usage }) => usage).usage).toMatchObject({ input: 11, output: 7 });
  });

  test('reasoning items go back unchanged and in order, to their own side only', async () => {
    const first = [thought('a'), ...outputOf({ ...CANCELS, content: 'One moment.' })];
    const { requests, transcript } = await playOn(RESPONSES, {
      user: [respond([thought('u'), ...outputOf({ content: 'Cancel W1.' })]), '###STOP###'],
      agent: [respond(first), 'Done.'],
      ...how,
    });
    expect(requests.agent[1].input.slice(2, 5)).toEqual(first);
    expect(requests.user[1].input).toContainEqual(thought('u'));
    expect(JSON.stringify([requests.user, transcript])).not.toContain('SEALED-a');
    expect(JSON.stringify([requests.agent, transcript])).not.toContain('SEALED-u');
  });

  test('history holds valid JSON and unique ids, and no reasoning that led nowhere', async () => {
    const [broken] = outputOf(calls('get_order', '{"order_id": '));
    const { requests } = await playOn(RESPONSES, {
      agent: [respond([broken, broken, thought('idle')]), 'Sorry.'],
      ...how,
    });
    const [one, two, ...results] = requests.agent[1].input.slice(2);
    expect([one.arguments, two.arguments]).toEqual(['{}', '{}']);
    expect(one.call_id).not.toBe(two.call_id);
    expect(results.map(({ call_id }) => call_id)).toEqual([one.call_id, two.call_id]);
  });

  test.each([
    [{ status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }, 3, 'cut its'],
    [{ status: 'failed', error: { code: 'server_error', message: 'It broke' } }, 3, 'It broke'],
    [{ status: 'failed', error: { code: 'insufficient_quota', message: 'Pay' } }, 1, 'Add credit'],
    [{}, 3, 'an empty reply'],
  ])('%j leaves the episode ungraded', async (more, tries, words) => {
    const { verdict, reason, requests } = await playOn(RESPONSES, {
      agent: [respond([], more)],
      ...how,
    });
    expect([verdict, requests.agent.length]).toEqual(['ungraded', tries]);
    expect(reason).toContain(words);
  });
});

test('a stream gives growing drafts, and one that is cut is asked for again', async () => {
  const drafts = [];
  const cut = (_, response) =>
    stream(response, [{ type: 'response.output_text.delta', delta: 'Ha' }]);
  const { transcript } = await playOn(RESPONSES, {
    agent: [cut, 'All done.'],
    onDraft: ({ text }) => drafts.push(text),
  });
  expect([drafts, transcript[1]]).toEqual([['Ha', 'All', 'All done.'], 'agent: All done.']);
});

test('reasoning in the text never reaches the other side', async () => {
  const { requests } = await playOn(RESPONSES, {
    user: ['<think>Hm.</think>Cancel W1.', '###STOP###'],
    agent: [competent],
  });
  expect(JSON.stringify(requests.agent)).not.toContain('Hm.');
  expect(requests.agent[0].input[1].content).toBe('Cancel W1.');
});

test.each([
  [
    400,
    'Function tools with reasoning_effort are not supported in /v1/chat/completions. Please use /v1/responses instead.',
  ],
  [404, 'This model is only supported in v1/responses and not in v1/chat/completions.'],
])('after a %i the Responses API is used, with reasoning as it was', async (code, message) => {
  const { verdict, requests, told } = await playOn(
    { reasoning_effort: 'high' },
    { agent: strict(({ messages }) => messages && refusal(message, code)) },
  );
  expect(verdict).toBe('passed');
  expect(requests.agent.map(({ reasoning }) => reasoning?.effort)).toEqual([
    undefined,
    'high',
    'high',
  ]);
  expect(told).toEqual([expect.stringContaining('asks for the Responses API')]);
});

test('a refusal that offers only to turn reasoning off is passed on to the user', async () => {
  const { verdict, reason, requests } = await playOn(
    { reasoning_effort: 'high' },
    { agent: [refusal("Tools are not supported with reasoning_effort. Set it to 'none'.")] },
  );
  expect([verdict, requests.agent.length]).toEqual(['ungraded', 1]);
  expect(reason).toContain("Set it to 'none'");
});

test('a model that does not reason is no longer asked for its reasoning', async () => {
  const message = 'Encrypted content is not supported with this model.';
  const agent = strict(({ include }) => include && refusal(message));
  expect((await playOn(RESPONSES, { agent })).verdict).toBe('passed');
});

test('a server without the API says so', async () => {
  const { reason } = await playOn(RESPONSES, { agent: [status(404, 'Not Found')] });
  expect(reason).toContain('Not every server has the Responses API');
});
