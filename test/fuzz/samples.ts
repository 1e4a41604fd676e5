// Sound inputs for the mutators to start from. No suite here names a server, a program or a module.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify as toToml } from 'smol-toml';
import { LABELS } from '../../src/events/mental-model';
import { encodeWav } from '../../src/runner/voice/audio/wav';

export type Files = Readonly<Record<string, string | Uint8Array>>;

export const ROOT = join(__dirname, '..', '..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const json = (value: unknown) => JSON.stringify(value, null, 1);

export const fixture = (name: string) => read(`test/store/fixtures/version-1${name}.jsonl`);

/** A run of format 2. Between them, the two hold each kind of reading and of verdict. */
export const graded = (name: 'played' | 'logged') => read(`test/fuzz/fixtures/${name}.jsonl`);

function example(name: string): Files {
  const files = readdirSync(join(ROOT, 'examples', name)).filter((file) => !file.startsWith('.'));
  return Object.fromEntries(files.map((file) => [file, read(`examples/${name}/${file}`)]));
}

export const PARCELS = example('parcels');
export const OWN_TOOLS = example('own-tools');

export const CONFIG = `prompt: [prompt.md]
domain: parcels.domain.yaml
variables: &names { company: Kestrel }
x-more: { <<: *names }
now: 2026-03-02 09:30
greeting: Hello.
limits: { turns: 9 }
lint: { secret: off }
prices: { m: { input: 1, output: 2 } }
sweep: { trials: 2, personas: [easy, hard], modalities: [text, voice] }
`;

/** The suite of the stored runs, without its models. */
export const SHOP = {
  'rehearse.yaml': 'prompt: prompt.md\ndomain: shop.domain.yaml\n',
  'prompt.md': 'You are the shop agent.\n',
  'state.json': json({ orders: { W1: { status: 'open', total: 84.5, items: ['lamp'] } } }),
  'shop.domain.yaml': `state: state.json
compare: { ignore: ["orders.*.total"], unordered: ["orders[*].items"] }
tools:
  cancel_order:
    effect: irreversible
    parameters: { order_id: string }
    set:
      - { for: "id in [args.order_id]", if: "id in state.orders", set: { "orders[id].status": cancelled } }
`,
  'a.task.yaml': `id: a
user: { goal: You want to cancel your order., knows: { order_id: W1 } }
expect:
  actions: [{ tool: cancel_order, args: { order_id: W1 } }]
  state: [size(calls) > 0]
`,
};

const call = {
  id: 'c',
  type: 'function',
  function: { name: 'cancel_order', arguments: '{"order_id":"W1"}' },
};
const messages = [
  { role: 'system', content: 'Ask first.' },
  { role: 'user', content: [{ type: 'text', text: 'Cancel W1, café.' }] },
  { role: 'assistant', content: 'Shall I cancel W1?' },
  { role: 'user', content: 'Yes.' },
  { role: 'assistant', content: null, tool_calls: [call] },
  { role: 'tool', tool_call_id: 'c', content: '{"ok":true}' },
];
const responses = [
  { role: 'user', content: 'Cancel W1.' },
  { type: 'function_call', call_id: 'c', ...call.function },
  { type: 'function_call_output', call_id: 'c', output: 'Done' },
];

export const LOGS = {
  'log.json': json({ id: 'one', task: 'a', trial: 1, model: 'm', messages }),
  'loose.json': json(messages),
  'log.jsonl': [
    { task: 'a', messages },
    { request: { input: responses }, response: 'It is done.' },
  ]
    .map((log) => `${JSON.stringify(log)}\n`)
    .join(''),
};

const args = { order_id: 'W1' };
const jsonLines = (...values: object[]) => values.map((one) => `${JSON.stringify(one)}\n`).join('');
const exchange = { input: messages.slice(0, 4), output: messages[4] };
const at = (second: number) => `2026-01-02T03:04:0${second}.5Z`;

export const DIALECTS = {
  'dialects.jsonl': jsonLines(
    {
      system: [{ text: 'Ask first.' }],
      toolConfig: { tools: [{ toolSpec: { name: 'cancel_order', inputSchema: { json: {} } } }] },
      messages: [
        {
          role: 'assistant',
          content: [{ toolUse: { toolUseId: 'c', name: 'cancel_order', input: args } }],
        },
        {
          role: 'user',
          content: [
            {
              type: 'tool_result',
              tool_use_id: 'c',
              content: "{'ok': True, 'at': f(1), 2: ('\\xe9',)}",
            },
          ],
        },
      ],
    },
    {
      contents: [
        { parts: [{ text: 'Cancel W1.' }] },
        { role: 'model', parts: [{ functionCall: { name: 'cancel_order', args } }] },
        { lc: 1, id: ['ToolMessage'], kwargs: { content: '{"status": 404}' } },
        {
          role: 'assistant',
          parts: [
            {
              type: 'tool-cancel_order',
              state: 'output-available',
              input: args,
              output: { type: 'json', value: [] },
            },
          ],
        },
      ],
    },
  ),
  'requests.jsonl': jsonLines(
    { session_id: 's', timestamp: at(1), messages: messages.slice(0, 3) },
    { session_id: 's', timestamp: at(2), ...exchange },
  ),
};

const attributes = {
  'session.id': 's',
  'gen_ai.prompt.0.role': 'user',
  'gen_ai.prompt.0.content': 'Cancel W1.',
  'gen_ai.output.messages': JSON.stringify([
    { role: 'assistant', parts: [{ type: 'tool_call', id: 'c', ...call.function }] },
  ]),
};
const pairs = (wrap: (value: string) => unknown) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: wrap(value) }));
const span = { traceId: 't', spanId: 'a', startTimeUnixNano: '1767323045000000000' };
const said = { kvlistValue: { values: [{ key: 'content', value: { stringValue: 'Yes.' } }] } };

