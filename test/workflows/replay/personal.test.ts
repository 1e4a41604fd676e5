import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NO_READERS } from '../../../src/grading/reader';
import { anonymise } from '../../../src/workflows/replay/personal/anonymise';
import { rehearse } from '../../support/cli';
import { calls } from '../../support/model-server';
import { modelServer } from '../../support/play';
import { workspace } from '../../support/workspace';

const message = (by, said) => ({ type: 'message', by, said, heard: said, calls: [] });

/** What becomes of the customer's line, a result and the prompt. */
async function check({
  said = 'Hello.',
  answer = 'Yes.',
  data = {},
  prompt = '',
  held = '',
  names,
}) {
  const output = typeof data === 'string' ? data : JSON.stringify(data);
  const events = [
    message('user', said),
    { type: 'result', by: 'agent', tool: 'look_up', args: {}, ok: true, output },
    message('agent', answer),
  ];
  const ask = (question) =>
    names ? { answer: question.read({ names }) } : NO_READERS.reader.ask(question, {});
  const { original, keptIn } = await anonymise(
    { header: { tools: [] }, episode: { events }, prompt },
    { held, policy: '', withPrompt: true, given: [], ask },
  );
  const [line, result] = original.episode.events;
  const parsed = typeof data === 'string' ? result.output : JSON.parse(result.output);
  const kept = keptIn([line.said, result.output, original.prompt].join('\n'));
  return { said: line.said, data: parsed, prompt: original.prompt, kept };
}

const person = (first_name, last_name, more) => ({ first_name, last_name, ...more });

test.each([
  ["Hi, I'm Dana Whitfield.", "Hi, I'm Alden Brenley."],
  ['Dana Whitfield here. My wife is Priya.', 'Alden Brenley here. My wife is Corton.'],
  ['This is Mr. Okafor, and I am Will Brown.', 'This is Mr. Alden, and I am Brenley Corton.'],
  ['I am DANA WHITFIELD', 'I am ALDEN BRENLEY'],
  ["I am Sinéad O'Brien-Nkosi", "I am Alden O'Brenley-Corton"],
  ['My id is mia_li_3668, and I am Mia.', 'My id is alden_brenley_3668, and I am Alden.'],
  [
    'Dana here: dana@corp.io, or DANA@corp.io.',
    'Alden here: alden@example.com, or alden@example.com.',
  ],
  ['Try x1@a.org or x2@a.org', 'Try person@example.com or person2@example.com'],
  [
    'Call (415) 867-5309, 4158675309 or +1 415.867.5309, which ends in 5309. Or 212-736-5000.',
    'Call (202) 555-0100, 2025550100 or +1 202.555.0100, which ends in 0100. Or 202-555-0101.',
  ],
  ['Call +44 20 7123 4567 or 020 7123 4567.', 'Call +44 77 0090 0000 or 077 0090 0000.'],
  ['Call +49 151 23456789 or 0151/23456789.', 'Call +49 000 00001000 or 0000/00001000.'],
  [
    'Use 4532 0151 1283 0366 12/28, or 4532015112830366: the one with 0366.',
    'Use 4000 0000 0000 9995 12/28, or 4000000000009995: the one with 9995.',
  ],
  ['It is 3714-496353-98431, or ****8431.', 'It is 3782-820000-09991, or ****9991.'],
  ['My Visa ending in 4417, phone 4915123456789', 'My Visa ending in 9995, phone 4900000001000'],
  ['٠٥٥١٢٣٩٨٧٦ or ０５５１２３９８７６', '0500001000 or 0500001000'],
  ['Dana here. Grace is my wife.', 'Alden here. Brenley is my wife.'],
  [
    'Try 98765 43211. Or 9123 4567, 612 345 678, 06.12.34.56.78 or 电话13812345678.',
    'Try 20255 50101. Or 9100 1003, 600 001 002, 06.00.00.10.02 or 电话12025550100.',
  ],
])('with no reader, %s', async (said, expected) => {
  expect((await check({ said })).said).toBe(expected);
});

test.each([
  'Order #W2378156, or voucher_4107812, cost $1,234,567.89, or 12345.67.',
  'On Monday, 2024-05-15 10:30, or 05-15-2024 10 am, or in May, I fly from New York to Seattle.',
  'Please send it to Paris, France. Thanks. My Visa has +1250.00 on it.',
  'It left on 07/04/2024 10 am for 02134.',
  "Actually, no. Don't. Could you? Cancel it. Hola. Quiero pagar.",
])('what is no personal data stays: %s', async (said) => {
  expect((await check({ said })).said).toBe(said);
});

