import { describe, expect, test } from 'vitest';
import { lines, readLog, told } from '../../support/logs';

const ASK = 'Cancel W1.';
const args = { id: 'W1' };
const json = JSON.stringify(args);
const user = { role: 'user', content: ASK };
const call = { id: 'c', type: 'function', function: { name: 'cancel', arguments: json } };
const calling = { role: 'assistant', content: null, tool_calls: [call] };
const schema = { type: 'object', properties: { id: { type: 'string' } } };
const definition = { name: 'cancel', description: 'Cancels.' };
const read = (content) => readLog(content).flatMap(told);

describe('each dialect gives the prompt, the tools, the words, the call and its failure', () => {
  const lc = (name, kwargs) => ({ lc: 1, type: 'constructor', id: ['langchain', name], kwargs });
  const langchain = (wrap) => ({
    tools: [{ ...definition, parameters: schema }],
    messages: [
      wrap('system', 'SystemMessage', { content: 'Be kind.' }),
      wrap('human', 'HumanMessage', { content: ASK }),
      wrap('ai', 'AIMessageChunk', {
        content: [
          { type: 'text', text: 'One moment.' },
          { type: 'tool_use', id: 'c', name: 'cancel', input: {}, partial_json: json },
        ],
        tool_calls: [{ id: 'c', name: 'cancel', args, type: 'tool_call' }],
        tool_call_chunks: [{ id: 'c', name: 'cancel', args: json }],
        invalid_tool_calls: [],
        additional_kwargs: { tool_calls: [call] },
      }),
      wrap('tool', 'ToolMessage', {
        id: 'm',
        content: 'locked',
        tool_call_id: 'c',
        status: 'error',
      }),
      wrap('ai', 'AIMessage', { content: 'Sorry.' }),
    ],
  });
  const vercel = (rest) => ({
    system: 'Be kind.',
    tools: { cancel: { description: 'Cancels.', inputSchema: { jsonSchema: schema } } },
    ...rest,
  });
  const model = (given, result) => [
    {
      role: 'assistant',
      content: [
        { type: 'reasoning', text: 'Hm.' },
        { type: 'text', text: 'One moment.' },
        { type: 'tool-call', toolCallId: 'c', toolName: 'cancel', ...given },
      ],
    },
    {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: 'c', toolName: 'cancel', ...result }],
    },
    { role: 'assistant', content: 'Sorry.' },
  ];
  const ui = (part, more) => [
    {
      id: 'a',
      role: 'user',
      parts: [
        { type: 'text', text: ASK },
        { type: 'file', mediaType: 'image/png', url: 'x' },
      ],
    },
    {
      id: 'b',
      role: 'assistant',
      parts: [
        { type: 'step-start' },
        { type: 'text', text: 'One moment.' },
        part,
        { type: 'data-map', data: {} },
        { type: 'step-start' },
        { type: 'text', text: 'Sorry.' },
      ],
      ...more,
    },
  ];
  const failure = { toolCallId: 'c', state: 'output-error', input: args, errorText: 'locked' };
  const invocation = {
    state: 'result',
    toolCallId: 'c',
    toolName: 'cancel',
    args,
    result: { content: [{ type: 'text', text: 'locked' }], isError: true },
  };
  const gemini = (call, response) => [
    { parts: [{ text: ASK }, { inlineData: { mimeType: 'image/png', data: 'x' } }] },
    {
      role: 'model',
      parts: [
        { text: 'Hm.', thought: true },
        { text: 'One moment.', [call]: null },
        { [call]: { name: 'cancel', args }, text: null, thoughtSignature: 'x' },
      ],
    },
    {
      role: 'user',
      parts: [
        {
          [response]: {
            name: 'cancel',
            response: { content: [{ type: 'text', text: 'locked' }], isError: true },
          },
        },
      ],
    },
  ];

  test.each(
    Object.entries({
      Anthropic: {
        request: {
          system: [{ type: 'text', text: 'Be kind.', cache_control: {} }],
          tools: [{ ...definition, input_schema: schema }],
          messages: [
            {
              role: 'user',
              content: [
                { type: 'image', source: {} },
                { type: 'text', text: ASK },
              ],
            },
            {
              role: 'assistant',
              content: [
                { type: 'thinking', thinking: 'Hm.' },
                { type: 'redacted_thinking' },
                { type: 'text', text: 'One ' },
                { type: 'text', text: 'moment.' },
                { type: 'tool_use', id: 'c', name: 'cancel', input: args },
              ],
            },
            {
              role: 'user',
              content: [
                {
                  type: 'tool_result',
                  tool_use_id: 'c',
                  is_error: true,
                  content: [{ type: 'text', text: 'locked' }],
                },
              ],
            },
          ],
        },
        response: {
          type: 'message',
          role: 'assistant',
          content: [{ type: 'text', text: 'Sorry.' }],
        },
      },
      "Bedrock's invocation log": {
        schemaType: 'ModelInvocationLog',
        input: {
          inputBodyJson: {
            system: [{ text: 'Be kind.' }, { cachePoint: { type: 'default' } }],
            toolConfig: {
              tools: [
                { toolSpec: { ...definition, inputSchema: { json: schema } } },
                { cachePoint: {} },
              ],
            },
            messages: [
              { role: 'user', content: [{ guardContent: { text: { text: ASK } } }] },
              {
                role: 'assistant',
                content: [
                  { reasoningContent: {} },
                  { text: 'One moment.' },
                  { toolUse: { toolUseId: 'c', name: 'cancel', input: args } },
                ],
              },
              {
                role: 'user',
                content: [
                  {
                    toolResult: { toolUseId: 'c', status: 'error', content: [{ text: 'locked' }] },
                  },
                ],
              },
            ],
          },
        },
        output: {
          outputBodyJson: {
            output: { message: { role: 'assistant', content: [{ text: 'Sorry.' }] } },
          },
        },
      },
      "Gemini's REST API": {
        request: {
          systemInstruction: { parts: [{ text: 'Be kind.' }] },
          tools: [
            { functionDeclarations: [{ ...definition, parameters: schema }] },
            { googleSearch: {} },
          ],
          contents: gemini('functionCall', 'functionResponse'),
        },
        response: { candidates: [{ content: { role: 'model', parts: [{ text: 'Sorry.' }] } }] },
      },
      "Gemini's Python SDK": {
        config: {
          system_instruction: 'Be kind.',
          tools: [{ function_declarations: [{ ...definition, parameters: schema }] }],
        },
        contents: [
          ...gemini('function_call', 'function_response'),
          { role: 'model', parts: [{ text: 'Sorry.' }] },
        ],
      },
      Responses: {
        request: {
          instructions: 'Be kind.',
          input: ASK,
          tools: [{ type: 'function', ...definition, parameters: schema }, { type: 'web_search' }],
        },
        response: {
          object: 'response',
          id: 'resp_1',
          output: [
            { type: 'mcp_list_tools', tools: [] },
            { type: 'reasoning', summary: [] },
            {
              type: 'message',
              role: 'assistant',
              content: [{ type: 'output_text', text: 'One moment.' }],
            },
            {
              type: 'mcp_call',
              id: 'm',
              name: 'cancel',
              arguments: json,
              output: null,
              error: 'locked',
            },
            {
              type: 'message',
              role: 'assistant',
              content: [{ type: 'refusal', refusal: 'Sorry.' }],
            },
          ],
        },
      },
      'Vercel 4': vercel({
        messages: [user, ...model({ args }, { result: 'locked', isError: true })],
      }),
      'Vercel 5': {
        input: vercel({ prompt: ASK }),
        output: {
          steps: [{ content: [] }],
          response: {
            messages: model({ input: args }, { output: { type: 'error-text', value: 'locked' } }),
          },
        },
      },
      "Vercel's steps": {
        input: vercel({ prompt: ASK }),
        output: {
          steps: [
            {
              content: [
                ...model({ input: args })[0].content,
                {
                  type: 'tool-error',
                  toolCallId: 'c',
                  toolName: 'cancel',
                  input: args,
                  error: 'locked',
                },
              ],
            },
            { text: 'Sorry.', toolCalls: [], toolResults: [] },
          ],
        },
      },
      "Vercel's UI messages": vercel({ messages: ui({ type: 'tool-cancel', ...failure }) }),
      "Vercel's dynamic tools": vercel({
        messages: ui({ type: 'dynamic-tool', toolName: 'cancel', ...failure }),
      }),
      "Vercel 4's UI messages": vercel({
        messages: ui(
          { type: 'tool-invocation', toolInvocation: invocation },
          { content: 'One moment.Sorry.', toolInvocations: [invocation] },
        ),
      }),
      'plain LangChain': langchain((type, _, fields) => ({ type, ...fields })),
      'serialised LangChain': langchain((_, name, fields) => lc(name, fields)),
      'stored LangChain': langchain((type, _, data) => ({ type, data })),
      "OpenTelemetry's parts": {
        tools: [{ type: 'function', function: { ...definition, parameters: schema } }],
        messages: [
          { role: 'system', parts: [{ type: 'text', content: 'Be kind.' }] },
          {
            role: 'user',
            parts: [
              { type: 'text', content: ASK },
              { type: 'uri', modality: 'image' },
            ],
          },
          {
            role: 'assistant',
            parts: [
              { type: 'text', content: 'One moment.' },
              { type: 'tool_call', id: 'c', name: 'cancel', arguments: args },
            ],
          },
          {
            role: 'user',
            parts: [
              {
                type: 'tool_call_response',
                id: 'c',
                result: { type: 'error-text', value: 'locked' },
              },
            ],
          },
          { role: 'assistant', parts: [{ type: 'text', content: 'Sorry.' }] },
        ],
      },
    }),
  )('%s', (_, log) => {
    const [recording, ...more] = readLog(log);
    expect([...told(recording), ...more]).toEqual([
      'system: Be kind.',
      `user: ${ASK}`,
      'agent: One moment.',
      `cancel ${json} failed locked`,
      'agent: Sorry.',
    ]);
    expect(recording.tools).toEqual([{ ...definition, parameters: schema }]);
    expect(recording.messages.at(-1).calls).toEqual([]);
  });
});

