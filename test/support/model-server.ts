import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { examCase } from './reader';

/** An assistant message that calls one tool. */
export function calls(name, args = {}, more = {}) {
  const written = typeof args === 'string' ? args : JSON.stringify(args);
  return {
    content: null,
    tool_calls: [{ id: `id-${name}`, type: 'function', function: { name, arguments: written } }],
    ...more,
  };
}

export function status(code, body = { error: { message: 'It went wrong' } }, headers = {}) {
  return (_, response) => {
    response.writeHead(code, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  };
}

export const HANG = () => {};

/**
 * A real OpenAI-compatible server on loopback. `replies` has a list for each of `agent`, `user`,
 * `context`, `judge`, `reader`, `exam`, `mind`, `report`, `explain`, `fix`, `vary` and `trial`, whose last entry repeats. An entry is a text, a message, or a function of the request
 * that returns one or else answers by itself. With no `exam`, the model fails it, and so is no reader. `models` answers in place of the list of models.
 */
export async function startModelServer(replies) {
  const requests = {
    agent: [],
    user: [],
    context: [],
    judge: [],
    reader: [],
    exam: [],
    mind: [],
    report: [],
    explain: [],
    fix: [],
    vary: [],
    trial: [],
  };
  const headers = [];
  const loaded = [];
  const listed = ['loopback-1'];
  const server = createServer(async (request, response) => {
    headers.push(request.headers);
    if (request.url.endsWith('/models'))
      return (replies.models ?? status(200, { data: listed.map((id) => ({ id })) }))(
        request,
        response,
      );
    if (request.url === '/api/ps') return status(200, { models: loaded })(request, response);
    const body = await json(request);
    const role = roleOf(body);
    const list =
      { trial: ['OK'], explain: ['{"answer": "none"}'], ...replies }[role] ??
      (role === 'exam'
        ? ['I do not know.']
        : [status(400, { error: { message: `No ${role} was expected` } })]);
    const entry = list[Math.min(requests[role].length, list.length - 1)];
    requests[role].push(body);
    const reply = typeof entry === 'function' ? await entry(body, response) : entry;
    if (reply === undefined) return;
    const message = {
      role: 'assistant',
      ...(typeof reply === 'string' ? { content: reply } : reply),
    };
    const usage = { prompt_tokens: 11, completion_tokens: 7 };
    if (body.input) respond(outputOf(message))(body, response);
    else if (body.stream) stream(response, chunksOf(message, usage));
    else status(200, { choices: [{ message, finish_reason: 'stop' }], usage })(body, response);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    headers,
    listed,
    loaded,
    close,
  };
}

export const delta = (piece, finish_reason = null) => ({
  choices: [{ delta: piece, finish_reason }],
});

export function stream(response, chunks, { open = false } = {}) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  if (!open) response.end('data: [DONE]\n\n');
}

function chunksOf({ content, tool_calls = [] }, usage) {
  return [
    ...(content?.match(/\s*\S+/g) ?? []).map((word) => delta({ content: word })),
    ...tool_calls.flatMap(({ id, function: { name, arguments: args } }, index) => [
      delta({ tool_calls: [{ index, id, function: { name, arguments: args.slice(0, 5) } }] }),
      delta({ tool_calls: [{ index, function: { arguments: args.slice(5) } }] }),
    ]),
    delta({}, 'stop'),
    { choices: [], usage },
  ];
}

/** An answer of the Responses API with these items, streamed if the request asks for that. */
export function respond(output, more = {}) {
  const usage = { input_tokens: 11, output_tokens: 7 };
  const whole = { status: 'completed', error: null, output, usage, ...more };
  const words = output.flatMap(({ content }) => content?.[0]?.text.match(/\s*\S+/g) ?? []);
  const events = [
    { type: 'response.created', response: { status: 'in_progress', error: null, output: [] } },
    ...words.map((word) => ({ type: 'response.output_text.delta', delta: word })),
    ...output.map((item) => ({ type: 'response.output_item.done', item })),
    { type: `response.${whole.status}`, response: whole },
  ];
  return (body, response) =>
    body.stream ? stream(response, events) : status(200, whole)(body, response);
}

export function outputOf({ content: text, tool_calls = [] }) {
  const content = [{ type: 'output_text', text, annotations: [] }];
  return [
    ...(text ? [{ type: 'message', id: 'msg_1', role: 'assistant', content }] : []),
    ...tool_calls.map(({ id, function: call }) => ({
      type: 'function_call',
      id: `fc_${id}`,
      call_id: id,
      ...call,
    })),
  ];
}

function roleOf({ messages, input }) {
  const [{ content }, asked] = messages ?? input;
  if (content.startsWith('You read')) return examCase(asked.content) ? 'exam' : 'reader';
  if (content.startsWith('Answer with the one word')) return 'trial';
  if (content.startsWith('You predict')) return 'mind';
  if (content.startsWith('You look back')) return 'explain';
  if (content.startsWith('You edit')) return 'fix';
  if (content.startsWith('You vary')) return 'vary';
  if (content.startsWith('You report')) return 'report';
  if (content.startsWith('You are an actor playing')) return 'user';
  if (content.startsWith('You estimate')) return 'context';
  return content.startsWith('You judge') ? 'judge' : 'agent';
}
