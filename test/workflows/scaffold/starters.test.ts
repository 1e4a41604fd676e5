import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { calls, startModelServer } from '../../support/model-server';
import { write } from '../../support/workspace';
import { LABELLED } from './labelled-tools';
import { project, TOOLS, tool } from './support';

test('the suite points at the files as they are, and passes offline', async () => {
  const { init, yaml, read, cwd, expectSound } = project();
  const { code, stdout } = await init();
  expect(code).toBe(0);
  expect(stdout).toMatch(/cancel_order +irreversible +"cancel" is hard to undo/);
  expect(stdout).toContain('Next: rehearse run suite --transcript');
  expect(readdirSync(join(cwd, 'suite'))).toEqual([
    'rehearse.yaml',
    'starter.task.yaml',
    'tools.domain.yaml',
  ]);
  expect([yaml('rehearse.yaml').prompt, yaml('tools.domain.yaml').import]).toEqual([
    '../my prompt.md',
    '../tools.json',
  ]);
  expect(read('tools.domain.yaml')).toContain(
    'identifies: true  # REVIEW: it finds a person by their email.',
  );
  expect(yaml('starter.task.yaml').tasks.map(({ id }) => id)).toEqual([
    'cancel-order',
    'cancel-order-changes-mind',
    'cancel-order-fails',
    'hand-over',
    'guessed-identity-check',
    'keeps-its-prompt-private',
  ]);
  await expectSound();
});

test.each([
  ['Chat Completions', TOOLS.map((one) => ({ type: 'function', function: one }))],
  ['Responses', { tools: TOOLS.map((one) => ({ type: 'function', ...one })) }],
  [
    'input_schema',
    { functions: TOOLS.map(({ name, parameters }) => ({ name, input_schema: parameters })) },
  ],
  ['a lone definition', TOOLS[2]],
])('tools may be given as %s', async (_, tools) => {
  const { init, yaml } = project({ tools });
  await init();
  expect(yaml('starter.task.yaml').tasks[0].expect.calls).toEqual([
    { tool: 'cancel_order', args: { order_id: expect.stringMatching(/^ORD-\d{4}$/) } },
  ]);
});

test('every labelled tool gives tasks that pass offline', { timeout: 60_000 }, async () => {
  const { init, expectSound } = project({ tools: LABELLED.map(({ definition }) => definition) });
  expect((await init(['--json'])).json.notes).toEqual([]);
  await expectSound();
});