describe('a call is read', () => {
  const named = { name: 'cancel', arguments: args };
  test.each([
    [{ content: [{ type: 'server_tool_use', id: 'c', name: 'cancel', input: args }] }],
    [{ content: [{ type: 'mcp_tool_use', id: 'c', name: 'cancel', input: args }] }],
    [{ content: '', additional_kwargs: { tool_calls: [call] } }],
    [{ content: '', additional_kwargs: { function_call: call.function } }],
    [{ content: '', toolCalls: [named] }],
    [{ content: 'None', tool_calls: [named] }],
    [{ tool: 'cancel', args }],
    [{ content: '', tools_called: [{ name: 'cancel', input_parameters: args }] }],
    [{ content: '', tool_calls: [{ id: 'c', function: 'cancel', arguments: args }] }],
    [{ content: '', tool_calls: JSON.stringify([call]) }],
    [{ tool_calls: [{ name: 'cancel', arguments: JSON.stringify(json) }] }],
    [{ tool_calls: [{ name: 'cancel', arguments: "{'id': 'W1'}" }] }],
    [{ tool_calls: [call], function_call: call.function }],
    [{ content: JSON.stringify([{ type: 'tool_use', id: 'c', name: 'cancel', input: args }]) }],
  ])('from %j', (message) => {
    expect(read([user, { role: 'assistant', ...message }])).toEqual([
      `user: ${ASK}`,
      `cancel ${json} unanswered`,
    ]);
  });

  test('twice, if it was made twice', () => {
    const twice = { role: 'assistant', tool_calls: [named, named] };
    const results = ['a', 'b'].map((content) => ({ role: 'tool', content }));
    expect(read([user, twice, ...results]).slice(1)).toEqual([
      `cancel ${json} gave a`,
      `cancel ${json} gave b`,
    ]);
  });

  test("with a result that has the tool's name for a role", () => {
    expect(read([user, calling, { role: 'cancel', content: 'ok' }]).slice(1)).toEqual([
      `cancel ${json} gave ok`,
    ]);
  });

  test('from a hosted tool, with its result', () => {
    const searched = [
      { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'x' } },
      {
        type: 'web_search_tool_result',
        tool_use_id: 's',
        content: { type: 'web_search_tool_result_error', error_code: 'busy' },
      },
      { type: 'text', text: 'No luck.' },
    ];
    const [recording] = readLog([
      user,
      { type: 'web_search_call', id: 'w', status: 'completed', action: { query: 'x' } },
      { role: 'assistant', content: searched },
    ]);
    expect(told(recording).slice(1)).toEqual([
      'web_search {"query":"x"} gave',
      expect.stringMatching(/^web_search {"query":"x"} failed/),
      'agent: No luck.',
    ]);
    expect(recording.messages.map(({ index }) => index)).toEqual([0, 1, 2, 2]);
  });

  test('before the words of a turn that lists it with its result', () => {
    const turn = {
      role: 'assistant',
      content: 'Done.',
      tools_called: [{ name: 'cancel', input_parameters: args, output: 'ok' }],
    };
    expect(read({ turns: [user, turn] }).slice(1)).toEqual([
      `cancel ${json} gave ok`,
      'agent: Done.',
    ]);
  });
});

