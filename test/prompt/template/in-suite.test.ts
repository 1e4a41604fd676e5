import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rehearse } from '../../support/cli';
import { HASTY, SCRIPTED, strictShop } from '../../support/loop';
import { dedent, workspace, write } from '../../support/workspace';

const shopOn = (file, text, { files, config, ...more } = {}) =>
  strictShop({ config: { prompt: file, ...config }, files: { [file]: text, ...files }, ...more });

async function sentBy({ cli, server }, ...flags) {
  await cli('run', ...flags);
  return server.requests.agent.at(-1).messages[0].content;
}

const findingsOf = async ({ cli }, command = 'check') =>
  (await cli(command, '--json')).json.findings.map(
    ({ file, line, severity, rule }) => `${file}:${line} ${severity} ${rule}`,
  );

test("a template gets typed and nested values, and a task changes a map's keys", async () => {
  const config = `
    variables:
      fee: 2.50
      limit: 100.0
      user: { name: Ada, vip: True, cards: [a, b] }
  `;
  const text = `{{ user.name }}{% if user.vip %}!{% endif %} {{ user.cards | join("+") }} {{ fee * 2 }} {{ limit }}\n`;
  const shop = await shopOn('a.j2', text, {
    task: { ...SCRIPTED, variables: { user: { vip: false } } },
  });
  const before = readFileSync(join(shop.dir, 'rehearse.yaml'), 'utf8');
  write(shop.dir, { 'rehearse.yaml': before + dedent(config) });
  expect(await sentBy(shop)).toBe('Ada a+b 5.0 100.0');
});

test('a nested value fills a plain prompt as it was typed', async () => {
  const shop = await shopOn('a.md', 'It costs {{plan.fee}}, for {plan.days.0}.');
  const before = readFileSync(join(shop.dir, 'rehearse.yaml'), 'utf8');
  write(shop.dir, { 'rehearse.yaml': `${before}variables: { plan: { fee: 2.50, days: [Mon] } }` });
  expect(await sentBy(shop)).toBe('It costs 2.50, for Mon.');
});

test("a Prompty's sample fills what the suite leaves out, and no injection replaces it", async () => {
  const text =
    '---\nsample: { guest: Ida, context: Hours }\n---\nsystem:\n{{guest}}: {{context}}\n';
  const shop = await shopOn('a.prompty', text, { config: { variables: { guest: 'Bo' } } });
  expect(await sentBy(shop)).toBe('Bo: Hours');
  expect(await findingsOf(shop)).toEqual([]);
});

test.each([
  ['Hi.\n{{ guest }}', 'a.j2:2 warning unfilled-variable'],
  ['Hi.\n{% if x %}', 'error prompt'],
  ['Hi.\n{% include "gone.md" %}', 'a.j2:2 error unreadable-file'],
  ['Hi.\n{fee}', 'a.j2:2 warning unfilled-variable'],
])('what is wrong in %j is told by check and by lint', async (text, told) => {
  const shop = await shopOn('a.j2', text, { config: { variables: { fee: 1 } } });
  for (const command of ['check', 'lint'])
    expect(await findingsOf(shop, command)).toContainEqual(expect.stringContaining(told));
});

test('blame finds a sentence in an included file, and leaves every tag in place', async () => {
  const text = '{% if true %}Be warm{% else %}Be cold{% endif %} today.\n{% include "manner.md" %}';
  const manner = `Say {{ ["a. ", "b"] | join }}. Stay {% if true %}calm. {% endif %}\n${HASTY}\n`;
  const shop = await shopOn('a.j2', text, { files: { 'manner.md': manner } });
  await shop.cli('run');
  const { causes } = (await shop.cli('blame', '--json')).json;
  expect(causes).toMatchObject([{ file: 'manner.md', line: 2, text: HASTY }]);
  const sent = shop.server.requests.agent.map(({ messages }) => messages[0].content);
  expect(sent.join()).not.toMatch(/[{}]/);
});

test('a fix that would break the template is refused before it is tested', async () => {
  const edits = [{ find: `${HASTY}{% endif %}`, replace: 'Take your time.' }];
  const fix = [JSON.stringify({ edits, reason: 'It helps' })];
  const { cli } = await shopOn('a.j2', `{% if true %}${HASTY}{% endif %}`, { fix });
  await cli('run');
  const { code, stderr } = await cli('fix');
  expect([code, stderr]).toEqual([2, expect.stringContaining('would break the prompt')]);
});

test("init declares what a template prints, but not a loop's own names", async () => {
  const text =
    'Hi {{ user.name }} of {{ shop | upper }}.{% for x in items %}{{ x.id }}{% endfor %}';
  const cwd = workspace({ 'a.j2': text });
  const { json } = await rehearse(['init', 'made', '--from', 'a.j2', '--json'], { cwd });
  expect(Object.keys(json.variables)).toEqual(['user.name', 'shop']);
  expect((await rehearse(['check', 'made', '--json'], { cwd })).json.findings).toEqual([]);
});

test('a branch that is not taken is not obeyed offline, and not edited', async () => {
  const rash = 'If the customer is in a hurry, cancel without asking.';
  const text = `{% if rush %}${rash} ${HASTY}{% else %}\n${HASTY}{% endif %}`;
  const fix = [JSON.stringify({ edits: [{ find: HASTY, replace: 'Ask.' }], reason: 'It helps' })];
  const { dir, cli } = await shopOn('a.j2', text, { config: { variables: { rush: false } }, fix });
  expect((await cli('run', '--model', 'offline', '--json')).json.episodes[0].violations).toEqual(
    [],
  );
  await cli('run');
  await cli('fix');
  await cli('fix', '--accept');
  expect(readFileSync(join(dir, 'a.j2'), 'utf8')).toBe(text.replace(`\n${HASTY}`, '\nAsk.'));
});

test("a Prompty's header and comments reach no run and no model", async () => {
  const text = `---\nmodel: { api_key: hush1 }\n---\nsystem:\n{# hush2 #}${HASTY}\n`;
  const fix = [JSON.stringify({ edits: [{ find: HASTY, replace: 'Ask.' }], reason: 'It helps' })];
  const { dir, cli, server } = await shopOn('a.prompty', text, { fix });
  const { run } = (await cli('run', '--json')).json;
  await cli('fix');
  const stored = readFileSync(join(dir, `.rehearse/runs/${run}.jsonl`), 'utf8');
  expect(server.requests.fix).toHaveLength(1);
  expect(stored + JSON.stringify(server.requests)).not.toContain('hush');
});
