import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readLogs } from '../test/support/logs';

/** Public samples of production traces, with each one's conversations and calls in `expected.json`. */
const TRACES = resolve(process.env.TRACES_DIR ?? '../shared/traces');
const { files } = JSON.parse(readFileSync(join(TRACES, 'expected.json'), 'utf8'));

/**
 * Model-labelled, from reading each file. `turns` has a `u` for the customer's words, an `a` for the
 * agent's, and for each call `+` if it succeeded, `-` if it failed and `?` if it has no result.
 * `call` is the last call's arguments and a word of its result.
 */
const READINGS = {
  'otlp-genai-parts.json': {
    turns: 'u+a',
    prompt: 'weather',
    asks: 'Paris',
    call: [{ city: 'Paris' }, 'sunny'],
    says: '21C',
  },
  'otlp-genai-three-turns.json': { turns: 'uauaua', asks: 'Ada', says: 'Goodbye' },
  'otlp-genai-events.json': {
    turns: 'a+',
    call: [{ destination: 'NRT' }, '1180'],
    says: 'Tokyo',
    problem: 'input was not recorded',
  },
  'otlp-genai-indexed.json': {
    turns: 'u+a',
    prompt: 'Helm',
    asks: 'list all',
    call: [{}, 'REVISION'],
    says: 'two Helm',
  },
  'otlp-openinference.json': {
    turns: 'uaa+?a',
    prompt: 'code blobs',
    asks: 'AI trends',
    says: 'thorough summary',
    problem: 'a call that was not recorded',
  },
  'jaeger-genai-indexed.json': {
    turns: 'u+a',
    prompt: 'Helm',
    asks: 'right now',
    call: [{ all_namespaces: 'true', output: 'json' }, 'jaeger'],
    says: 'Got it',
  },
  'spans-genai-subagents.json': {
    turns: 'u+++++a',
    prompt: 'coordinator',
    asks: '1000 shares',
    call: [{ a: 0, b: 1000 }, '0'],
    says: '$240,980',
  },
  'spans-genai-tool-error.json': {
    turns: 'ua+-a',
    asks: 'London',
    call: [{ location: 'London' }, 'Timeout'],
    says: 'unable',
  },
  'spans-openinference-handoff.json': {
    turns: 'u+++a',
    prompt: 'coordinator',
    asks: 'Seattle',
    call: [{ a: 42, b: 7 }, '294'],
    says: '294',
  },
  'langfuse-langgraph.json': {
    turns: 'uu+a',
    asks: 'helpful',
    call: [{ query: 'example' }, 'example.com'],
    says: 'example.com',
  },
  'langfuse-microsoft-agent.json': {
    turns: 'u+a',
    prompt: 'helpful',
    asks: 'Tokyo',
    call: [{ location: 'Tokyo, Japan' }, '23°C'],
    says: 'stormy',
  },
  'langfuse-vercel-ai.json': {
    turns: 'u+',
    asks: 'San Francisco',
    call: [{ location: 'San Francisco' }, '64'],
  },
  'langsmith-runs.jsonl': {
    turns: 'u+++a',
    prompt: 'SQL',
    asks: 'genres',
    call: [{ query: expect.stringContaining('FROM Genre') }, '826.65'],
    says: 'Rock',
  },
  'vercel-ai-messages.json': {
    turns: 'u+++a',
    prompt: 'shopping',
    asks: 'laptop',
    call: [{ discountCode: 'SAVE20', total: 999 }, '799.2'],
    says: 'cheaper',
  },
  'anthropic-messages.json': {
    turns: 'u+uau',
    asks: 'records',
    call: [{ collection: 'example_collection' }, 'record_1'],
    says: 'record_1',
  },
  'bedrock-converse.json': {
    turns: 'u++au',
    asks: 'New York',
    call: [{ location: 'New York, NY' }, 'cloudy'],
    says: 'jacket',
  },
};

const callsOf = ({ messages }) => messages.flatMap(({ calls }) => calls);
const holding = (word) => word && expect.stringContaining(word);

test.each(Object.keys(files))('%s has its conversations and calls, in order', (file) => {
  const recordings = readLogs(TRACES, file);
  expect(recordings).toHaveLength(files[file].conversations);
  expect(recordings.map((one) => callsOf(one).map(({ tool }) => tool))).toEqual(files[file].tools);
});

test.each(Object.entries(READINGS))('%s tells who said and did what', (file, expected) => {
  const recording = readLogs(TRACES, file).at(-1);
  const { messages, system, problem } = recording;
  const markOf = ({ result }) => (result ? (result.ok ? '+' : '-') : '?');
  const last = callsOf(recording).at(-1);
  expect({
    turns: messages
      .map(({ by, text, calls }) => (text && by[0]) + calls.map(markOf).join(''))
      .join(''),
    prompt: system,
    asks: messages.find(({ by }) => by === 'user')?.text,
    says: messages.findLast(({ by, text }) => by === 'agent' && text)?.text,
    call: last?.result && [last.args, last.result.output],
    problem,
  }).toEqual({
    turns: expected.turns,
    prompt: holding(expected.prompt),
    asks: holding(expected.asks),
    says: holding(expected.says),
    call: expected.call?.with(1, holding(expected.call[1])),
    problem: holding(expected.problem),
  });
});