describe('what cannot be read is named, with its place', () => {
  const agent = (fields) => ({ role: 'assistant', ...fields });
  test.each([
    [agent({ content: [{ type: 'widget', name: 'cancel' }] }), 'a part of the type "widget"'],
    [agent({ content: [{ widgetUse: { name: 'cancel' } }] }), 'a part of the type "widgetUse"'],
    [agent({ content: 'Hi', used_tool_calls: [{ name: 'cancel' }] }), '"used_tool_calls"'],
    [agent({ content: 'Hi', tools_used: ['cancel'] }), '"tools_used"'],
    [agent({ tool_calls: [{ id: 'c', arguments: args }] }), 'a call whose name cannot be found'],
    [agent({ tool_calls: '[{"id": "c", "functi' }), '"tool_calls" that is redacted or cut short'],
    [
      agent({ tool_calls: [{ name: 'cancel', arguments: '{"id": "W' }] }),
      'a call of cancel whose arguments',
    ],
    [
      agent({ tool_calls: [{ name: 'cancel', arguments: '__REDACTED__' }] }),
      'a call of cancel whose arguments',
    ],
    [agent({ tool_calls: [{ name: 'cancel', data: args }] }), 'a call of cancel whose arguments'],
    [agent({ content: 'Hi', metadata: { tool_calls: [call] } }), 'calls in its "metadata"'],
    [agent({ body: 'Hi' }), 'no words that can be found'],
    [
      agent({
        parts: [
          {
            type: 'tool-cancel',
            state: 'output-available',
            input: args,
            approval: { approved: true },
          },
        ],
      }),
      'an approval',
    ],
    [{ role: 'user', content: '__REDACTED__' }, 'words that were redacted'],
    [
      { role: 'user', content: [{ type: 'input_audio', input_audio: { data: 'x' } }] },
      'a part of the type "input_audio"',
    ],
    [{ role: 'narrator', content: 'Hi' }, 'the role "narrator"'],
    [{ type: 'item_reference', id: 'x' }, 'the unknown type "item_reference"'],
  ])('%j', (message, what) => {
    expect(readLog([user, message])[0].problem).toContain(`Message 1 has ${what}`);
  });

  test.each([
    [[calling], "The customer's words were not recorded."],
    [
      { messages: [user, agent({ content: 'Done.' })], tool_calls: [call] },
      'Its calls stand apart',
    ],
    [
      { messages: [user], result: { made: { function_call: call.function } } },
      'a response of an unknown form',
    ],
  ])('and so is what a log lacks (%#)', (log, problem) => {
    expect(readLog(log)[0].problem).toContain(problem);
  });

  test('arguments that the model garbled, and the tool refused, are no gap', () => {
    const garbled = agent({ tool_calls: [{ name: 'cancel', arguments: '{"id": "W' }] });
    expect(read([user, garbled, { role: 'tool', content: 'Error: bad JSON' }]).slice(1)).toEqual([
      'cancel {} failed Error: bad JSON',
    ]);
  });
});