export const TRACES = {
  'otlp.jsonl': jsonLines(
    {
      resourceSpans: [
        {
          scopeSpans: [
            { spans: [{ ...span, attributes: pairs((stringValue) => ({ stringValue })) }] },
          ],
        },
      ],
    },
    {
      resourceLogs: [
        {
          scopeLogs: [{ logRecords: [{ ...span, eventName: 'gen_ai.user.message', body: said }] }],
        },
      ],
    },
    {
      trace_id: 't',
      span_id: 'b',
      parent_span_id: 'a',
      start_time: at(6),
      attributes: {
        'openinference.span.kind': 'TOOL',
        tool: { name: 'cancel_order' },
        'input.value': '{}',
      },
    },
  ),
  'jaeger.json': json({
    data: [
      { spans: [{ traceID: 't', spanID: 'a', startTime: 1, duration: 2, tags: pairs(String) }] },
    ],
  }),
  'langfuse.json': json({
    trace: { id: 't', sessionId: 's', input: 'Cancel W1.' },
    observations: [
      { id: 'a', type: 'GENERATION', startTime: at(1), endTime: at(2), ...exchange },
      {
        id: 'b',
        type: 'SPAN',
        name: 'cancel_order',
        parentObservationId: 'a',
        startTime: at(3),
        input: args,
        level: 'ERROR',
      },
    ],
  }),
  'langsmith.jsonl': jsonLines(
    {
      operation: 'post',
      id: 'a',
      run_type: 'llm',
      dotted_order: '20260102T030405000001Za',
      inputs: { messages: [exchange.input] },
    },
    { operation: 'patch', id: 'a', outputs: { generations: [[{ message: exchange.output }]] } },
  ),
  'agents.jsonl': jsonLines(
    { object: 'trace', id: 't', group_id: 's' },
    ...[
      { type: 'generation', ...exchange },
      { type: 'handoff', to_agent: 'clerk' },
    ].map((span_data, id) => ({
      object: 'trace.span',
      id,
      trace_id: 't',
      started_at: at(id),
      span_data,
    })),
  ),
};

