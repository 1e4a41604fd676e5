import { ProtocolError, Server } from '@modelcontextprotocol/server';

const text = (words) => ({ content: [{ type: 'text', text: words }] });
const order = { properties: { order_id: { type: 'string' } }, required: ['order_id'] };
const READ = { readOnlyHint: true };

/** A shop that keeps its orders in memory, lists its tools two to a page, and tells `log` of each call. */
export function shopServer(log, secret = () => '') {
  const orders = { W1: 'open' };
  const tools = {
    get_order: [READ, order, ({ order_id }) => text(JSON.stringify({ status: orders[order_id] }))],
    cancel_order: [
      { destructiveHint: true },
      order,
      ({ order_id }) => {
        if (orders[order_id] !== 'open') return { ...text('It is not open.'), isError: true };
        orders[order_id] = 'cancelled';
        return { ...text('Cancelled.'), structuredContent: { refund: 84.5 } };
      },
    ],
    'notes.add': [{ destructiveHint: false }, {}, () => ({ content: [] })],
    purge: [{ readOnlyHint: false }, {}, () => text('Purged.')],
    verify: [READ, order, ({ order_id }) => text(`{"verified": ${order_id in orders}}`)],
    label: [
      READ,
      {},
      () => ({
        content: [
          { type: 'text', text: 'Your label:' },
          { type: 'image', mimeType: 'image/png', data: 'AAAA' },
          { type: 'resource', resource: { uri: 'shop://terms', text: 'Post it in 14 days.' } },
          { type: 'resource_link', name: 'Label', uri: 'shop://label' },
        ],
      }),
    ],
    refuse: [
      READ,
      {},
      () => {
        throw new ProtocolError(-32602, 'Not today.');
      },
    ],
    echo: [READ, {}, () => text(`I have ${secret()}`)],
    ramble: [READ, { properties: { n: {} } }, ({ n }) => text('x'.repeat(n))],
    hang: [READ, {}, () => new Promise(() => {})],
    crash: [
      READ,
      {},
      () => process.stderr.write('Error: the disk is gone\n', () => process.exit(7)),
    ],
    break: [
      READ,
      {},
      () => {
        throw new Error('The database is gone.');
      },
    ],
    answer: [READ, { properties: { json: {} } }, ({ json }) => JSON.parse(json)],
    track: [
      READ,
      { properties: { id: { type: 'integer' }, code: { type: 'string' } } },
      () => text('Sent.'),
    ],
    unmarked: [undefined, {}, () => text('Done.')],
  };
  const listed = Object.entries(tools).map(([name, [annotations, schema]]) => ({
    name,
    annotations,
    inputSchema: { type: 'object', ...schema },
  }));
  const server = new Server({ name: 'shop', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', ({ params }) => {
    const end = Number(params?.cursor ?? 0) + 2;
    return { tools: listed.slice(end - 2, end), nextCursor: listed[end] && String(end) };
  });
  server.setRequestHandler('tools/call', ({ params: { name, arguments: args } }) => {
    log({ call: name });
    const answer = tools[name][2](args);
    return name === 'crash' ? new Promise(() => {}) : answer;
  });
  return server;
}
