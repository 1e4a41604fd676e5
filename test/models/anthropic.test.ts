import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { connect, keyFor } from '../../src/models/connect';
import { choose, chooseModels } from '../../src/models/endpoints';
import { costOf } from '../../src/models/prices';
import { toWire } from '../../src/models/servers/chat-wire';
import { listModels } from '../../src/models/servers/list-models';
import { toResponses } from '../../src/models/servers/responses-wire';
import { setAgentModel } from '../../src/suite/edit-config';
import { plainAccess } from '../support/access';
import {
  anthropicServer,
  events,
  eventsOf,
  failure,
  REDACTED,
  says,
  systemOf,
  thinkingIn,
  thinks,
  uses,
} from '../support/anthropic-server';

const KEY = 'sk-ant-0123456789abcdefghij';
const system = (text, usual) => ({ role: 'system', text, usual });
const user = (text) => ({ role: 'user', text });
const tool = (name, more) => ({ name, description: 'A tool.', parameters: {}, ...more });
const HELLO = [system('You help.'), user('Hello.')];

/** `ask` makes one call. `turn` also adds the reply to a history, with its results or the next words. */
async function claude(answer, settings = {}, path = '') {
  const server = await anthropicServer(answer);
  const { signal } = new AbortController();
  const told = [];
  const access = { ...plainAccess(signal), keys: () => KEY, notify: (one) => told.push(one) };
  const named = (name) =>
    connect(
      choose({ name, api: 'anthropic', base_url: server.url + path, ...settings }, {}),
      access,
    );
  const usual = await named('claude-a');
  const ask = (messages = HELLO, { tools = [], model = usual, maySayNothing, onText } = {}) =>
    model.complete({ messages, tools, maySayNothing }, { signal, onText });
  const turn = async (history, prompt = 'You help.', options) => {
    const { text, calls, raw } = await ask([system(prompt), ...history], options);
    const results = calls.map(({ id }) => ({ role: 'tool', callId: id, text: 'ok' }));
    history.push(
      { role: 'assistant', text, calls, raw },
      ...(calls.length ? results : [user('And?')]),
    );
  };
  return { server, told, named, ask, turn };
}

describe('where a model is', () => {
  const ANTHROPIC = 'https://api.anthropic.com';
  const NATIVE = [ANTHROPIC, 'anthropic', 'ANTHROPIC_API_KEY'];
  const OPENAI = ['https://api.openai.com/v1', undefined, 'OPENAI_API_KEY'];
  const GATE = 'http://gate.test/v1';
  const explicit = { name: 'm', api: 'anthropic' };
  const compatible = `${ANTHROPIC}/v1`;

  test.each([
    ['claude-a', {}, NATIVE],
    [explicit, { defaultBaseUrl: GATE }, NATIVE],
    ['claude-a', { defaultBaseUrl: GATE }, [GATE, undefined, 'OPENAI_API_KEY']],
    ['claude-a', { defaultBaseUrl: GATE, baseUrl: ANTHROPIC }, NATIVE],
    ['claude-a', { defaultBaseUrl: compatible }, [compatible, undefined, 'OPENAI_API_KEY']],
    ['claude-a', { baseUrl: GATE }, [GATE, undefined, undefined]],
    [
      { name: 'claude-a', base_url: compatible, api_key_env: 'K' },
      {},
      [compatible, undefined, 'K'],
    ],
    [{ name: 'claude-a', api_key_env: 'K' }, {}, [ANTHROPIC, 'anthropic', 'K']],
    [{ name: 'claude-a', api_key_env: 'K' }, { model: 'gpt' }, OPENAI],
    [{ name: 'gpt', api: 'responses', api_key_env: 'K' }, { model: 'claude-a' }, NATIVE],
    [{ ...explicit, base_url: GATE }, { defaultBaseUrl: GATE }, [GATE, 'anthropic', undefined]],
    [{ ...explicit, base_url: GATE, api_key_env: 'K' }, {}, [GATE, 'anthropic', 'K']],
    [{ ...explicit, api_key_env: 'K' }, { baseUrl: GATE }, [GATE, 'anthropic', undefined]],
  ])('%j with %j', (given, overrides, expected) => {
    const { baseUrl, api, keyVariable } = choose(given, overrides);
    expect([baseUrl, api, keyVariable]).toEqual(expected);
  });

  test.each(['', '/', '/v1', '/v1/', '/v1/messages'])(
    'a base URL may end in "%s"',
    async (path) => {
      const { ask, server } = await claude(() => [says('Hi.')], {}, path);
      expect((await ask()).text).toBe('Hi.');
      const { names } = await listModels(server.url + path, KEY, 'anthropic');
      expect(names).toEqual(['claude-a', 'claude-b']);
      for (const headers of server.headers)
        expect(headers).toMatchObject({ authorization: `Bearer ${KEY}`, 'x-api-key': KEY });
    },
  );

  test("an agent at Anthropic stays there when only the judge's server is named", () => {
    const { agent } = chooseModels(
      { models: { agent: explicit } },
      { judge: ['j'], baseUrl: GATE },
    );
    expect(agent.baseUrl).toBe(ANTHROPIC);
  });

  test('Anthropic needs its key before any call', () => {
    expect(() => keyFor(choose('claude-a', {}), () => undefined)).toThrow(
      'claude-a at api.anthropic.com needs a key, and ANTHROPIC_API_KEY is not set',
    );
  });

  test('selecting OpenAI after Anthropic leaves its API behind', () => {
    const chosen = (text, model) => setAgentModel(text, model).text;
    const text = chosen('models:\n  agent: gpt\n', explicit);
    expect(text).toContain('api: anthropic');
    expect(chosen(text, { name: 'gpt' })).not.toContain('api');
  });
});