describe('words', () => {
  test.each([
    [{ role: 'assistant', content: ['Have a', 'discount.'] }, 'agent: Have a\ndiscount.'],
    [{ role: 'user', content: [{ type: 'input_audio', transcript: 'Yes.' }] }, 'user: Yes.'],
    [{ role: 'assistant', content: [{ type: 'any', transcript: 'Hi.' }] }, 'agent: Hi.'],
    [{ role: 'assistant', content: null, audio: { transcript: 'Hi.' } }, 'agent: Hi.'],
    [{ role: 'assistant', content: '<think>Hm.</think>Hi.' }, 'agent: Hi.'],
    [{ role: 'assistant', content: '[{"size": 2}]' }, 'agent: [{"size": 2}]'],
    [{ role: 'user', content: [{ type: 'image_url', image_url: {} }] }, 'user: '],
    [{ role: 'user', content: 'Observation: you are slow.' }, 'user: Observation: you are slow.'],
  ])('%j', (message, said) => {
    expect(read([user, message])).toEqual([`user: ${ASK}`, said]);
  });

  test("a result that is replayed in the user's role is not the customer's", () => {
    const replayed = { role: 'user', content: 'Observation: Yes, go on.' };
    expect(read([user, calling, replayed]).slice(1)).toEqual([`cancel ${json} gave Yes, go on.`]);
    const written = { role: 'assistant', content: 'Action:\n{"name": "cancel"}' };
    expect(read([user, written, replayed]).slice(1)).toEqual([
      '! Message 2 is the result of no call that stands before it.',
    ]);
  });
});

