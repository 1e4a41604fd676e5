import { describe, expect, test } from 'vitest';
import { status } from '../support/model-server';
import { sweepable, verdicts } from '../support/sweep';
import { playOn, refusal, strict } from './support';

const GREETS = { config: { greeting: 'Hello, how can I help?' } };
const roles = ({ messages }) => messages.map(({ role }) => role);
const unsupported = (key) =>
  refusal(`Unsupported parameter: '${key}' is not supported with this model.`);

describe('a refusal is cured from its words, remembered, and told once', () => {
  test.each([
    {
      name: 'max_tokens',
      settings: { max_tokens: 50 },
      objects: (body) => 'max_tokens' in body,
      words:
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      sent: { max_completion_tokens: 50 },
    },
    {
      name: 'max_completion_tokens',
      settings: { max_completion_tokens: 50 },
      objects: (body) => 'max_completion_tokens' in body,
      words: 'Unrecognized request argument supplied: max_completion_tokens',
      sent: { max_tokens: 50 },
    },
    {
      name: 'temperature',
      settings: { temperature: 0, seed: 4 },
      objects: (body) => 'temperature' in body,
      words:
        "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported.",
      sent: { seed: 4 },
    },
    {
      name: 'empty content',
      objects: ({ messages }) => messages.some(({ content }) => content === ''),
      words: 'messages: text content blocks must be non-empty',
      sent: { messages: [{}, {}, { content: null, tool_calls: [{}] }, {}] },
    },
    {
      name: 'an assistant message first',
      options: GREETS,
      objects: (body) => roles(body)[1] === 'assistant',
      words: 'A conversation must start with a user message.',
      sent: { messages: [{}, { role: 'user' }, { content: GREETS.config.greeting }, {}, {}, {}] },
    },
    {
      name: 'roles that do not alternate',
      options: GREETS,
      code: 500,
      objects: (body) => roles(body)[1] !== 'user',
      words: 'Conversation roles must alternate user/assistant/user/assistant/...',
      sent: { messages: [{ role: 'system' }, { role: 'user' }, {}, {}, {}, {}] },
    },
    {
      name: 'the system role',
      objects: (body) => roles(body).includes('system'),
      words: 'System role not supported',
      sent: {
        messages: [{ role: 'user', content: 'You are the shop agent.\n\nCancel W1.' }, {}, {}],
      },
    },
  ])('$name', async ({ settings = {}, options, objects, words, code, sent }) => {
    const { episodes, requests, told } = await playOn(settings, {
      agent: strict((body) => objects(body) && refusal(words, code)),
      selection: { trials: 2 },
      concurrency: 1,
      ...options,
    });
    expect(episodes.map(({ verdict }) => verdict)).toEqual(['passed', 'passed']);
    expect([requests.agent.filter(objects).length, told.length]).toEqual([1, 1]);
    expect(requests.agent.at(-1)).toMatchObject(sent);
  });
});

test('a server that refuses null content is never sent it', async () => {
  const { verdict, told } = await playOn(
    {},
    {
      agent: strict(
        ({ messages }) =>
          messages.some(({ content }) => content === null) && refusal('content cannot be null'),
      ),
    },
  );
  expect([verdict, told]).toEqual(['passed', []]);
});

test('a server that refuses both empty and null content gets a placeholder', async () => {
  const agent = strict(
    ({ messages }) => messages.some(({ content }) => !content) && refusal('content is required'),
  );
  const { verdict, requests } = await playOn({}, { agent });
  expect([verdict, requests.agent.at(-1).messages[2].content]).toEqual(['passed', '(no text)']);
});

test('calls that are refused together all recover, and each change is told once', async () => {
  const waiting = [];
  const together = () =>
    new Promise((go) => waiting.push(go) >= 8 && waiting.map((release) => release()));
  const [picky] = strict((body) => {
    const key = ['max_tokens', 'temperature'].find((one) => one in body);
    return key && unsupported(key);
  });
  const { episodes, told } = await playOn(
    { max_tokens: 50, temperature: 0 },
    {
      agent: [(...request) => together().then(() => picky(...request))],
      selection: { trials: 8 },
      concurrency: 8,
    },
  );
  expect(episodes.map(({ verdict }) => verdict)).toEqual(Array(8).fill('passed'));
  expect(told).toEqual([
    expect.stringContaining('max_tokens'),
    expect.stringContaining('temperature'),
  ]);
});

test('the customer gains from what the agent has learnt of their model', async () => {
  const { requests } = await playOn(
    { temperature: 0 },
    { user: [unsupported('temperature'), 'Cancel W1.', '###STOP###'], agent: strict(() => {}) },
  );
  expect(requests.agent.map((body) => 'temperature' in body)).toEqual([false, false]);
});

test('a server that refuses both names of the limit is not asked for ever', async () => {
  const { verdict, requests } = await playOn(
    { max_tokens: 50 },
    { agent: [refusal('max_tokens and max_completion_tokens are not supported')] },
  );
  expect([verdict, requests.agent.length]).toEqual(['ungraded', 3]);
});

test.each([
  "'max_tokens' is too large: 50. This model's maximum context length is 40 tokens",
  'temperature must be between 0 and 1',
  'System error: invalid state after 5 consecutive failures',
])('nothing is changed for %j', async (words) => {
  const { reason, requests, told } = await playOn(
    { max_tokens: 50, temperature: 3 },
    { agent: [refusal(words)], ...GREETS },
  );
  expect([requests.agent.length, told]).toEqual([1, []]);
  expect(reason).toContain(words);
});

test('a refused request counts against --max-calls, and the command line tells of it', async () => {
  const agent = [
    (body, response) =>
      'temperature' in body ? unsupported('temperature')(body, response) : 'Done.',
  ];
  const { sweep, calls, edit } = await sweepable({ agent });
  edit('rehearse.yaml', (text) => text.replace('name: m', 'name: m\n    temperature: 0'));
  const result = await sweep('--max-calls', '3');
  expect([verdicts(result), calls.length]).toEqual(['ppu', 3]);
  expect(result.stderr.match(/refuses the temperature/g)).toHaveLength(1);
});

test('a refusal in the shape that FastAPI gives is read too', async () => {
  const detail = [{ type: 'extra_forbidden', loc: ['body', 'max_completion_tokens'] }];
  const agent = strict((body) => 'max_completion_tokens' in body && status(422, { detail }));
  expect((await playOn({ max_completion_tokens: 9 }, { agent })).verdict).toBe('passed');
});
