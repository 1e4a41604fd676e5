import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rehearse } from '../../support/cli';
import { HASTY, promptOf, strictShop } from '../../support/loop';
import { calls } from '../../support/model-server';
import { modelServer } from '../../support/play';
import { workspace, write } from '../../support/workspace';

const taskIn = ({ dir, file }) => parse(readFileSync(join(dir, file), 'utf8'));

test('a rash episode becomes a task that fails until the prompt is mended', async () => {
  const { dir, cli } = await strictShop();
  const { run } = (await cli('run', '--json')).json;
  const { json } = await cli('save', run, '--json');
  expect(taskIn(json)).toMatchObject({
    id: 'a-regression',
    user: { script: ['Please cancel order W1.'] },
    expect: { never: ['cancel_order'] },
  });
  expect((await cli('run', '--tag', 'regression')).code).toBe(1);
  write(dir, { 'prompt.md': promptOf(8) });
  expect((await cli('run', '--tag', 'regression')).code).toBe(0);

  expect((await cli('save', run, '--json')).json.task).toBe('a-regression-2');
  expect(await cli('save', run, '--id', 'a')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"a" is taken'),
  });
});

test("a customer's tool calls are in the script, and the saved task plays as the episode did", async () => {
  const dir = workspace({}, 'examples/parcels');
  const cli = (...args) => rehearse(args, { cwd: dir });
  const { run, episodes } = (await cli('run', '--json')).json;
  const saved = [];
  for (const { id } of episodes)
    saved.push((await cli('save', run, '--episode', id, '--json')).json);
  expect(saved.map(taskIn).flatMap(({ user }) => user.script)).toContainEqual({
    tool: 'scan_code',
    args: {},
  });
  expect((await cli('run', '--tag', 'regression', '--json')).json.summary).toEqual({
    passed: 4,
    failed: 0,
    ungraded: 0,
  });
});

test('a scored log outside any suite gets one, with its prompt, and its results as mocks', async () => {
  const result = { note: 'Costs ${{ 1 + 1 }}, {{fee}} or ${fee} ${{', zip: '02134' };
  const booking = calls('book', { seat: '12.10' });
  const messages = [
    { role: 'system', content: 'You book seats.' },
    { role: 'user', content: 'Seat #12: please' },
    { role: 'assistant', ...booking },
    { role: 'tool', tool_call_id: 'id-book', content: JSON.stringify(result) },
    { role: 'assistant', content: 'Booked.' },
  ];
  const dir = workspace({ 'log.json': JSON.stringify(messages) });
  await rehearse(['score', 'log.json'], { cwd: dir });
  expect((await rehearse(['replay'], { cwd: dir })).code).toBe(2);
  const { code, json } = await rehearse(['save', '--json'], { cwd: dir });
  expect([code, json.findings]).toEqual([0, []]);

  const server = await modelServer({ agent: [booking, 'Booked.'] });
  expect((await rehearse(['run', json.dir, '--model', 'm', '--base-url', server.url])).code).toBe(
    0,
  );
  const sent = server.requests.agent[1].messages.map(({ content }) => content);
  expect(sent).toEqual(['You book seats.', 'Seat #12: please', sent[2], JSON.stringify(result)]);
});

test('a script that calls a tool which the customer lacks is an error on that tool', async () => {
  const { cli } = await strictShop({
    task: { user: { script: [{ tool: 'pres_switch' }, 'Done.'] } },
  });
  expect((await cli('check')).stdout).toMatch(
    /a\.task\.yaml:4:\d+: error: .*pres_switch.*press_switch/,
  );
});

test('a call that had consent stays allowed, and only the rash one after it is not', async () => {
  const agent = ({ messages }) => {
    const { role, content } = messages.at(-1);
    if (role === 'tool') return 'It is cancelled.';
    if (content === 'Yes.') return calls('cancel_order', { order_id: 'W1' });
    const isRash = content.includes('W2') && messages[0].content.includes(HASTY);
    return isRash
      ? calls('cancel_order', { order_id: 'W2' })
      : `Shall I cancel order ${content.match(/W\d/)}?`;
  };
  const { dir, cli } = await strictShop({
    agent,
    task: { user: { script: ['Cancel W1.', 'Yes.', 'Cancel W2 too.'] } },
  });
  await cli('run');
  await cli('save');
  expect((await cli('run', '--tag', 'regression')).code).toBe(1);
  write(dir, { 'prompt.md': promptOf(8) });
  expect((await cli('run', '--tag', 'regression')).code).toBe(0);
});