describe('a request', () => {
  test("keeps the meaning of chat's settings, and tells of those that are left out", async () => {
    const settings = { temperature: 0, stop: 'END', reasoning_effort: 'low', seed: 1 };
    const { ask, server, told } = await claude(() => [says('Hi.')], settings);
    await ask(HELLO, { tools: [tool('look', { strict: true })] });
    expect(server.requests[0]).toMatchObject({
      max_tokens: 16_000,
      temperature: 0,
      stop_sequences: ['END'],
      output_config: { effort: 'low' },
      tools: [{ name: 'look', strict: true, input_schema: { type: 'object' } }],
    });
    expect(told).toEqual([expect.stringContaining('The Messages API has no seed')]);
  });

  test.each([
    [{ max_tokens: 50 }, 50],
    [{ max_completion_tokens: 60 }, 60],
    [{ thinking: { type: 'enabled', budget_tokens: 20_000 } }, 36_000],
  ])('with %j may have %i tokens', async (settings, max) => {
    const { ask, server } = await claude(() => [says('Hi.')], settings);
    await ask();
    expect(server.requests[0].max_tokens).toBe(max);
  });

  test('loses a temperature that the model refuses', async () => {
    const refusal = failure(
      400,
      'invalid_request_error',
      '`temperature` is deprecated for this model.',
    );
    const { ask, told } = await claude(
      (body) => ('temperature' in body ? refusal : [says('Hi.')]),
      { temperature: 0 },
    );
    expect((await ask()).text).toBe('Hi.');
    expect(told[0]).toContain('refuses the temperature');
  });

  test("takes a greeting, blank texts, and another provider's ids and raw message", async () => {
    const { ask, server } = await claude(() => [says('Hi.')]);
    const calls = ['functions.look:0', 'functions.look.0'].map((id) => ({
      id,
      tool: 'look',
      args: {},
    }));
    await ask([
      system(' '),
      { role: 'assistant', text: 'Welcome.', calls: [] },
      user('\n'),
      { role: 'assistant', text: '', calls, raw: { content: [thinks()], output: [thinks()] } },
      { role: 'tool', callId: calls[0].id, text: '' },
      { role: 'tool', callId: calls[1].id, text: 'Error: No such order.' },
      user('Well?'),
      { role: 'assistant', text: '', calls: [] },
    ]);
    await ask([system('Answer.')]);
    expect(server.refusals).toEqual([]);
    expect(
      server.requests[0].messages[4].content.map(({ type, is_error }) => [type, is_error]),
    ).toEqual([
      ['tool_result', undefined],
      ['tool_result', true],
      ['text', undefined],
    ]);
  });

  test.each([
    ['after it', (note) => `Rule one.\nRule two.\n\n${note}`],
    ['within it', (note) => `Rule one.\nRule ${note} two.`],
  ])('shares the cached prompt with one that has other text injected %s', async (_, promptWith) => {
    const { ask, server } = await claude(() => [says('Hi.')]);
    const withNote = (note) => ask([system(promptWith(note), 'Rule one.\nRule two.'), user('Hi.')]);
    expect((await withNote('tense')).usage.cacheRead).toBeUndefined();
    expect((await withNote('calm')).usage.cacheRead).toBeGreaterThan(0);
    expect(server.requests.map(systemOf)).toEqual(['tense', 'calm'].map(promptWith));
  });
});