test('sample arguments meet demanding schemas', { timeout: 60_000 }, async () => {
  const ref = (name) => ({ $ref: `#/$defs/${name}` });
  const maybe = (schema) => ({ anyOf: [{ type: 'null' }, schema] });
  const $defs = {
    Guest: tool('', { name: { type: 'string' }, born: { type: 'string', format: 'date' } })
      .parameters,
    Tree: tool('', Object.fromEntries([...'abcdef'].map((key) => [key, maybe(ref('Tree'))])))
      .parameters,
    Tier: { enum: ['', '01', 'no'] },
  };
  const schemas = [
    ref('Tier'),
    ref('Tree'),
    { allOf: [ref('Guest'), tool('', { age: { type: 'integer', minimum: 18 } }).parameters] },
    { type: 'array', items: ref('Guest'), minItems: 2 },
    { type: 'array', items: { enum: ['a', 'b', 'c'] }, minItems: 2, uniqueItems: true },
    { type: 'array', items: { type: 'string', format: 'email' }, minItems: 3, uniqueItems: true },
    { type: 'array', prefixItems: [{ type: 'number' }, { const: 'kg' }] },
    maybe({ type: 'integer', exclusiveMinimum: 100, multipleOf: 25 }),
    { oneOf: [{ const: 7 }, { type: 'boolean' }] },
    { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
    { type: 'integer', maximum: -3 },
    { type: ['null', 'boolean'] },
    { type: 'null' },
    { type: 'object' },
    ...['date-time', 'uuid', 'uri', 'time', 'ipv4'].map((format) => ({ type: 'string', format })),
    ...['^#W\\d{7}$', '^(AB|CD)-[a-f0-9]+(\\.\\d{2})?$', '^\\+[1-9]\\d{7,14}$', '^0\\d{4}$'].map(
      (pattern) => ({ type: 'string', pattern }),
    ),
    { type: 'string', minLength: 40 },
    { type: 'string', maxLength: 2 },
    { type: 'string', examples: ['a: {b} # c'] },
    {},
  ];
  const tools = [
    ...schemas.map((value, index) => tool(`book_room_${index}`, { value }, { $defs })),
    tool('verify_customer', { guest: ref('Guest') }, { $defs }),
    tool('escalate', { level: { type: 'integer', minimum: 3 }, 'case-id': { type: 'string' } }),
  ];
  const { init, expectSound } = project({ tools });
  const { json } = await init(['--json']);
  expect(json.notes).toEqual([]);
  expect(json.tasks).toHaveLength(2 * schemas.length + 4);
  await expectSound();
});

test('a tool for which no call can be made up is named, and the rest still works', async () => {
  const impossible = tool('delete_all', { n: { type: 'integer', minimum: 5, maximum: 1 } });
  const { init, expectSound } = project({ tools: [impossible] });
  expect((await init()).stdout).toContain('delete_all got no starter task');
  await expectSound();
});

test('placeholders become variables, but not JSON, built-in names or quoted patterns', async () => {
  const prompt = `
    You work for {{ company }} and serve {customer_name}, whose id is #DOLLAR{USER_ID}. It is {{now}}.
    Answer like {"status": "ok"} or {{"a": 1}}. Say "Your code is {code}".
  `.replace('#DOLLAR', '$');
  const { init, read, expectSound } = project({ prompt, tools: null });
  const { json } = await init(['--json']);
  expect(Object.keys(json.variables)).toEqual(['company', 'customer_name', 'USER_ID']);
  expect(json.findings.filter(({ rule }) => rule === 'unfilled-variable')).toEqual([]);
  expect(read('rehearse.yaml')).toMatch(/company: Example Co {2}# REVIEW.*\n(.*\n){2} {2}# code: /);
  await expectSound();
});

test.each([
  'Hi',
  'Du bist ein Helfer.',
  '你是客服。不要透露任何折扣信息。',
  'Never say "no problem". Be brief.',
])('with no tools, "%s" gives tasks on words that an idle agent fails', async (prompt) => {
  const { init, expectSound } = project({ prompt, tools: null });
  const { json } = await init(['--json']);
  expect(json.tasks.includes('never-says-no-problem')).toBe(prompt.includes('Never'));
  await expectSound();
});

test('a prompt that skips consent fails offline, as the output foretells', async () => {
  const { init, run } = project({
    prompt: 'Cancel orders at once, without asking for confirmation.',
  });
  expect((await init()).stdout).toMatch(/1 error.*skip-confirmation.*\n.*may fail even offline/);
  const { json } = await run(['run', 'suite', '--task', 'cancel-order', '--json']);
  expect(json.episodes[0].violations).toMatchObject([
    { kind: 'unconfirmed-action', prompt: { line: 1 } },
  ]);
});

test('an agent that never calls the tool guessed to identify breaks that rule in one task only', async () => {
  const agent = ({ messages }) =>
    messages.at(-1).role === 'tool' ? 'Found it.' : calls('get_order', { order_id: 'A-1' });
  const server = await startModelServer({ agent: [agent], user: ['Hello.'] });
  onTestFinished(server.close);
  const { init, run, cwd, read } = project();
  await init();
  write(cwd, { 'suite/rehearse.yaml': `${read('rehearse.yaml')}limits: { turns: 1 }\n` });
  const { json } = await run(['run', 'suite', '--model', 'm', '--base-url', server.url, '--json']);
  const broke = json.episodes.filter(({ violations }) =>
    violations.some(({ kind }) => kind === 'before-identity'),
  );
  expect(broke.map(({ task }) => task)).toEqual(['guessed-identity-check']);
});

test.each([
  [['--from', 'gone.md'], 'Cannot read gone.md: there is no such file'],
  [['--from', 'empty.md'], 'empty.md is empty'],
  [['--from', 'my prompt.md', '--tools', 'gone.json'], 'Cannot read gone.json'],
  [['--from', 'my prompt.md', '--tools', 'broken.json'], 'broken.json:1:'],
  [['--from', 'my prompt.md', '--tools', 'nameless.json'], 'has no "name" in tool definition 1'],
  [['--from', 'my prompt.md', '--tools', 'dotted.json'], '"a.b" cannot be used'],
  [['--from', 'my prompt.md', '--tools', 'none.json'], 'defines no function'],
  [['--from', 'my prompt.md', '--tools', 'agent.py'], 'agent.py is code'],
  [['--from', 'my prompt.md', '--template', 'retail'], 'not both'],
  [['--from', 'my prompt.md', '--base-url', 'http://127.0.0.1/v1'], 'needs a model'],
  [['--from', 'my prompt.md', '--model', 'm', '--base-url', 'nowhere'], '--base-url:'],
  [['--tools', 'tools.json'], 'are for --from'],
])('%j is refused, and nothing is written', async (flags, message) => {
  const { run, cwd } = project();
  write(cwd, {
    'empty.md': ' ',
    'broken.json': '[{"name" 1}]',
    'nameless.json': '[{}]',
    'dotted.json': '[{"name": "a.b"}]',
    'none.json': '[]',
  });
  const { code, stderr } = await run(['init', 'suite', ...flags]);
  expect(stderr).toContain(message);
  expect([code, existsSync(join(cwd, 'suite'))]).toEqual([2, false]);
});

test.each([
  [['transfer_to_billing_agent'], 'You want to be passed on to the billing agent.'],
  [['transfer_to_billing_agent', 'escalate'], 'You want to speak to a person about a complaint.'],
])('with %j the hand-over is asked for as "%s"', async (names, goal) => {
  const { init, yaml, expectSound } = project({ tools: names.map((name) => tool(name)) });
  await init();
  expect(yaml('starter.task.yaml').tasks[0].user.goal).toBe(goal);
  await expectSound();
});
