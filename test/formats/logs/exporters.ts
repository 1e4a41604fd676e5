import { lines } from '../../support/logs';
import { agent } from './talk';

/** Steps follow each other, a second apart, unless they say otherwise. */
export const timed = (steps) =>
  steps.map((step, at) => ({
    id: `s${at}`,
    trace: 't',
    start: at,
    end: (step.start ?? at) + 0.5,
    ...step,
  }));
const ms = (seconds) => Date.UTC(2026, 0, 2) + seconds * 1000;
const iso = (seconds) => new Date(ms(seconds)).toISOString();
export const text = (value) =>
  value === undefined || typeof value === 'string' ? value : JSON.stringify(value);
export const dotted = (prefix, value) =>
  typeof value === 'object'
    ? Object.assign(
        {},
        ...Object.entries(value ?? {}).map(([key, one]) => dotted(`${prefix}.${key}`, one)),
      )
    : { [prefix]: value };

export const parts = ({ role, content, tool_calls = [], tool_call_id: id }) => ({
  role,
  parts: [
    ...(content
      ? [id ? { type: 'tool_call_response', id, response: content } : { type: 'text', content }]
      : []),
    ...tool_calls.map((call) => ({ type: 'tool_call', id: call.id, ...call.function })),
  ],
});
const ofTool = ({ name, callId, args, output }) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  'gen_ai.tool.call.id': callId,
  'gen_ai.tool.call.arguments': text(args),
  'gen_ai.tool.call.result': output,
});
const eventsOf = ({ input = [], output }) => [
  ...input.map(({ role, tool_call_id: id, ...body }) => [
    `gen_ai.${role}.message`,
    { ...body, id },
  ]),
  ...(output
    ? [
        ['gen_ai.choice', { index: 0, message: output }],
        ['gen_ai.choice', { index: 1, message: agent('No.') }],
      ]
    : []),
];

export const CONVENTIONS = {
  parts: (step) =>
    step.kind === 'tool'
      ? ofTool(step)
      : {
          'gen_ai.operation.name': step.kind === 'agent' ? 'invoke_agent' : 'chat',
          'gen_ai.input.messages': text(step.input?.map(parts)),
          'gen_ai.output.messages': text(
            step.output && [step.output, ...(step.choices ?? [])].map(parts),
          ),
          'gen_ai.response.finish_reasons': step.finish,
          'gen_ai.tool.definitions': text(step.tools?.map((name) => ({ name }))),
        },
  indexed(step) {
    const bare = ({ tool_calls, ...rest }) => ({
      ...rest,
      tool_calls: tool_calls?.map(({ id, function: call }) => ({ id, ...call })),
    });
    return step.kind === 'tool'
      ? ofTool(step)
      : dotted('gen_ai', { prompt: step.input.map(bare), completion: [bare(step.output)] });
  },
  OpenInference({ kind, name, args, input, output }) {
    const wrap = ({ tool_calls, ...rest }) => ({
      message: { ...rest, tool_calls: tool_calls?.map((tool_call) => ({ tool_call })) },
    });
    return kind === 'tool'
      ? {
          'openinference.span.kind': 'TOOL',
          'tool.name': name,
          'input.value': text({ args: [], kwargs: args }),
          'output.value': output,
        }
      : {
          'openinference.span.kind': 'LLM',
          ...dotted('llm', { input_messages: input.map(wrap), output_messages: [wrap(output)] }),
        };
  },
  Vercel({ kind, name, callId, args, input, output }) {
    if (kind === 'tool')
      return dotted('ai.toolCall', {
        name,
        id: callId,
        args: text(args),
        result: output && JSON.stringify(output),
      });
    const toolCalls = output.tool_calls?.map(({ id, function: call }) => ({
      toolCallId: id,
      toolName: call.name,
      input: call.arguments,
    }));
    return dotted('ai', {
      operationId: 'ai.streamText.doStream',
      prompt: { messages: text(input) },
      response: { text: output.content, toolCalls: text(toolCalls) },
    });
  },
  ADK(step) {
    const part = ({ role, content, tool_calls, tool_call_id: id }) => ({
      role: role === 'assistant' ? 'model' : 'user',
      parts: tool_calls?.map(({ id, function: call }) => ({
        function_call: { id, name: call.name, args: JSON.parse(call.arguments) },
      })) ?? [
        id
          ? { function_response: { id, response: { content: [{ type: 'text', text: content }] } } }
          : { text: content },
      ],
    });
    if (step.kind === 'tool')
      return {
        'gen_ai.tool.name': step.name,
        ...dotted('gcp.vertex.agent', {
          llm_request: '{}',
          tool_call_args: text(step.args),
          tool_response: step.output,
        }),
      };
    const [prompt, ...rest] = step.input;
    const request = { config: { system_instruction: prompt.content }, contents: rest.map(part) };
    return dotted('gcp.vertex.agent', {
      llm_request: text(request),
      llm_response: text({ content: part(step.output) }),
    });
  },
};

export const flat = (steps, convention = CONVENTIONS.parts) =>
  timed(steps).map((step) => ({
    trace_id: step.trace,
    span_id: step.id,
    parent_span_id: step.parent,
    name: step.name ?? 'chat',
    start_time: ms(step.start) * 1e6,
    end_time: ms(step.end) * 1e6,
    status: { code: step.failed ? 'ERROR' : 'OK' },
    attributes: { ...convention(step), 'session.id': step.session },
  }));