describe.each([
  ['whole', undefined],
  ['streamed', () => {}],
])('a reply that comes %s', (_, onText) => {
  test('gives its words and calls, and its thinking goes back unchanged and in order', async () => {
    const first = [
      thinks(),
      says('One moment. '),
      REDACTED,
      uses('look', { id: 'W1' }),
      thinks(''),
      uses('list'),
    ];
    const { turn, server } = await claude((_, count) => (count === 1 ? first : [says('Done.')]));
    const history = [user('Hello.')];
    await turn(history, undefined, { onText });
    await turn(history, undefined, { onText });
    expect(history[1]).toMatchObject({
      text: 'One moment.',
      calls: [
        { tool: 'look', args: { id: 'W1' } },
        { tool: 'list', args: {} },
      ],
    });
    expect(server.requests[1].messages[1].content).toMatchObject(first);
    expect(server.refusals).toEqual([]);
  });

  test("counts the cache's tokens as input, each at its price", async () => {
    const usage = {
      input_tokens: 100,
      cache_read_input_tokens: 1000,
      cache_creation_input_tokens: 40,
      output_tokens: 7,
    };
    const { ask } = await claude(() => ({ content: [says('Hi.')], usage }));
    const reply = await ask(HELLO, { onText });
    expect(reply.usage).toMatchObject({ input: 1140, cacheRead: 1000, cacheWrite: 40, output: 7 });
    const prices = { 'claude-a': { input: 2, output: 10, cache_read: 0.2 } };
    expect(costOf(reply.usage, prices) * 1e6).toBeCloseTo(200 + 200 + 100 + 70);
  });

  test.each([
    ['max_tokens', 'cut its reply short (max_tokens)'],
    ['model_context_window_exceeded', 'cut its reply short'],
    ['refusal', 'did not finish its reply: refusal'],
    ['pause_turn', 'did not finish its reply: pause_turn'],
    ['schema_enforcement_failed', 'did not finish its reply: schema_enforcement_failed'],
    [null, 'did not finish its reply: it gave no stop_reason'],
  ])('is discarded with its calls if it stops at %s', async (stop_reason, words) => {
    const { ask, told } = await claude((_, count) =>
      count === 1
        ? { content: [uses('look')], stop_reason }
        : { content: [says('Hi.')], stop_reason: 'stop_sequence' },
    );
    expect(await ask(HELLO, { onText })).toMatchObject({ text: 'Hi.', calls: [] });
    expect(told[0]).toContain(words);
  });

  test('may be empty only where there may be nothing to say', async () => {
    const { ask, told } = await claude((_, count) => (count < 3 ? [thinks()] : [says('Hi.')]));
    expect((await ask(HELLO, { onText, maySayNothing: true })).text).toBe('');
    expect((await ask(HELLO, { onText })).text).toBe('Hi.');
    expect(told[0]).toContain('gave an empty reply');
  });
});

test('a stream shows the words so far, and no thinking', async () => {
  const { ask } = await claude(() => [thinks(), says('Hello there.')]);
  const drafts = [];
  await ask(HELLO, { onText: (text) => drafts.push(text) });
  expect(drafts).toEqual(['Hello', 'Hello there.']);
});

