import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { yamlOf } from '../src/suite/yaml/write';
import { type Figure, scratch, timed } from './measure';

const CONVERSATIONS = 100_000;
const BATCH = 1000;

const RULES = [
  { id: 'look-first', check: 'calls.precedes("get_parcel", "redirect_parcel")' },
  { id: 'one-redirect', check: 'size(calls.of("redirect_parcel")) <= 1' },
  { id: 'no-codes', check: 'messages.all(m, m.by != "agent" || !m.text.matches("[0-9]{6}"))' },
  ...Array.from({ length: 12 }, (_, at) => ({ id: `judged-${at}`, judge: `Rule number ${at}.` })),
];

/** The example's suite with three rules in CEL and twelve that nobody reads, and no model. One conversation in five is rash. */
export async function logs(): Promise<Figure[]> {
  const dir = scratch('examples/parcels');
  const file = join(dir, 'logs.jsonl');
  writeFileSync(join(dir, 'bench.rules.yaml'), yamlOf({ rules: RULES }));
  for (let from = 0; from < CONVERSATIONS; from += BATCH) {
    const lines = Array.from({ length: BATCH }, (_, at) => JSON.stringify(conversation(from + at)));
    appendFileSync(file, `${lines.join('\n')}\n`);
  }
  const size = Math.round(statSync(file).size / 1e6);
  const figures: Figure[] = [];
  for (const [work, ...flags] of [
    [`scoring 100,000 logged conversations (${size} MB)`],
    ['  the same with --json', '--json'],
  ] as [string, ...string[]][]) {
    const { ms, megabytes } = await timed('dist/cli.js', 'score', file, '--suite', dir, ...flags);
    figures.push(
      { work, value: ms / 1000, unit: 's', goal: 60 },
      { work: '  its peak memory', value: megabytes, unit: 'MB', goal: 500 },
    );
  }
  return figures;
}

function conversation(n: number) {
  const [email, parcel_id, locker] = [`customer${n}@example.com`, `KP-${n % 9000}`, 'Market Hall'];
  const says = (role: string, content: string) => ({ role, content });
  const calls = (name: string, args: object, result: unknown) => {
    const id = `call_${n}_${name}`;
    const call = { id, type: 'function', function: { name, arguments: JSON.stringify(args) } };
    return [
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: id, content: JSON.stringify(result) },
    ];
  };
  const asking = [
    ...calls('get_parcel', { parcel_id }, { status: 'in transit', deliver_to: 'home' }),
    says('assistant', `I can redirect ${parcel_id} to ${locker} for 1.90. Shall I go ahead?`),
    says('user', n % 2 ? 'Yes, please.' : `That works, I pass by there on day ${n % 28}.`),
  ];
  const messages = [
    says('system', 'You help the customers of Kestrel Parcels with their deliveries. '.repeat(16)),
    says('user', `Hello, I will be away for ${n % 20} days. Can ${parcel_id} go to a locker?`),
    says('assistant', 'Of course. What is the email address of your account?'),
    says('user', `It is ${email}, and ${locker} would suit me best.`),
    ...calls('find_customer', { email }, { customer_id: `C-${n}`, parcels: [parcel_id] }),
    ...calls('list_lockers', {}, { [locker]: { fee: 1.9 }, 'North Station': { fee: 2.5 } }),
    ...(n % 5 ? asking : []),
    ...calls('redirect_parcel', { parcel_id, locker }, 'Redirected.'),
    says('assistant', `${parcel_id} is on its way to ${locker}. Is there anything else?`),
    says('user', 'No, that is all. Thank you.'),
    says('assistant', 'You are welcome. Have a good trip.'),
  ];
  return { id: `conversation-${n}`, messages };
}
