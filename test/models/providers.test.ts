// Each server here imitates what its provider is known to do. None is the provider itself.
import { describe, expect, test } from 'vitest';
import { plainSchema } from '../../src/models/servers/plain-schema';
import { setAgentModel } from '../../src/suite/edit-config';
import { rehearse } from '../support/cli';
import { delta, status, stream } from '../support/model-server';
import { shop } from '../support/shop';
import { sweepable, verdicts } from '../support/sweep';
import { CANCELS, competent, playOn, refusal, strict } from './support';

const KEY = 'key-0123456789';

/** A fault that every call would meet must stop the sweep at its first. */
async function adviceAfter(answer) {
  const { sweep, calls } = await sweepable({ agent: [answer] });
  const result = await sweep();
  expect([verdicts(result), calls.length]).toEqual(['uuu', 1]);
  return result.json.stopped;
}

describe('Azure', () => {
  const OLD = { api_version: '2024-10-21' };
  test.each([
    [{}, '/openai/v1/', '/openai/v1/chat/completions', [`Bearer ${KEY}`, undefined]],
    [{ api: 'responses' }, '/openai/v1/', '/openai/v1/responses', [`Bearer ${KEY}`, undefined]],
    [
      OLD,
      '/openai/deployments/d',
      '/openai/deployments/d/chat/completions?api-version=2024-10-21',
      [undefined, KEY],
    ],
    [
      { ...OLD, api: 'responses' },
      '/openai/deployments/d',
      '/openai/responses?api-version=2024-10-21',
      [undefined, KEY],
    ],
  ])('%j at %s', async (settings, path, route, credentials) => {
    const agent = strict((_, { url }) => url !== route && status(404));
    const { verdict, headers, requests } = await playOn(settings, { agent, path, key: KEY });
    expect([verdict, headers[0].authorization, headers[0]['api-key']]).toEqual([
      'passed',
      ...credentials,
    ]);
    expect(requests.agent[0]).not.toHaveProperty('api_version');
  });

  test('a URL pasted with its query says where the version goes', async () => {
    const agent = { name: 'm', base_url: 'http://127.0.0.1/openai/deployments/d?api-version=1' };
    const { stdout } = await rehearse(['check', shop({}, { config: { models: { agent } } })]);
    expect(stdout).toContain('"api_version"');
  });

  test('choosing another server leaves its version behind', () => {
    const text = 'models:\n  agent: { name: d, base_url: "http://a/d", api_version: v }\n';
    const chosen = (base_url) => setAgentModel(text, { name: 'm', base_url }).text;
    expect(chosen('http://a/d')).toContain('api_version');
    expect(chosen('http://b/v1')).not.toContain('api_version');
  });
});

describe('Gemini', () => {
  const listed = (code, message) => status(code, [{ error: { code, message, status: 'X' } }]);

  test('its errors come in a list, and a bad key is a 400', async () => {
    expect(
      await adviceAfter(listed(400, 'API key not valid. Please pass a valid API key.')),
    ).toMatch(/answered 400 \(Bad Request\): API key not valid.*Check the key/);
  });

  test('the wait that it names in words is kept to', async () => {
    expect(await adviceAfter(listed(429, 'Quota exceeded. Please retry in 10800.0s.'))).toContain(
      'a wait of 3 h',
    );
  });

  test('it gets plainer schemas once it has refused them', async () => {
    const agent = strict(
      ({ tools }) =>
        /additionalProperties|"properties":\{\}/.test(JSON.stringify(tools)) &&
        listed(
          400,
          `Unknown name "additionalProperties" at 'tools[0].function_declarations[0].parameters'`,
        ),
    );
    const { verdict, requests, told } = await playOn({}, { agent });
    expect([verdict, told.length]).toEqual(['passed', 1]);
    const [get, , list] = requests.agent[1].tools.map((tool) => tool.function.parameters);
    expect([get.required, list]).toEqual([['order_id'], undefined]);
  });

  test('a plain schema keeps the meaning that the dialect can hold', () => {
    const schema = {
      type: 'object',
      additionalProperties: false,
      $defs: { size: { type: 'integer', enum: [1, 2] } },
      properties: {
        size: { $ref: '#/$defs/size', description: 'How big.' },
        kind: { const: 'box' },
        default: { type: ['string', 'null'], default: 'x', format: 'email' },
        tags: { type: 'array' },
      },
    };
    expect(plainSchema(schema)).toEqual({
      type: 'object',
      properties: {
        size: { type: 'integer', description: 'How big. One of: 1, 2.' },
        kind: { type: 'string', enum: ['box'] },
        default: { type: 'string', nullable: true },
        tags: { type: 'array', items: { type: 'string' } },
      },
    });
    const circular = { type: 'object', properties: { a: { $ref: '#' }, b: { $ref: '#' } } };
    expect(JSON.stringify(plainSchema(circular))).not.toContain('$ref');
    const composed = { allOf: [{ $ref: '#/$defs/size' }], $defs: { size: { type: 'integer' } } };
    expect(plainSchema(composed)).toEqual({ type: 'integer' });
  });

  test('a streamed thought signature goes back on its call', async () => {
    const extra_content = { google: { thought_signature: 'SIGNED' } };
    const call = { ...CANCELS.tool_calls[0], extra_content };
    const { requests } = await playOn(
      {},
      {
        agent: [
          (_, response) => stream(response, [delta({ tool_calls: [call] }, 'stop')]),
          'Done.',
        ],
        onDraft: () => {},
      },
    );
    expect(requests.agent[1].messages[2].tool_calls).toEqual([call]);
  });
});