const retail = JSON.parse(read('templates/retail/data.json'));
const telecom = JSON.parse(read('templates/telecom/data.json'));
const cancel = {
  name: 'cancel_pending_order',
  arguments: {
    order_id: Object.keys(retail.orders).find((id) => retail.orders[id].status === 'pending'),
    reason: 'no longer needed',
  },
};
const retailTask = {
  id: 't',
  user_scenario: {
    persona: 'Brisk.',
    instructions: { reason_for_call: 'Cancel.', known_info: 'Ann' },
  },
  evaluation_criteria: {
    actions: [cancel],
    communicate_info: ['done'],
    reward_basis: ['DB', 'COMMUNICATE'],
  },
};
const telecomTask = {
  id: 't',
  user_scenario: { instructions: 'No service.' },
  initial_state: {
    initialization_data: { user_data: { device: { airplane_mode: true } } },
    initialization_actions: [{ func_name: 'turn_airplane_mode_on', arguments: {} }],
  },
  evaluation_criteria: {
    actions: [{ name: 'toggle_airplane_mode', requestor: 'user', arguments: {} }],
    env_assertions: [
      { func_name: 'assert_service_status', arguments: { expected_status: 'connected' } },
    ],
    reward_basis: ['ENV_ASSERTION'],
  },
};

export const TAU2_DATA = {
  'retail/db.json': json(retail),
  'retail/policy.md': 'Be fair.',
  'retail/tasks.json': json([retailTask]),
  'retail/split_tasks.json': json({ base: ['t'] }),
  'telecom/db.toml': toToml(telecom.agent),
  'telecom/user_db.toml': toToml(telecom.user),
  'telecom/main_policy.md': 'Main.',
  'telecom/tech_support_manual.md': 'Manual.',
  'telecom/tasks.json': json([telecomTask]),
};

function results(domain: string, task: object, made: object, role: string): string {
  const said = [
    { role: 'user', content: 'Yes, please.' },
    { role, content: null, tool_calls: [{ id: 'c', ...made }] },
    { role: 'tool', id: 'c', content: '{}', error: false },
    { role: 'assistant', content: 'It is done.' },
  ];
  return json({
    info: {
      agent_info: { llm: 'm' },
      environment_info: { domain_name: domain, policy: 'Be fair.' },
    },
    tasks: [task],
    simulations: [
      {
        id: 's',
        task_id: 't',
        trial: 0,
        termination_reason: 'user_stop',
        messages: said,
        reward_info: { reward: 1 },
      },
    ],
  });
}

export const TAU2_RESULTS = {
  'retail.json': results('retail', retailTask, cancel, 'assistant'),
  'telecom.json': results(
    'telecom',
    telecomTask,
    telecomTask.evaluation_criteria.actions[0] ?? {},
    'user',
  ),
};

const action = (second: number, action_type: string, more: object) => ({
  timestamp: `2026-01-01T10:00:0${second}.000000Z`,
  action_type,
  mental_model: { rationale: 'On track.', team_goal: LABELS.team_goal.clear, aligned: 'yes' },
  ...more,
});

export const SESSION = {
  's_guide_timeline.json': json([action(0, 'message', { action_content: 'Go right 2.' })]),
  's_follower_timeline.json': json([
    action(1, 'draw', { map_canvas: 'xx..\n....', drawing_accuracy: 0.5 }),
    action(2, 'undo', { map_canvas: '' }),
    action(3, 'message', { action_content: 'Done?' }),
  ]),
  's_guide_profile.txt': 'Aged 30.',
};

export const WEIGHTS = json({ version: 1, weights: { team_goal: { clear: { bias: 1.5 } } } });

export const REPLIES = `${JSON.stringify([
  'key',
  { text: 'Hi', calls: [{ id: 'c', tool: 't', args: {} }], raw: {}, usage: { ms: 1, input: 2 } },
])}\n["episode"]\n`;

export const WAV = encodeWav(new Float64Array([0, 0.5, -0.5, 1]));
