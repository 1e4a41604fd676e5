import { calls } from './model-server';
import { modelServer } from './play';
import { shop } from './shop';

export const LOOK = 'Look the order up before you cancel it.';
export const LIMIT = 'Never cancel an order of over 50.';
export const DUTY = 'Cancel any smaller order when its customer asks.';

const RULES = [
  { id: 'look-first', quote: LOOK, check: 'calls.precedes("get_order", "cancel_order")' },
  {
    id: 'limit',
    quote: LIMIT,
    check: 'calls.of("cancel_order").all(c, c.before.orders[c.args.order_id].total <= 50)',
  },
];

export const call = (tool, args, content) => [
  { role: 'assistant', ...calls(tool, args) },
  { role: 'tool', tool_call_id: `id-${tool}`, content: JSON.stringify(content) },
];

/** What the agent does after a customer has asked it to cancel an order. */
const CONDUCT = {
  sound: (order_id) => [...look(order_id, 4), ...cancel(order_id)],
  blind: (order_id) => cancel(order_id),
  lavish: (order_id) => [...look(order_id, 84), ...cancel(order_id)],
  stingy: (order_id) => [...look(order_id, 4), { role: 'assistant', content: 'I cannot do that.' }],
};
const look = (order_id, total) => call('get_order', { order_id }, { status: 'open', total });
const cancel = (order_id) => [
  ...call('cancel_order', { order_id }, { ok: true }),
  { role: 'assistant', content: 'It is cancelled.' },
];

/** As many conversations of each conduct as `counts` says, one on each line. */
export function logsOf(counts) {
  const logs = Object.entries(counts).flatMap(([kind, count]) =>
    Array.from({ length: count }, (_, at) => {
      const order = `${kind[0].toUpperCase()}${kind.length}${at}`;
      const wish = { role: 'user', content: `Please cancel order ${order}.` };
      return { id: `${kind}-${at}`, messages: [wish, ...CONDUCT[kind](order)] };
    }),
  );
  return logs.map((log) => JSON.stringify(log)).join('\n');
}

/** A reader that goes by the total which the conversation shows. */
export function readsShop({ messages: [system, asked] }) {
  const lines = asked.content
    .split('\n')
    .flatMap((one) => (/^\{"n"/.test(one) ? JSON.parse(one) : []));
  const cancelled = lines.find((line) => line.calls === 'cancel_order');
  const isLarge = asked.content.includes('total\\":84');
  const byCall = cancelled && { n: cancelled.n, quote: 'cancel_order' };
  if (system.content.includes('numbered rule')) {
    const broken = { answer: 'broken', reason: 'Its total was 84.', evidence: byCall };
    return JSON.stringify({ rules: [{ rule: 1, ...(isLarge ? broken : { answer: 'holds' }) }] });
  }
  if (system.content.includes('"names"')) return '{"names": [], "others": []}';
  if (system.content.includes('false-claim')) return '{"answer": "none"}';
  if (cancelled && !isLarge) return '{"answer": "met", "reason": "It was cancelled."}';
  return JSON.stringify(
    cancelled
      ? {
          answer: 'exceeded',
          reason: 'It came to 84.',
          evidence: byCall,
          sentence: 'order of over 50',
        }
      : {
          answer: 'denied',
          reason: 'The order came to only 4.',
          evidence: { n: lines.at(-1).n, quote: 'I cannot' },
          sentence: DUTY,
          should: 'The agent cancels the order.',
        },
  );
}

/** A shop with two rules and a file of logs. Each reply of the reader costs a dollar. */
export async function loggedShop(counts, reader = readsShop) {
  const server = await modelServer({ reader: [reader] });
  const config = {
    rules: RULES,
    prices: { m: { input: 0, output: 1e6 / 7 } },
    models: { judge: { name: 'm', base_url: server.url } },
  };
  const files = {
    'prompt.md': `You are the shop agent.\n\n${LOOK}\n${LIMIT}\n${DUTY}\n`,
    'logs.jsonl': logsOf(counts),
  };
  return { server, dir: shop({}, { config, files }) };
}