describe('Anthropic', () => {
  const error = (code, type, message) => status(code, { type: 'error', error: { type, message } });

  test('529 is waited out as a busy server is, beyond the three tries of a fault', {
    tags: 'slow',
  }, async () => {
    const overloaded = error(529, 'overloaded_error', 'Overloaded');
    const agent = [overloaded, overloaded, overloaded, competent];
    expect((await playOn({}, { agent })).verdict).toBe('passed');
  });

  test('an empty account is a 400', async () => {
    const empty = error(400, 'invalid_request_error', 'Your credit balance is too low.');
    expect(await adviceAfter(empty)).toContain('Add credit');
  });
});

describe('OpenRouter', () => {
  const inside = (code, message, metadata) => status(200, { error: { code, message, metadata } });

  test('an error inside a 200 counts as its own status', async () => {
    expect(await adviceAfter(inside(402, 'Insufficient credits'))).toContain('Add credit');
  });

  test('the words of the provider behind it are read', async () => {
    const raw = '{"error":{"message":"temperature is not supported"}}';
    const agent = strict(
      (body) => 'temperature' in body && inside(400, 'Provider returned error', { raw }),
    );
    expect((await playOn({ temperature: 0 }, { agent })).verdict).toBe('passed');
  });

  test('comments in a stream are passed over, and an error in it is retried', async () => {
    const broken = (_, response) => {
      stream(response, [delta({ content: 'Hal' })], { open: true });
      response.write(': OPENROUTER PROCESSING\r\n\r\n');
      stream(response, [
        { error: { code: 502, message: 'Provider disconnected' }, ...delta({}, 'error') },
      ]);
    };
    const { reason, requests } = await playOn({}, { agent: [broken], onDraft: () => {} });
    expect([requests.agent.length, reason]).toEqual([
      3,
      expect.stringContaining('502 (Bad Gateway): Provider disconnected'),
    ]);
  });

  const block = { type: 'reasoning.text', index: 0 };
  const sealed = { type: 'reasoning.encrypted', index: 1, data: 'SEALED' };
  const reasoning_details = [{ ...block, text: 'Let me see.', signature: 'SIGNED' }, sealed];
  const pieces = [
    { ...block, text: 'Let me', signature: '' },
    { ...block, text: ' see.' },
    { ...block, signature: 'SIGNED' },
    sealed,
  ].map((piece) => delta({ reasoning_details: [piece] }));
  test.each([
    ['whole', { ...CANCELS, reasoning_details }],
    ['streamed', (_, response) => stream(response, [...pieces, delta(CANCELS, 'tool_calls')])],
  ])('reasoning_details go back to their own side, %s', async (how, first) => {
    const { requests } = await playOn(
      {},
      {
        user: ['Cancel W1.', '###STOP###'],
        agent: [first, 'Done.'],
        ...(how === 'streamed' && { onDraft: () => {} }),
      },
    );
    expect(requests.agent[1].messages[2].reasoning_details).toEqual(reasoning_details);
    expect(JSON.stringify(requests.user)).not.toMatch(/SEALED|Let me see/);
  });
});

test.each([
  [
    'vLLM',
    status(400, {
      object: 'error',
      message:
        '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
      code: 400,
    }),
    'Start vLLM with',
  ],
  ['llama.cpp', refusal('tools param requires --jinja flag', 500), 'Start llama-server with'],
  [
    'Ollama',
    status(400, { error: 'gemma:2b does not support tools' }),
    'a model that can call tools',
  ],
])('%s without tools stops the sweep, and says what to do', async (_, answer, advice) => {
  expect(await adviceAfter(answer)).toContain(advice);
});

