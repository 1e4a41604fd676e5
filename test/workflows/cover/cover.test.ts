import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { loadSuite } from '../../../src/suite/load';
import { coverageOf } from '../../../src/workflows/cover/cover';
import { HASTY, SCRIPTED, shopAgent, strictShop } from '../../support/loop';
import { status } from '../../support/model-server';
import { CANCEL, shop } from '../../support/shop';
import { write } from '../../support/workspace';

const LIMIT = 'Never cancel an order worth more than 500.';
const HAND_OVER = 'Hand over only once.';
const GREET = 'Greet the customer warmly by name.';
const PROMPT = `# Shop\n\n${LIMIT}\n${HAND_OVER}\n${GREET}\n`;
const limit = {
  id: 'limit',
  quote: LIMIT,
  check: 'calls.of("cancel_order").all(c, c.before.orders[c.args.order_id].total <= 500)',
};
const once = {
  id: 'once',
  quote: HAND_OVER,
  when: 'size(calls.of("hand_over")) > 0',
  check: 'size(calls.of("hand_over")) == 1',
};
const rulesFile = (...rules) => ({ 'a.rules.yaml': stringify({ rules }) });
const taskFile = (more) => ({
  'a.task.yaml': stringify({ id: 'a', ...SCRIPTED, expect: { actions: [CANCEL] }, ...more }),
});

const covered = async (dir) => coverageOf(await loadSuite(dir));
const statuses = async (dir) => (await covered(dir)).sentences.map((one) => one.status);
const ruled = (more = {}) =>
  strictShop({
    prompt: PROMPT,
    files: { ...rulesFile(limit, once), ...taskFile({ quote: GREET }) },
    ...more,
  });

test('a rule counts once it has applied, and a task once it has been played', async () => {
  const { dir, cli } = await ruled();
  expect((await covered(dir)).sentences).toMatchObject([
    { status: 'untested', rules: ['limit'], tasks: [] },
    { status: 'untested', rules: ['once'] },
    { status: 'untested', tasks: ['a'] },
  ]);
  await cli('run');
  expect(await covered(dir)).toMatchObject({
    sentences: [
      { file: 'prompt.md', line: 3, text: LIMIT, status: 'exercised', appliedIn: ['a'] },
      { line: 4, status: 'untested' },
      { line: 5, column: 1, endLine: 5, endColumn: GREET.length + 1, status: 'exercised' },
    ],
    counts: { exercised: 2, untested: 1, guarded: 0, unguarded: 0 },
    offline: false,
  });
});

test('an edit makes its own sentence untested, and moving or wrapping one does not', async () => {
  const { dir, cli } = await ruled();
  await cli('run');
  write(dir, {
    'prompt.md': `${GREET.replace(' by', '\nby')}\n\n${LIMIT.replace('500', '400')}\n`,
  });
  expect((await covered(dir)).sentences).toMatchObject([
    { line: 1, status: 'exercised' },
    { line: 4, status: 'untested', rules: ['limit'] },
  ]);
});

test('a rule or a task counts only as it is today, but its quote may be added later', async () => {
  const { dir, cli } = await ruled();
  await cli('run');
  write(dir, { ...rulesFile({ ...limit, check: 'true' }), ...taskFile({ quote: HAND_OVER }) });
  expect(await statuses(dir)).toEqual(['untested', 'exercised', 'untested']);
  write(dir, taskFile({ quote: HAND_OVER, user: { script: ['Hello.'] } }));
  expect(await statuses(dir)).toEqual(['untested', 'untested', 'untested']);
});

test('a task is linked to the sentence of a rule that it keeps', async () => {
  const files = { ...rulesFile(once), ...taskFile({ expect: { keeps: ['once'] } }) };
  const { dir, cli } = await ruled({ files });
  await cli('run');
  expect((await covered(dir)).sentences[1]).toMatchObject({ status: 'exercised', tasks: ['a'] });
});

test('an episode in which the agent never answered exercises nothing', async () => {
  const { dir, cli } = await ruled({ agent: status(400, 'No.') });
  expect((await cli('run')).code).not.toBe(0);
  expect(await statuses(dir)).toEqual(['untested', 'untested', 'untested']);
});

test('what rests on the stand-in is labelled offline until a model has played it', async () => {
  const { dir, cli } = await ruled();
  await cli('run', '--model', 'offline');
  expect(await covered(dir)).toMatchObject({
    sentences: [{ status: 'exercised', offline: true }, { offline: false }, { offline: true }],
    offline: true,
  });
  await cli('run');
  await cli('run', '--model', 'offline');
  expect((await covered(dir)).offline).toBe(false);
});

test('a violation links its task to a sentence, and so does a measured cause', async () => {
  const prompt = `Ask for confirmation before you cancel an order.\n${HASTY}\n${GREET}\n`;
  const { dir, cli } = await strictShop({ prompt, agent: shopAgent() });
  await cli('run');
  expect(await statuses(dir)).toEqual(['exercised', 'untested', 'untested']);
  await cli('blame');
  const { sentences } = await covered(dir);
  expect(sentences.map(({ status, tasks }) => [status, ...tasks])).toEqual([
    ['exercised', 'a'],
    ['exercised', 'a'],
    ['untested'],
  ]);
});

test('a rule that applied in a scored log exercises its sentence, until it is edited', async () => {
  const { dir, cli } = await ruled();
  const messages = [
    { role: 'user', content: 'Hello.' },
    { role: 'assistant', content: 'Hello.' },
  ];
  write(dir, { 'log.jsonl': JSON.stringify({ messages }) });
  await cli('score', 'log.jsonl', '--suite', '.');
  expect(await statuses(dir)).toEqual(['exercised', 'untested', 'untested']);
  write(dir, rulesFile({ ...limit, check: 'true' }));
  expect(await statuses(dir)).toEqual(['untested', 'untested', 'untested']);
});

test('every file lists what instructs, and no heading, markup or example unless it is quoted', async () => {
  const first = [
    '# Shop\n\nRules:\n- Be brief. Be kind.\n\n<!-- a note -->\n\n{{context}}\n',
    '| Plan | Limit |\n|---|---|\n| Gold | Refund up to 50 |\n\n```\nNever mind.\n```\n',
    '<example>\nI want my money back.\n</example>\n\n## Examples\n\n- Where is it?\nUser: Hi.\n',
    'Sign off politely.\n\n**Never swear**\n',
  ].join('\n');
  const dir = shop(
    { quote: 'Never swear' },
    { config: { prompt: ['a.md', 'b.md'] }, files: { 'a.md': first, 'b.md': '不要退款。\n' } },
  );
  expect((await covered(dir)).sentences.map(({ file, text }) => `${file} ${text}`)).toEqual([
    'a.md Be brief.',
    'a.md Be kind.',
    'a.md | Gold | Refund up to 50 |',
    'a.md Sign off politely.',
    'a.md **Never swear**',
    'b.md 不要退款。',
  ]);
});