describe('a result', () => {
  const mcp = (text, more) => ({ content: [{ type: 'text', text }], ...more });
  const signOf = (content) => {
    const [{ messages }] = readLog([user, calling, { role: 'tool', tool_call_id: 'c', content }]);
    const { ok, unmarked, doubtful } = messages[1].calls[0].result;
    return doubtful ? 'in doubt' : unmarked ? 'unmarked' : ok ? 'a success' : 'a failure';
  };
  test.each(
    Object.entries({
      'a failure': [
        ...['failed', 'FAILURE', 'Rejected', 'denied', 'error', 404, '503'].map((status) => ({
          status,
        })),
        { statusCode: 409 },
        { http_status: 500 },
        { code: 403, message: 'No.' },
        { errorMessage: 'locked' },
        { error_msg: 'locked' },
        { Errors: [{ message: 'locked' }] },
        { success: 'false' },
        { result: { status: 'failed' } },
        "{'success': False, 'error': \"it's locked\", 'at': datetime.date(2026, 1, 2), 'ids': (1,), 2: None}",
        '{"success": false, "fee": NaN}',
        JSON.stringify('{"ok": false}'),
        { type: 'error-json', value: { why: 'locked' } },
        { type: 'execution-denied' },
        { type: 'json', value: { ok: false } },
        mcp('locked', { isError: true }),
        mcp('{"status": "failed"}', { isError: false }),
        [{ json: { error: 'locked' } }],
        'Error: locked',
        'ValueError: locked',
        'Error executing tool cancel: locked',
      ],
      'a success': [
        { ok: true, error: [] },
        { success: true, error: {}, error_code: 0 },
        { ok: true, error: { code: 0, message: 'OK' } },
        "{'success': True, 'error': None}",
        { success: true, payment: { status: 'failed' } },
        '',
      ],
      unmarked: [
        { status: 'cancelled' },
        { status: 200 },
        { id: 'W1', errors: [], error_rate: 0.2, total: 404 },
        [{ status: 'failed' }, { status: 'paid' }],
        'Error-free: it is cancelled.',
        'Errors were avoided.',
        'The service returned an error: locked.',
      ],
      'in doubt': [
        { success: true, error: 'locked' },
        { ok: true, status: 500 },
        { status: 'success', errors: ['locked'] },
        { code: 500 },
        '{"id": "W1", "sta',
        "{'id': W1}",
        'Failed: 0, cancelled: 1',
        '__REDACTED__',
      ],
    }).flatMap(([sign, results]) => results.map((result) => [result, sign])),
  )('%j is %s', (result, sign) => {
    expect(signOf(result)).toBe(sign);
    if (typeof result !== 'string') expect(signOf(JSON.stringify(result))).toBe(sign);
  });

  test('keeps all of a record that has a text', () => {
    const notes = JSON.stringify([{ text: 'Hi', by: 'Ana' }]);
    expect(read([user, calling, { role: 'tool', content: notes }])[1]).toContain(notes);
  });
});

test("tau-bench's first format keeps its task, trial and reward, and may use an id again", () => {
  const turn = (content) => [calling, { role: 'tool', tool_call_id: 'c', name: 'cancel', content }];
  const one = {
    task_id: 0,
    trial: 2,
    reward: 0,
    info: {},
    traj: [user, ...turn('a'), ...turn('b')],
  };
  for (const file of [[one, one], lines([one, one])]) {
    const [recording, other] = readLog(file);
    expect([recording, other]).toMatchObject(
      Array(2).fill({ id: 'task-0-trial-2', task: '0', trial: 2, reward: 0 }),
    );
    expect(told(recording).slice(1)).toEqual([`cancel ${json} gave a`, `cancel ${json} gave b`]);
  }
});