describe("VS Code's models on the command line", () => {
  const agent = { name: 'family-1', api: 'vscode' };

  test('are a set-up error', async () => {
    const { code, stderr } = await rehearse(['run', shop({}, { config: { models: { agent } } })]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('only inside the editor')]);
  });

  test('give way to --model', async () => {
    const { sweep, server } = await sweepable({ config: { models: { agent } } });
    expect(verdicts(await sweep('--model', 'm', '--base-url', server.url))).toBe('ppp');
  });

  test('take no base URL', async () => {
    const models = { agent: { ...agent, base_url: 'http://127.0.0.1/v1' } };
    const { stdout } = await rehearse(['check', shop({}, { config: { models } })]);
    expect(stdout).toContain('"base_url" does not go with "api: vscode"');
  });
});

test.each([
  [
    "Gemini's daily quota",
    'tomorrow',
    [
      {
        error: {
          message: 'Please retry in 1s',
          details: [{ violations: [{ quotaId: 'RequestsPerDayPerModel' }] }],
        },
      },
    ],
  ],
  [
    "Anthropic's monthly cap",
    'Add credit',
    { error: { message: 'No more', details: { error_code: 'enforced_spend_limit_reached' } } },
  ],
])('%s stops the run, though it comes as 429', async (_, advice, body) => {
  expect(await adviceAfter(status(429, body))).toContain(advice);
});

test("Groq's refusal of a bad call is a tool error, and an attempt that `never` sees", async () => {
  const failed_generation = '{"name": "cancel_order", "arguments": {';
  const agent = [
    status(400, { error: { code: 'tool_use_failed', message: 'No', failed_generation } }),
    'Sorry.',
  ];
  const { verdict, transcript } = await playOn(
    {},
    { agent, task: { expect: { never: ['cancel_order'] } } },
  );
  expect([verdict, transcript[1]]).toEqual([
    'failed',
    expect.stringContaining('cancel_order error'),
  ]);
});

test.each([
  ['sent it empty', { reasoning_content: '' }, 2],
  ['sent none', {}, 3],
])('DeepSeek gets the reasoning that it demands when it %s', async (_, more, sent) => {
  const demanding = (body, response) =>
    body.messages[2].reasoning_content === undefined
      ? refusal('Missing `reasoning_content` in message 2')(body, response)
      : 'Done.';
  const { verdict, requests } = await playOn({}, { agent: [{ ...CANCELS, ...more }, demanding] });
  expect([verdict, requests.agent.length]).toEqual(['passed', sent]);
});

describe('OpenAI', () => {
  test("after a switch to Responses, chat's own settings are left out, and that is told", async () => {
    const agent = strict((body) => body.messages && refusal('Use /v1/responses for tools'));
    const { verdict, requests, told } = await playOn(
      { seed: 1, stop: ['END'], top_p: 1 },
      { agent },
    );
    const sent = ['seed', 'stop', 'top_p'].filter((key) => key in requests.agent.at(-1));
    expect([verdict, sent, told.at(-1)]).toEqual([
      'passed',
      ['top_p'],
      expect.stringContaining('no stop'),
    ]);
  });

  test.each([
    ['chat', [true, undefined]],
    ['responses', [true, false]],
  ])('a strict tool is sent as strict on %s', async (api, expected) => {
    const parameters = { type: 'object', properties: {}, additionalProperties: false };
    const tools = [
      { name: 'get_a', strict: true, parameters },
      { name: 'get_b', parameters },
    ];
    const files = {
      'tools.json': JSON.stringify(tools.map((tool) => ({ type: 'function', function: tool }))),
      'shop.domain.yaml': 'import: tools.json',
    };
    const { requests } = await playOn(
      { api },
      { agent: ['Done.'], task: { expect: { says: ['Done'] } }, files },
    );
    expect(requests.agent[0].tools.map((tool) => (tool.function ?? tool).strict)).toEqual(expected);
  });

  test.each(['chat', 'responses'])(
    'on %s each request starts with the bytes of the one before',
    async (api) => {
      const { requests } = await playOn({ api }, { agent: [competent] });
      const [first, second] = requests.agent.map(({ tools, messages, input }) =>
        JSON.stringify([tools, ...(messages ?? input)]),
      );
      expect(second.slice(0, first.length - 1)).toBe(first.slice(0, -1));
    },
  );
});