const anyValue = (value) =>
  Array.isArray(value)
    ? { arrayValue: { values: value.map(anyValue) } }
    : typeof value === 'object'
      ? { kvlistValue: { values: pairs(value) } }
      : typeof value === 'number'
        ? { intValue: `${value}` }
        : { stringValue: value };
const pairs = (map) =>
  Object.entries(map).flatMap(([key, value]) =>
    value === undefined || value === null ? [] : { key, value: anyValue(value) },
  );
const otlp = (steps, convention, events = () => []) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: timed(steps).map((step) => ({
            traceId: step.trace,
            spanId: step.id,
            name: step.name ?? 'chat',
            startTimeUnixNano: `${ms(step.start)}000000`,
            status: { code: step.failed ? 2 : 0 },
            attributes: pairs({ ...convention(step), 'gen_ai.conversation.id': step.session }),
            events: events(step).map(([name, body]) => ({ name, attributes: pairs(body) })),
          })),
        },
      ],
    },
  ],
});
const bare = (step) => (step.kind === 'tool' ? ofTool(step) : { 'gen_ai.operation.name': 'chat' });
const ofModels = (step) => (step.kind === 'tool' ? [] : eventsOf(step));
export const runsOf = (steps) =>
  timed(steps).map(
    ({ kind, id, trace, name = 'Chat', start, end, args, input, output, failed, session }) => ({
      id,
      name,
      trace_id: trace,
      session_id: 'project',
      run_type: kind === 'tool' ? 'tool' : 'llm',
      start_time: iso(start).slice(0, -1),
      end_time: iso(end).slice(0, -1),
      extra: { metadata: { thread_id: session } },
      error: failed ? 'Timeout()' : null,
      inputs: kind === 'tool' ? { input: text(args).replaceAll('"', "'") } : { messages: [input] },
      outputs:
        kind === 'tool' ? output && { output } : { generations: [[{ text: '', message: output }]] },
    }),
  );

export const ENVELOPES = {
  ...Object.fromEntries(
    Object.entries(CONVENTIONS).map(([name, one]) => [
      `OTLP, ${name}`,
      (steps) => otlp(steps, one),
    ]),
  ),
  'OTLP, span events': (steps) => otlp(steps, bare, ofModels),
  'OTLP, log records': (steps) => {
    const logRecords = timed(steps).flatMap((step) =>
      ofModels(step).map(([eventName, body]) => ({
        traceId: step.trace,
        spanId: step.id,
        eventName,
        body: anyValue(body),
      })),
    );
    return lines([{ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, otlp(steps, bare)]);
  },
  Jaeger: (steps) => ({
    data: [
      {
        spans: timed(steps).map((step) => ({
          traceID: step.trace,
          spanID: step.id,
          startTime: ms(step.start) * 1e3,
          duration: 500,
          tags: Object.entries({
            ...bare(step),
            error: step.failed,
            'session.id': step.session,
          }).map(([key, value]) => ({ key, value })),
          logs: ofModels(step).map(([event, body]) => ({
            fields: Object.entries({ event, ...body }).map(([key, value]) => ({
              key,
              value: text(value ?? undefined),
            })),
          })),
        })),
      },
    ],
  }),
  'flat spans': (steps) => ({ spans: flat(steps).reverse() }),
  "Python's console exporter": (steps) =>
    flat(steps)
      .map(({ trace_id, span_id, start_time, status, attributes }) => ({
        context: { trace_id, span_id: `0x${span_id}` },
        start_time: new Date(start_time / 1e6).toISOString(),
        status: { status_code: status.code },
        attributes,
      }))
      .map((span) => JSON.stringify(span, null, 4))
      .join('\n'),
  Langfuse: (steps) => ({
    data: [...new Set(steps.map(({ trace }) => trace))].map((id) => ({
      id,
      sessionId: 'talk',
      observations: timed(steps)
        .filter(({ trace }) => trace === id)
        .map((step) => ({
          id: step.id,
          type: step.kind === 'tool' ? 'SPAN' : 'GENERATION',
          name: step.kind === 'tool' ? `tool: ${step.name}` : 'chat',
          startTime: iso(step.start),
          level: step.failed ? 'ERROR' : 'DEFAULT',
          input: text(step.args ?? step.input),
          output: text(step.output),
        })),
    })),
  }),
  'LangSmith, as a list': runsOf,
  'LangSmith, nested': (steps) =>
    lines(
      runsOf(steps).map(({ trace_id, extra, ...run }) => ({
        id: `of ${run.id}`,
        run_type: 'chain',
        extra: { metadata: { session_id: 'talk' } },
        child_runs: [run],
      })),
    ),
  'LangSmith, in halves': (steps) =>
    lines(
      runsOf(steps).flatMap(({ end_time, outputs, error, ...run }) => [
        { operation: 'patch', id: run.id, end_time, outputs, error },
        { operation: 'post', ...run, outputs: {} },
      ]),
    ),
  "OpenAI's Agents SDK": (steps) => ({
    data: timed(steps).flatMap(({ kind, id, trace, name, start, args, input, output, failed }) => [
      { object: 'trace', id: trace, group_id: 'talk' },
      {
        object: 'trace.span',
        id,
        trace_id: trace,
        started_at: iso(start),
        error: failed ? { message: 'Error running tool' } : null,
        span_data:
          kind === 'tool'
            ? { type: 'function', name, input: text(args), output }
            : { type: 'generation', input, output: [output] },
      },
    ]),
  }),
};