test('a name from a field is replaced in every spelling', async () => {
  const data = {
    customer: person('José', 'Whitfield', { email: 'jose.whitfield77@mail.net' }),
    accounts: { jose_whitfield_12: { handle: 'jwhitfield' } },
    raw: '{"note": "Call\\nJos\\u00e9"}',
  };
  const prompt = 'You serve JOSÉ WHITFIELD (JoseWhitfield).';
  expect(await check({ said: 'its jose, of the Whitfields', data, prompt })).toEqual({
    said: 'its alden, of the Brenleys',
    data: {
      customer: person('Alden', 'Brenley', { email: 'alden.brenley@example.com' }),
      accounts: { alden_brenley_12: { handle: 'brenley' } },
      raw: '{"note":"Call\\nAlden"}',
    },
    prompt: 'You serve ALDEN BRENLEY (AldenBrenley).',
    kept: [],
  });
});

test('a name that is also a word goes from the conversation, and where it stays that is told', async () => {
  const people = [person('Mark', 'Price'), person('May', 'Austin')];
  const found = await check({
    said: 'mark here. May and I fly to Austin on May 20.',
    data: { people, city: 'Austin', price: 5 },
    prompt: 'Always mark the price. Mark is a member.',
  });
  expect(found).toEqual({
    said: 'alden here. Corton and I fly to Dalwick on May 20.',
    data: {
      people: [person('Alden', 'Brenley'), person('Corton', 'Dalwick')],
      city: 'Dalwick',
      price: 5,
    },
    prompt: 'Always mark the price. Alden is a member.',
    kept: ['mark', 'price', 'may'],
  });
});

test('each name that the reader finds goes, even one that the suite has as a word', async () => {
  const found = await check({
    said: 'hi this is mark. Grace is my wife. Park is our surname, Berg was hers.',
    names: ['mark', 'Grace', 'Berg', 'Park'],
    held: 'Tomas Berg has a grace period.',
  });
  expect(found.said).toBe(
    'hi this is alden. Brenley is my wife. Dalwick is our surname, Corton was hers.',
  );
});

test("a result's names go in any case, and its roles and things stay", async () => {
  const kept = { sender: 'agent', middle_name: 'none', file_name: 'terms', plan_name: 'Gold' };
  const named = {
    holder: 'MARTA KOWALCZYK',
    passenger: 'NOWAK/PIOTR MR',
    rider_name: 'dmitri volkov',
    insured: 'OKAFOR, CHIDI',
  };
  const { data } = await check({ data: { ...named, ...kept }, answer: 'I see dmitri volkov.' });
  expect(JSON.stringify(data)).not.toMatch(/marta|kowal|nowak|piotr|dmitri|volkov|okafor|chidi/i);
  expect(data).toMatchObject(kept);
});

test('a number that is also an id gets one stand-in in both places', async () => {
  const data = { payment_id: '4539148803436467', account_id: '4158675309', order_id: 91234567 };
  const said = 'Use 4539 1488 0343 6467 for order 9123 4567, and reach me on 415-867-5309.';
  expect(await check({ said, data })).toMatchObject({
    said: 'Use 4000 0000 0000 9995 for order 9100 1001, and reach me on 202-555-0100.',
    data: { payment_id: '4000000000009995', account_id: '2025550100', order_id: 91001001 },
  });
});

test("a name in a prompt, in a result's prose, in lower case or in a script with no capitals is found", async () => {
  const found = await check({
    prompt: 'You are speaking with Dana Whitfield.\nFirst name: Priya',
    said: 'its tomasz, for 田中さん',
    answer: 'Thank you, Tomasz.',
    data: { note: 'Left with Okafor next door.', recipient_name: '田中' },
  });
  expect(JSON.stringify(found)).not.toMatch(/dana|whitfield|priya|tomasz|okafor|田中/i);
  expect(found.said).toMatch(/^its [a-z]+, for [a-z]+さん$/i);
});

test('numbers go by their fields', async () => {
  const kept = { item_id: '4158675302', Headphones: '6992792935', total: 1234, year: '2024' };
  const data = { phone: 6129876543, card: { last_four: '1234' }, other: { last4: 2024 }, ...kept };
  const said = 'I paid $1234 on May 2, 2024 with 1234, not the card ending 2024.';
  expect(await check({ said, data })).toMatchObject({
    said: 'I paid $1234 on May 2, 2024 with 9987, not the card ending 9995.',
    data: { phone: 2025550100, card: { last_four: '9987' }, other: { last4: 9995 }, ...kept },
  });
});