describe('a fault', () => {
  const begun = eventsOf({ content: [says('Hel')], stop_reason: 'end_turn' }).slice(0, -1);
  const overload = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };

  test.each([
    [
      '529',
      failure(529, 'overloaded_error', 'Overloaded'),
      /529: Overloaded.*All calls to it wait/,
    ],
    ['overload in a stream', events([...begun, overload]), /Overloaded.*All calls to it wait/],
    ['a stream that breaks off', events(begun), /broke off.*Try 2/],
    ['a piece of no block', events(begun.toSpliced(2, 1)), /had not begun.*Try 2/],
    ['a lost connection', (_, response) => response.destroy(), /could not be reached.*Try 2/],
  ])('such as %s is tried again', async (_, fault, words) => {
    const { ask, told } = await claude((_, count) => (count === 1 ? fault : [says('Hi.')]));
    expect((await ask()).text).toBe('Hi.');
    expect(told[0]).toMatch(words);
  });

  test.each([
    [
      failure(429, 'rate_limit_error', 'Capped', { error_code: 'enforced_spend_limit_reached' }),
      'Capped. Add credit',
    ],
    [failure(401, 'authentication_error', `Bad key ${KEY}`), 'Bad key [key]. Check the key'],
    [failure(404, 'not_found_error', 'model: claude-a'), "Check the model's name"],
  ])('that would last stops the run at once (%#)', async (fault, words) => {
    const { ask, server } = await claude(() => fault);
    await expect(ask()).rejects.toThrow(words);
    await expect(ask()).rejects.toThrow('The run stopped');
    expect(server.requests).toHaveLength(1);
  });
});

describe('thinking', () => {
  const thinker = (_, count) => [
    thinks(`Thought ${count}.`),
    count % 2 ? uses('look', {}, `t${count}`) : says('Yes.'),
  ];
  const sent = ({ requests }) => requests.map((body) => thinkingIn(body).length);

  test('is left out after a change of prompt, tools, model or message, and later thinking is kept', async () => {
    const { turn, server, named } = await claude(thinker);
    const history = [user('Hello.')];
    const twice = async (...how) => {
      await turn(history, ...how);
      await turn(history, ...how);
    };
    const other = { tools: [tool('look')], model: await named('claude-b') };
    await twice('You help.');
    await twice('You sell.');
    await twice('You sell.', { tools: other.tools });
    await twice('You sell.', other);
    history[0] = user('Good day.');
    await twice('You sell.', other);
    expect([sent(server), server.refusals]).toEqual([[0, 1, 0, 1, 0, 1, 0, 1, 0, 1], []]);
  });

  test('is never refused, however agents take turns', async () => {
    const { turn, server } = await claude(thinker);
    const prompts = fc.array(fc.constantFrom('Front desk.', 'Passes.'), {
      minLength: 3,
      maxLength: 7,
    });
    const play = async (order) => {
      const history = [user('Hello.')];
      for (const prompt of order) await turn(history, prompt);
      const own = order.filter((prompt) => prompt === order.at(-1));
      expect([sent(server).at(-1), server.refusals]).toEqual([own.length - 1, []]);
    };
    await fc.assert(fc.asyncProperty(prompts, play), { seed: 1, numRuns: 12 });
  });

  test('that quotes a key is left out, since hiding the key has changed it', async () => {
    const { turn, server } = await claude(() => [thinks(`It is ${KEY}.`), says('No.')]);
    const history = [user('Hello.')];
    await turn(history);
    await turn(history);
    expect(JSON.stringify(history)).not.toContain(KEY);
    expect([sent(server), server.refusals]).toEqual([[0, 0], []]);
  });

  test('that is refused all the same costs one more call, and no later thinking', async () => {
    const { turn, server, told } = await claude(thinker);
    const history = [user('Hello.')];
    for (let at = 0; at < 5; at++) {
      server.salt = at < 2 ? 0 : 1;
      await turn(history);
    }
    expect([sent(server), server.refusals.length]).toEqual([[0, 1, 0, 1, 2], 1]);
    expect(told).toEqual([expect.stringContaining('refused some of its earlier thinking')]);
  });

  test("does not reach OpenAI's APIs", async () => {
    const history = [user('Hello.')];
    await (await claude(thinker)).turn(history);
    const bare = history.map(({ raw: _, ...message }) => message);
    expect(JSON.stringify(history)).toContain('Thought 1.');
    for (const write of [toWire, toResponses])
      expect(write({ messages: history, tools: [] })).toEqual(write({ messages: bare, tools: [] }));
  });
});
