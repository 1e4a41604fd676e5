import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lines, readLog, readLogs, told } from '../../support/logs';
import { workspace } from '../../support/workspace';
import { CONVENTIONS, dotted, ENVELOPES, flat, runsOf, text, timed } from './exporters';
import {
  agent,
  calls,
  model,
  read,
  result,
  stepsOf,
  system,
  TALK,
  TOLD,
  tool,
  user,
  W1,
} from './talk';

test.each(Object.entries(ENVELOPES))('%s: three traces are one conversation', (_, write) => {
  const recordings = readLog(write(stepsOf(TALK)));
  expect(recordings.flatMap(told)).toEqual(TOLD);
  expect(recordings).toMatchObject([{ id: 'talk', at: '2026-01-02T00:00:00.000Z' }]);
  const indexes = recordings[0].messages.map(({ index }) => index);
  expect(indexes.map((index) => index - indexes[0])).toEqual([0, 1, 3, 4, 5, 7, 9, 10, 11]);
});

describe('each thing is told once', () => {
  const steps = stepsOf(TALK);
  const withoutIds = (value) => JSON.parse(JSON.stringify(value).replace(/"c\d"/g, '""'));
  test.each(
    Object.entries({
      'only the latest message is sent': stepsOf(TALK, (all) => [all[0], all.at(-1)]),
      'a window of the history is sent': stepsOf(TALK, (all) => [
        all[0],
        ...all.slice(1).slice(-3),
      ]),
      "earlier turns' calls are left out of the history": stepsOf(TALK, (all) => {
        const turn = all.findLastIndex(({ role }) => role === 'user');
        return all.filter((one, at) => at >= turn || (one.content && one.role !== 'tool'));
      }),
      "the history has a call's other id": stepsOf(TALK, (all) =>
        JSON.parse(JSON.stringify(all).replace(/"id":"c/g, '"id":"fc_')),
      ),
      'one id is used again and again': JSON.parse(JSON.stringify(steps).replace(/"c\d"/g, '"c0"')),
      "the tools' spans have no ids": steps.map((step) => ({ ...step, callId: undefined })),
      "the first turn's trace is lost": steps.filter(({ trace }) => trace !== 't1'),
      'only the last output was captured': steps.map((step, at) =>
        step.kind === 'model' && at < steps.length - 1 ? { ...step, output: undefined } : step,
      ),
      'a second instrumentation, with no ids, stands beside the first': timed(steps).flatMap(
        (step) =>
          step.kind === 'tool'
            ? step
            : [
                { ...step, output: withoutIds(step.output) },
                { ...step, id: `${step.id}b`, start: step.start + 0.1 },
              ],
      ),
      'a second instrumentation is nested in the first': timed(steps).flatMap((step) => [
        step,
        { ...step, id: `${step.id}b`, parent: step.id, start: step.start + 0.1 },
      ]),
      'a second instrumentation captures nothing': timed(steps).flatMap((step) =>
        step.kind === 'tool'
          ? step
          : [
              step,
              model(undefined, undefined, {
                id: `${step.id}b`,
                trace: step.trace,
                start: step.start + 0.1,
              }),
            ],
      ),
      'a request failed and was sent again': steps.flatMap((step) =>
        step.kind === 'tool' ? step : [{ ...step, output: undefined, failed: true }, step],
      ),
      'the model gave other choices too': steps.map((step) => ({
        ...step,
        choices: [calls(['x', 'refund'])],
      })),
      'each span is the child of the one before': steps.map((step, at) => ({
        ...step,
        parent: `s${at - 1}`,
      })),
      'the spans were exported twice': [...timed(steps), ...timed(steps)],
      'the prompt has the time in it': stepsOf(TALK, (all) =>
        all.length > 2 ? all.with(0, system(`It is ${all.length}.`)) : all,
      ),
    }),
  )('when %s', (_, given) => {
    const [first, ...rest] = read(flat(given));
    expect([first.slice(0, 7), ...rest]).toEqual(['system:', ...TOLD.slice(1)]);
  });

  test('when chains repeat the messages around the model calls', () => {
    const chained = flat(steps, CONVENTIONS.OpenInference).flatMap((span) => {
      const first = dotted('llm.input_messages.0.message', TALK[1]);
      const attributes = {
        'openinference.span.kind': 'CHAIN',
        'output.value': '__end__',
        ...first,
      };
      return [span, { ...span, span_id: `${span.span_id}b`, parent_span_id: 'root', attributes }];
    });
    expect(read(chained)).toEqual(TOLD);
  });

  test('when a tool is tried again under one id, and the last try counts', () => {
    const tries = [
      tool('cancel', W1, undefined, { callId: 'c', failed: true }),
      tool('cancel', W1, 'done', { callId: 'c' }),
    ];
    expect(read(flat([model([user('Hi')], calls(['c', 'cancel', W1])), ...tries]))).toEqual([
      'user: Hi',
      'cancel {"id":"W1"} gave done',
    ]);
  });

  test('whatever the order of the spans, and their division into files', () => {
    const spans = flat(steps);
    const shuffled = fc.shuffledSubarray(spans, { minLength: spans.length });
    fc.assert(
      fc.property(shuffled, fc.nat(spans.length - 2), (all, cut) => {
        const dir = workspace({
          'a.jsonl': lines(all.slice(0, cut + 1)),
          'b.jsonl': lines(all.slice(cut + 1)),
        });
        expect(readLogs(dir, '.').flatMap(told)).toEqual(TOLD);
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  test("parallel calls keep the model's order, and each its own result", () => {
    const asked = calls(['a', 'find', { n: 1 }], ['b', 'find', { n: 2 }]);
    expect(
      read(
        flat([
          model([user('Hi')], asked),
          tool('find', { n: 2 }, 'two'),
          tool('find', { n: 1 }, 'one'),
        ]),
      ),
    ).toEqual(['user: Hi', 'find {"n":1} gave one', 'find {"n":2} gave two']);
  });
});

describe('only the customer is a customer', () => {
  const ASK = 'Please cancel my order W1.';
  const opening = [system('Be kind.'), user(ASK)];
  const asking = calls(['c1', 'ask_clerk']);
  const clerk = [system('You are a clerk.'), user('Yes, cancel it.')];
  const cancelling = calls(['c2', 'cancel', W1]);
  const delegated = (more) => [
    model(opening, asking, { session: 'talk' }),
    tool('ask_clerk', {}, 'It is off.', { id: 'ask', end: 4.9 }),
    model(clerk, cancelling, more),
    tool('cancel', W1, 'done', more),
    model([...clerk, cancelling, result('c2', 'done')], agent('It is off.'), more),
    model([...opening, asking, result('c1', 'It is off.')], agent('Done.')),
  ];
  test.each([
    ["within its tool's span", delegated({ parent: 'ask' })],
    ['with no parent', delegated({})],
    ['in a trace of its own', delegated({ trace: 'other', session: 'talk' })],
    [
      'with a session of its own',
      delegated({ parent: 'ask', session: 'other' }).map((step, at) =>
        at === 1 ? { ...step, parent: 's0', start: 0.2 } : step,
      ),
    ],
  ])("a sub-agent's calls count, and its words do not, %s", (_, steps) => {
    expect(read(flat(steps))).toEqual([
      'system: Be kind.',
      `user: ${ASK}`,
      'ask_clerk {} gave It is off.',
      'cancel {"id":"W1"} gave done',
      'agent: Done.',
    ]);
  });

  test("an agent within another is told its words by that other, though no tool's span shows it", () => {
    const steps = [
      { kind: 'agent', input: opening, output: agent('Done.'), end: 9 },
      { kind: 'agent', parent: 's0', end: 8 },
      ...delegated({ parent: 's1' }).slice(2, 5),
    ];
    expect(read(flat(steps))).toEqual([
      'system: Be kind.',
      `user: ${ASK}`,
      'cancel {"id":"W1"} gave done',
      'agent: Done.',
    ]);
  });

  const reply = agent('Which order do you mean?');
  const main = (more) => model(opening, reply, { session: 'talk', ...more });
  const aside = (input, output, more) =>
    model([system('Label it.'), ...input], agent(output), { session: 'talk', ...more });
  test.each([
    [
      'a guardrail',
      [aside([opening[1]], '{"safe": true, "why": "It is an ordinary request."}'), main()],
    ],
    ['a router', [aside([user(`Route: ${ASK}`)], 'orders'), main()]],
    ['a title', [main(), aside([opening[1], reply, user('Give a title.')], 'Cancelling')]],
    [
      'a title in its own trace',
      [
        main({ tools: ['cancel'] }),
        aside([user(`Give a title to: ${ASK}`)], 'Cancelling', { trace: 'u' }),
      ],
    ],
  ])('%s is no part of the talk', (_, steps) => {
    expect(read(flat(steps))).toEqual([
      'system: Be kind.',
      `user: ${ASK}`,
      'agent: Which order do you mean?',
    ]);
  });

  test('a hand-over is one call, and the next agent speaks to the customer', () => {
    const handing = calls(['h', 'transfer_to_billing']);
    const spans = flat([
      model(opening, handing),
      model(),
      model([system('Bill.'), opening[1], handing, result('h', 'ok')], agent('Hello.')),
    ]);
    spans[1] = {
      ...spans[1],
      name: 'handoff to Billing',
      attributes: { 'openinference.span.kind': 'TOOL' },
    };
    expect(read(spans)).toEqual([
      'system: Be kind.\n\nBill.',
      `user: ${ASK}`,
      'transfer_to_billing {} gave ok',
      'agent: Hello.',
    ]);
  });

  test("another agent's work, retold in the user's role, is not the customer's", () => {
    const retold = { role: 'user', content: ['For context:', '[front] said: Yes.'] };
    const steps = [
      model(opening, calls(['h', 'transfer_to_agent'])),
      tool('transfer_to_agent', {}, ''),
      model([system('Bill.'), opening[1], retold], agent('Hello.')),
    ];
    expect(read(runsOf(steps)).slice(1)).toEqual([
      `user: ${ASK}`,
      'transfer_to_agent {} gave',
      'agent: Hello.',
    ]);
  });

  test('conversations that share a trace are apart', () => {
    const recordings = readLog(flat([main({ session: 'a' }), main({ session: 'b' })]));
    expect(recordings.map(({ id, messages }) => [id, messages.length])).toEqual([
      ['a', 2],
      ['b', 2],
    ]);
  });
});

describe('a gap', () => {
  const frame = { kind: 'agent', input: [user('Cancel W1.')], output: agent('Done.'), end: 9 };
  const inside = (step) => ({ ...step, parent: 's0' });
  const [first, cancel] = [model([user('Hi')], agent('Sure?')), tool('cancel', W1, 'done')];

  test("is made up for by the agent's span and the tools'", () => {
    const steps = [
      frame,
      ...[model(undefined, undefined, { finish: ['tool_calls'] }), cancel, model()].map(inside),
    ];
    expect(read(flat(steps))).toEqual([
      'user: Cancel W1.',
      'cancel {"id":"W1"} gave done',
      'agent: Done.',
    ]);
  });

  test.each([
    [
      'nothing is captured',
      [model(), cancel],
      '"chat" (s0) is a model call whose input was not recorded',
    ],
    ['only tools are traced', [cancel], "The customer's words were not recorded"],
    [
      'the last reply is missing',
      [model([user('Hi')])],
      '(s0) is a model call whose output was not recorded',
    ],
    [
      'a later turn is not captured',
      [{ ...first, session: 'a' }, model(undefined, agent('Done.'), { trace: 'u', session: 'a' })],
      '(s1) is a model call whose input',
    ],
    [
      'calls were asked for, and none is shown',
      [frame, inside(model(undefined, undefined, { finish: ['tool_calls'] }))],
      '(s1) is a model call whose output',
    ],
    [
      "a tool's arguments are not captured",
      [frame, inside(tool('cancel'))],
      'a call of cancel whose arguments are missing',
    ],
    [
      'the words are redacted',
      [model([user('__REDACTED__')], agent('Hi'))],
      '(s0) has in its input words that were redacted',
    ],
    [
      'a result has no call',
      [model([user('Hi'), result('x', 'done')], agent('Hi'))],
      'the result of a call that was not recorded',
    ],
  ])('is named when %s', (_, steps, problem) => {
    expect(readLog(flat(steps))[0].problem).toContain(problem);
  });

  test('is named when the messages are cut short', () => {
    const [span] = flat([model([user('Hi')], calls(['c', 'cancel', W1]))]);
    span.attributes['gen_ai.output.messages'] = span.attributes['gen_ai.output.messages'].slice(
      0,
      60,
    );
    expect(readLog([span])[0].problem).toMatch(/\(s0\) has in its output .*cut short/);
  });

  test('is named when one span has no time', () => {
    const [asking, run] = flat([first, cancel]);
    expect(readLog([asking, { ...run, start_time: null, end_time: null }])[0].problem).toContain(
      '(s1) has no time',
    );
  });

  test('is named when a graph stopped for an answer', () => {
    const [asking, run] = runsOf([model([user('Hi')], calls(['c', 'cancel', W1])), cancel]);
    expect(readLog([asking, { ...run, error: 'GraphInterrupt(())' }])[0].problem).toContain(
      'stopped for an approval',
    );
  });

  test('is named when a line of its trace is broken, and other traces are sound', () => {
    const [a, b, c] = lines(flat([first, cancel, { ...first, trace: 'u' }])).split('\n');
    const [harmed, problem, sound] = readLog([a, b.slice(0, 90), c].join('\n'));
    expect([harmed.problem, problem, sound.problem]).toEqual([
      expect.stringContaining('may be lost. log:2:'),
      expect.stringMatching(/^log:2: /),
      undefined,
    ]);
  });

  test("is named when Langfuse's list has only the ids of observations", () => {
    const trace = { id: 't', input: 'Cancel W1.', output: 'Done.', observations: ['a'] };
    expect(readLog({ data: [trace] })[0].problem).toContain('its calls are not known');
  });
});

test.each([
  [
    "Anthropic's blocks",
    [
      { type: 'text', text: 'Yes.' },
      { type: 'tool_use', id: 'c', name: 'cancel', input: W1 },
    ],
  ],
  [
    "Gemini's candidate, with no role",
    {
      candidates: [
        { content: { parts: [{ text: 'Yes.' }, { functionCall: { name: 'cancel', args: W1 } }] } },
      ],
    },
  ],
  [
    "Vercel's text and calls",
    {
      content: 'Yes.',
      tool_calls: text([{ toolCallId: 'c', toolName: 'cancel', args: text(W1) }]),
    },
  ],
])("a generation's output may be %s", (_, output) => {
  const observations = [
    { id: 'a', type: 'SPAN', name: 'retrieve', input: 'orders', output: 'Ten found.' },
    { id: 'b', type: 'GENERATION', input: 'Hi', output },
  ];
  const [recording] = readLog({ trace: { id: 't' }, observations });
  expect(told(recording)).toEqual(['user: Hi', 'agent: Yes.', 'cancel {"id":"W1"} unanswered']);
  expect(recording.messages).toHaveLength(2);
});

test('a time or a status of the wrong type stops nothing', () => {
  const odd = { toString: 1, valueOf: 1 };
  const [span] = flat([model([user('Hi')], agent('Hello.'))]);
  const spans = [{ ...span, startTimeUnixNano: odd, end_time: [odd, odd], status: { code: odd } }];
  expect(read(spans)).toEqual(['user: Hi', 'agent: Hello.']);
});

test("spans that are no agent's are passed over, unless a file has no others", () => {
  const noise = { trace_id: 'n', span_id: 'n', name: 'GET', attributes: { 'http.method': 'GET' } };
  expect(read([noise, ...flat([model([user('Hi')], agent('Hello.'))])])).toEqual([
    'user: Hi',
    'agent: Hello.',
  ]);
  expect(readLog({ resourceSpans: [] })).toEqual(['log holds no conversation.']);
  expect(readLog([noise])).toEqual(['log holds spans, but none of a model, a tool or an agent.']);
});