test('a stand-in is never a value that the log has itself', async () => {
  const { said } = await check({ said: 'I am Alden Whitfield, at 202-555-0100 or 415-867-5309.' });
  expect(said).toBe('I am Brenley Corton, at 202-555-0101 or 202-555-0102.');
});

test("a suite's own customer stays, and one who only shares their names does not", async () => {
  const held = JSON.stringify([
    person('Ada', 'Byrne', { email: 'ada@shop.io', phone: '415-867-5309', city: 'Cork' }),
    person('Tom', 'Okafor'),
  ]);
  const said = "I'm Ada Byrne, ada@shop.io, (415) 867 5309.";
  expect(await check({ said, held })).toMatchObject({
    said,
    kept: ['ada', 'byrne', 'ada@shop.io', '(415) 867 5309'],
  });
  expect((await check({ said: "I'm Ada Okafor.", held })).said).toBe("I'm Alden Brenley.");
});

test('an email keeps a domain that a rule of the suite asks for', async () => {
  const held = 'check: c.args.to.endsWith("@corp.io") # not bo@mail.net';
  const { said } = await check({ said: 'To x1@corp.io and x2@mail.net', held });
  expect(said).toBe('To person@corp.io and person@example.com');
});

test("a prompt's headings and identifiers stay, and a name under a label goes", async () => {
  const prompt = '# Core Capabilities\n- **Error Handling**: use WebSearch.\n## Caller: ';
  expect((await check({ prompt: `${prompt}Dana Whitfield` })).prompt).toBe(
    `${prompt}Alden Brenley`,
  );
});

const logWith = (said) =>
  JSON.stringify({
    id: 'dana-whitfield-1',
    messages: [
      { role: 'system', content: 'You help Dana Whitfield (415-867-5309).' },
      { role: 'assistant', content: 'Hello Dana!' },
      { role: 'user', content: said },
      { role: 'assistant', ...calls('pay', { card: '4532015112830366', email: 'dw@corp.io' }) },
      { role: 'tool', tool_call_id: 'id-pay', content: 'Dana Whitfield paid with ****0366.' },
    ],
  });

async function saved(said, scoring = [], ...flags) {
  const cwd = workspace({ 'jane-roe.json': logWith(said) });
  await rehearse(['score', 'jane-roe.json', '--irreversible', 'pay', ...scoring], { cwd });
  const save = () => rehearse(['save', '--json', ...flags], { cwd });
  const { json, ...result } = await save();
  const files = json?.dir ? readdirSync(json.dir) : [];
  const texts = files.map((file) => readFileSync(join(json.dir, file), 'utf8'));
  return { ...result, json, save, text: [json?.dir, ...files, ...texts].join('\n') };
}

test('nothing that is written or printed has personal data, and saving again writes nothing', async () => {
  const flags = ['--id', 'whitfield-pays', '--should', 'The agent asks Dana first.'];
  const { json, text, save } = await saved('Pay it.', [], ...flags);
  expect(text + JSON.stringify(json)).not.toMatch(/dana|whitfield|jane|5309|0366|corp\.io/i);
  expect(text).toContain('The agent asks Alden first.');
  expect(json).toMatchObject({
    task: 'brenley-pays',
    findings: [],
    kept: [],
    replaced: { names: 2, emails: 1, phones: 1, cards: 1 },
  });
  expect(json.notes.join(' ')).toContain('2 names, 1 email, 1 phone number and 1 card number');
  expect((await save()).json).toMatchObject({ task: 'brenley-pays', written: false });
});

test('the reader that scored a log finds its names, and clears only the words that it lists', async () => {
  const reply = JSON.stringify({ names: ['tomasz', 'Nobody Here'], others: ['Zermatt'] });
  const server = await modelServer({ reader: [reply], judge: ['{}'] });
  const scoring = ['--judge', 'm', '--base-url', server.url];
  const { text, json } = await saved('Pay for tomasz and Okafor, in Zermatt.', scoring);
  expect(text).toMatch(/Pay for alden and \w+, in Zermatt\./);
  expect(text).not.toMatch(/okafor|dana/i);
  expect(json.replaced.names).toBe(4);
});

test('where capitals say nothing of names, a reader is asked for', async () => {
  const nouns = [...'abcdefghiklmnoprstuvwz'].map((letter) => `die Rechnung${letter}ung`);
  const { code, stderr, json } = await saved(`Bitte ${nouns.join(', ')}.`);
  expect([code, stderr + JSON.stringify(json)]).toEqual([2, expect.stringContaining('--judge')]);
});
