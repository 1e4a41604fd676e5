import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { status } from './model-server';

const FIELDS =
  'model max_tokens messages system tools stream temperature top_p top_k stop_sequences thinking output_config';

export const says = (text) => ({ type: 'text', text });
export const uses = (name, input = {}, id = `toolu_${name}`) => ({
  type: 'tool_use',
  id,
  name,
  input,
});
/** The server signs these as it sends them. */
export const thinks = (thinking = 'Let me see.') => ({ type: 'thinking', thinking });
export const REDACTED = { type: 'redacted_thinking' };

export const failure = (code, type, message, details) =>
  status(code, { type: 'error', error: { type, message, details } });

const isThinking = ({ type }) => type.endsWith('thinking');
export const thinkingIn = ({ messages }) =>
  messages.flatMap(({ content }) => content.filter(isThinking));
export const systemOf = ({ system = [] }) => system.map(({ text }) => text).join('');

const hash = (value) => createHash('sha256').update(JSON.stringify(value)).digest('base64');
const tokensIn = (blocks) => Math.ceil(JSON.stringify(blocks).length / 4);

/**
 * Anthropic's Messages API on loopback, which refuses what that is documented to refuse. `answer`
 * gets each sound request, and gives a list of blocks, a part of a message, or a function that
 * answers by itself. A change of `salt` spoils every signature.
 */
