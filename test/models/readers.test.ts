import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ModelError } from '../../src/models/chat-model';
import { demandShallow, eventsIn } from '../../src/models/reply-body';
import { gatherAnthropic } from '../../src/models/servers/anthropic-stream';
import { fromAnthropic, toAnthropic } from '../../src/models/servers/anthropic-wire';
import { gatherChat } from '../../src/models/servers/chat-stream';
import { fromWire, toWire } from '../../src/models/servers/chat-wire';
import { errorDespite200, errorIn } from '../../src/models/servers/error-body';
import {
  fromResponses,
  gatherResponse,
  toResponses,
} from '../../src/models/servers/responses-wire';
import { usageIn } from '../../src/models/tokens';
import { demandWhole } from '../../src/models/whole-reply';
import { readReply } from '../../src/runner/own-agent';

const ASKED = { messages: [], tools: [], maySayNothing: true, parameters: {}, refusedSeals: [] };
const MODEL = { name: 'm', baseUrl: 'http://localhost' };
const SEEDED = { seed: 20, numRuns: 1500 };
const DEEP = `${'{"text":['.repeat(20_000)}${']}'.repeat(20_000)}`;

// Wholly random JSON would never get past a reader's first line, so any part of a sound body may be replaced.
const junk = fc.oneof(
  { weight: 30, arbitrary: fc.jsonValue({ maxDepth: 2 }) },
  fc.constant(null).map(() => JSON.parse(DEEP)),
);
const orJunk = (sound) => fc.oneof({ weight: 6, arbitrary: sound }, junk);
const oneOf = (...values) => orJunk(fc.constantFrom(...values));
const list = (item) => orJunk(fc.array(item, { minLength: 1, maxLength: 3 }));
const object = (fields) =>
  orJunk(
    fc.record(fields, { requiredKeys: Object.keys(fields).slice(0, 1), noNullPrototype: true }),
  );

const text = oneOf('', 'Hello.', '<think>', '</think>');
const tokens = oneOf(0, 7, -1);
const content = fc.oneof(text, list(object({ text, refusal: text })));
const named = { name: text, arguments: oneOf('{}', '{"a":', '[1]', '', { a: 1 }, DEEP) };
const call = object({ function: object(named), id: text, index: tokens, extra_content: junk });
const detail = object({ type: oneOf('reasoning.text', 'reasoning.summary'), text, index: tokens });
const message = object({
  content,
  tool_calls: list(call),
  reasoning_details: list(detail),
  refusal: text,
});
const error = object({ message: text, code: tokens, metadata: object({ raw: junk }) });
const finish_reason = oneOf('stop', 'stop', 'length', 'error');
const usage = object({ prompt_tokens: tokens, input_tokens: tokens, output_tokens: tokens });
const completion = object({
  choices: list(object({ message, finish_reason, error })),
  usage,
  error,
});
const chunk = object({ choices: list(object({ delta: message, finish_reason })), usage });
const item = object({
  type: oneOf('message', 'function_call', 'reasoning'),
  content,
  call_id: text,
  ...named,
});
const response = object({
  output: list(item),
  status: oneOf('completed', 'completed', 'incomplete'),
  incomplete_details: object({ reason: text }),
  usage,
  error,
});
const event = object({
  type: oneOf('response.completed', 'response.output_text.delta', 'response.output_item.done'),
  response,
  item,
  delta: text,
});
const own = object({
  content,
  tool_calls: list(call),
  calls_made: list(object({ ...named, result: junk, error })),
});
const block = object({
  type: oneOf('text', 'tool_use', 'thinking'),
  text,
  name: text,
  input: named.arguments,
});
const claude = object({ content: list(block), stop_reason: oneOf('end_turn', 'refusal'), usage });
const piece = object({
  content_block: block,
  index: tokens,
  delta: object({ text, partial_json: text }),
  message: claude,
});
const ENDING = [
  { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
  { type: 'message_stop' },
];
const several = (one) => fc.array(one, { maxLength: 5 });

test.each([
  ['chat', completion, fromWire],
  ['a chat stream', several(chunk), async (all) => fromWire(await gatherChat(all, () => {}))],
  ['Responses', response, fromResponses],
  [
    'a Responses stream',
    several(event),
    async (all) => fromResponses(await gatherResponse(all, () => {})),
  ],
  ['Messages', claude, (body) => fromAnthropic(body, ASKED)],
  [
    'a Messages stream',
    several(piece),
    async (all) => fromAnthropic(await gatherAnthropic([...all, ...ENDING], () => {}), ASKED),
  ],
  ["the user's own agent", fc.oneof(own, completion), readReply],
])(
  '%s: any JSON is a ModelError, or a reply that can be stored and sent back',
  { tags: 'slow' },
  async (_, bodies, read) => {
    const seen = { replies: 0, errors: 0 };
    const property = fc.asyncProperty(bodies, async (body) => {
      let reply;
      try {
        demandShallow(body);
        reply = demandWhole({ usage: { ms: 0 }, ...(await read(body)) }, ASKED, MODEL);
      } catch (thrown) {
        if (!(thrown instanceof ModelError)) throw thrown;
        return void seen.errors++;
      }
      seen.replies++;
      const texts = [reply.text, ...reply.calls.flatMap(({ id, tool }) => [id, tool])];
      expect(texts.filter((one) => typeof one !== 'string')).toEqual([]);
      expect(usageIn(body).input ?? 0).toBeGreaterThanOrEqual(0);
      const request = { ...ASKED, messages: [{ role: 'assistant', ...reply }] };
      JSON.stringify([reply, toWire(request), toResponses(request), toAnthropic(request)]);
    });
    await fc.assert(property, SEEDED);
    expect(Math.min(seen.replies, seen.errors)).toBeGreaterThan(50);
  },
);

test('any JSON can be read as a complaint', { tags: 'slow' }, () => {
  const property = fc.property(fc.oneof(completion, list(completion), event), (body) => {
    expect(errorIn(body).message).toBeTypeOf('string');
    expect(errorDespite200(body)?.message ?? '').toBeTypeOf('string');
  });
  fc.assert(property, SEEDED);
});

test('a stream gives the same events wherever its bytes are parted', async () => {
  const bytes = Buffer.from(
    ': hi\r\n\r\nevent: a\r\ndata: "語"\r\n\r\ndata:[1,\ndata: 2]\n\ndata: [DONE]\n\ndata: 3',
  );
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (places) => {
    const ends = [...places.toSorted((a, b) => a - b), bytes.length];
    const body = ReadableStream.from(ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end)));
    const events = [];
    for await (const data of eventsIn(new Response(body))) events.push(JSON.parse(data));
    expect(events).toEqual(['語', [1, 2], 3]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 200 });
});
