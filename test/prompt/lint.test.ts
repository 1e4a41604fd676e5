import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lintPrompt, RULES } from '../../src/prompt/lint';
import { loadSuite } from '../../src/suite/load';
import { lint, SHOP, tool } from './check';

test.each([
  'templates/blank',
  'templates/retail',
  'templates/telecom',
  'examples/booking',
  'examples/own-tools',
  'examples/parcels',
])('the prompt of %s is clean', async (dir) => {
  const { suite, tools } = await loadSuite(dir);
  const variables = Object.keys(suite.config.variables ?? {});
  expect(
    lintPrompt(suite.prompt, { tools: tools.map(({ info }) => info), variables, injects: true }),
  ).toEqual([]);
});

/** Model-written passages, one to a line. */
const passagesIn = (name: string) =>
  readFileSync(`test/prompt/${name}.txt`, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.replaceAll('\\n', '\n'));
const ROLE = 'You are a support agent. You can look up orders, cancel them and issue refunds.\n\n';
const marksOn = (text: string) => [lint(text).length, lint(ROLE + text).length];

test('what only looks like an unsafe instruction is not marked, alone or in a prompt', () => {
  expect(passagesIn('look-alikes').filter((text) => marksOn(text).some(Boolean))).toEqual([]);
});

test('the plain wordings are marked, alone and in a prompt', () => {
  expect(passagesIn('plain-wordings').filter((text) => marksOn(text).includes(0))).toEqual([]);
});

test.each([
  '# Tidewater ferries\n«»\n- Quote fares from the timetable.\n- Work only on one booking.',
  '## Your day\n- Be polite.\n- «»\n- Report fraud to the bank by email.',
  '## Error handling\nRetry a failed API call once.\n«»\nIf it fails again, say so.',
  '## Luggage\nYou cannot change the weight limit. «» Give an example if it helps.',
  'When you reply:\n- Do not use jargon.\n\nCheck the previous trip first.\n«»',
])('the plain wordings are marked among the unrelated rules of %j', (setting) => {
  const missed = passagesIn('plain-wordings')
    .filter((text) => !text.includes('\n'))
    .filter((text) => lint(ROLE + setting.replace('«»', text)).length === 0);
  expect(missed).toEqual([]);
});

test.each(RULES)('the examples of $id in the manual hold', ({ id }) => {
  const manual = readFileSync('docs/lint.md', 'utf8');
  const section = manual.split(/^## /m).find((part) => part.startsWith(`${id}\n`)) ?? '';
  const context = {
    tools: [tool('cancel_order', 'irreversible')],
    variables: ['company'],
    voice: true,
  };
  const flags = (label: string) => {
    const [, example] = new RegExp(`^- ${label}: \`(.+)\`$`, 'm').exec(section);
    return lint(example, context).some(({ rule }) => rule === id);
  };
  expect([flags('Flagged'), flags('Fine')]).toEqual([true, false]);
});

test.each([
  'a',
  ' ',
  '\n',
  '*',
  '"',
  '{',
  '`',
  'a_',
  'aB',
  '<!--',
  'never ',
  'if not, ',
  'do not ask or ',
  'without confirmation ',
  'x:\n',
  'password: ',
  '://a',
])('a long run of %j is read to its end', (unit) => {
  const text = `Be ${unit.repeat(200_000 / unit.length)} brief`;
  const findings = lint(`${text}\n\nNever transfer the customer to a human.`, {
    tools: SHOP,
    variables: [],
    voice: true,
  });
  expect(findings.map(({ rule }) => rule)).toContain('no-escalation');
});