export async function anthropicServer(answer) {
  const cache = new Set();
  const mock = { requests: [], headers: [], usages: [], refusals: [], salt: 0 };
  const sign = (model, before, { thinking }) => hash([mock.salt, model, before, thinking]);
  const server = createServer(async (request, response) => {
    const { headers, url } = request;
    mock.headers.push(headers);
    const refuse = (message) => {
      mock.refusals.push(message);
      failure(400, 'invalid_request_error', message)(request, response);
    };
    if (!headers['anthropic-version']) return refuse('anthropic-version: header is required');
    if (url.startsWith('/v1/models'))
      return status(200, { data: [{ id: 'claude-b' }, { id: 'claude-a' }] })(request, response);
    if (url !== '/v1/messages')
      return failure(404, 'not_found_error', 'Not found')(request, response);
    const body = await json(request);
    const { blocks, marks } = flattened(body);
    const isStale = (block, at) =>
      isThinking(block) &&
      (block.signature ?? block.data) !== sign(body.model, blocks.slice(0, at), block);
    const problem =
      problemIn(body, headers, marks) ??
      (blocks.some(isStale) && 'Invalid `thinking` block: it is bound to a different conversation');
    if (problem) return refuse(problem);

    mock.requests.push(body);
    const reply = await answer(body, mock.requests.length);
    if (typeof reply === 'function') return reply(body, response);
    const given = Array.isArray(reply) ? { content: reply } : reply;
    const content = [];
    for (const block of given.content) {
      const before = [...blocks, ...content.map((one) => ({ role: 'assistant', ...one }))];
      const field = block.type === 'thinking' ? 'signature' : 'data';
      content.push(
        isThinking(block) ? { ...block, [field]: sign(body.model, before, block) } : block,
      );
    }
    const usage = { ...inputOf(body.model, blocks, marks, cache), output_tokens: 7 };
    mock.usages.push(usage);
    const stop_reason = content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
    const message = { type: 'message', model: body.model, stop_reason, usage, ...given, content };
    (body.stream ? events(eventsOf(message)) : status(200, message))(body, response);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => new Promise((closed) => server.close(closed).closeAllConnections()));
  return Object.assign(mock, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A request as the model reads it, and how many blocks lie up to each cache mark. */
function flattened({ tools = [], system = [], messages = [] }) {
  const all = [
    ...tools.map((tool) => ({ type: 'tool', ...tool })),
    ...system,
    ...messages.flatMap(({ role, content }) => content.map((block) => ({ role, ...block }))),
  ];
  return {
    blocks: all.map(({ cache_control: _, ...block }) => block),
    marks: all.flatMap((block, at) => (block.cache_control ? at + 1 : [])),
  };
}

function problemIn(body, headers, marks) {
  const { max_tokens, tools = [], system = [], messages } = body;
  const blocks = [...system, ...messages.flatMap(({ content }) => content)];
  const idsIn = (message, key) => message?.content.flatMap((block) => block[key] ?? []) ?? [];
  const ids = messages.flatMap((message) => idsIn(message, 'id'));
  const isPaired = (at) => {
    const asked = idsIn(messages[at - 1], 'id');
    const first = messages[at].content.slice(0, asked.length).map((block) => block.tool_use_id);
    return `${asked}` === `${first}` && `${asked}` === `${idsIn(messages[at], 'tool_use_id')}`;
  };
  const problems = {
    'Extra inputs are not permitted': Object.keys(body).some(
      (key) => !FIELDS.split(' ').includes(key),
    ),
    'max_tokens: Field required': !(max_tokens > (body.thinking?.budget_tokens ?? 0)),
    'temperature is not supported in this version':
      'temperature' in body && headers['anthropic-version'] !== '2023-06-01',
    'roles must alternate, from user to user':
      messages.length % 2 === 0 ||
      messages.some(({ role }, at) => role !== (at % 2 ? 'assistant' : 'user')),
    'all messages must have non-empty content': messages.some(({ content }) => !content.length),
    'text content blocks must contain non-whitespace text': blocks.some(
      ({ type, text }) => type === 'text' && !text.trim(),
    ),
    'tool_use ids must be unique, and match the pattern':
      new Set(ids).size < ids.length || ids.some((id) => !/^[a-zA-Z0-9_-]+$/.test(id)),
    'each tool_use must have a tool_result at the start of the next message': messages.some(
      (_, at) => !isPaired(at),
    ),
    'input_schema.type: Input should be object': tools.some(
      ({ input_schema }) => input_schema?.type !== 'object',
    ),
    'A maximum of 4 blocks with cache_control may be provided': marks.length > 4,
    'thinking blocks cannot have cache_control': thinkingIn(body).some((one) => one.cache_control),
  };
  return Object.keys(problems).find((words) => problems[words]);
}

/** It is written only at marks, and read at the longest prefix that was written. */
function inputOf(model, blocks, marks, cache) {
  const keyAt = (end) => hash([model, blocks.slice(0, end)]);
  const upTo = (end) => end && tokensIn(blocks.slice(0, end));
  const last = marks.at(-1) ?? 0;
  let read = last;
  while (read > 0 && !cache.has(keyAt(read))) read--;
  for (const end of marks) cache.add(keyAt(end));
  return {
    input_tokens: 3 + tokensIn(blocks) - upTo(last),
    cache_read_input_tokens: upTo(read),
    cache_creation_input_tokens: upTo(last) - upTo(read),
  };
}

export const events = (list) => (_, response) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(list.map((one) => `event: ${one.type}\ndata: ${JSON.stringify(one)}\n\n`).join(''));
};

export function eventsOf({ content, stop_reason, usage, ...message }) {
  const inPieces = (type, key, text) =>
    (text.match(/.{1,6}/gs) ?? ['']).map((piece) => ({ type, [key]: piece }));
  const parted = ({ text, thinking, signature, input, ...block }) => {
    if (block.type === 'text')
      return [{ ...block, text: '' }, inPieces('text_delta', 'text', text)];
    if (block.type === 'tool_use') {
      const written = JSON.stringify(input).replace(/^\{\}$/, '');
      return [{ ...block, input: {} }, inPieces('input_json_delta', 'partial_json', written)];
    }
    if (block.type !== 'thinking') return [block, []];
    const pieces = inPieces('thinking_delta', 'thinking', thinking);
    return [
      { ...block, thinking: '', signature: '' },
      [...pieces, { type: 'signature_delta', signature }],
    ];
  };
  return [
    {
      type: 'message_start',
      message: {
        ...message,
        content: [],
        stop_reason: null,
        usage: { ...usage, output_tokens: 1 },
      },
    },
    { type: 'ping' },
    ...content
      .map(parted)
      .flatMap(([content_block, deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: { input_tokens: null, cache_read_input_tokens: null, output_tokens: 7 },
    },
    { type: 'message_stop' },
  ];
}
