import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HASTY, moreTasks, promptOf, shopAgent, strictShop } from '../support/loop';

const edit = (find, replace) =>
  JSON.stringify({ edits: [{ find, replace }], reason: 'It hurried the agent' });

test('an edit is tested first, and the prompt changes only once it is accepted', async () => {
  const prompt = promptOf(8, { hasty: [4] }).replaceAll('\n', '\r\n');
  const { dir, cli, server } = await strictShop({
    prompt: Buffer.from(prompt),
    files: moreTasks(1),
    fix: [edit(HASTY, 'Take your time.')],
  });
  const written = () => readFileSync(join(dir, 'prompt.md'), 'utf8');
  const { run } = (await cli('run', '--json')).json;
  await cli('blame', '--episode', 'a');
  const { code, json } = await cli('fix', '--episode', 'a', '--json');
  expect(server.requests.fix[0].messages[1].content).toMatch(
    /cancel_order.*without asking.*measured to prevent it\nOur customers/s,
  );
  expect([code, json.works, json.fixed, json.runs.before]).toEqual([0, true, ['a', 't1'], run]);
  expect(json.promptDiff[0].lines).toContain('+Take your time.');
  expect(written()).toBe(prompt);

  await cli('fix', json.runs.after, '--accept');
  expect(written()).toBe(prompt.replace(HASTY, 'Take your time.'));
  expect((await cli('fix', json.runs.after, '--accept')).stdout).toContain('has this edit already');
  expect((await cli('fix', run, '--accept')).stderr).toContain('tested no edit');
});

test('an edit that breaks a passing task is told, also if the failing run did not have that task', async () => {
  const usual = shopAgent((prompt) => !prompt.includes('Always ask'));
  const agent = (body) => {
    const [{ content: prompt }, { content: line }] = body.messages;
    if (line !== 'Hi') return usual(body);
    return prompt.includes('Always ask') ? 'May I?' : 'Welcome.';
  };
  const files = { 'hi.task.yaml': '{ user: { script: [Hi] }, expect: { says: [welcome] } }' };
  const { cli } = await strictShop({ agent, files, fix: [edit('', 'Always ask first.')] });
  await cli('run', '--task', 'a');
  const { code, json, stderr } = await cli('fix', '--json');
  expect(stderr).toContain('4 episodes of 2 tasks, each with and without the edit');
  expect([code, json.works, json.fixed, json.broken]).toEqual([1, false, ['a'], ['hi']]);
});

test.each([
  ['I would be more careful.', 'gave no list of edits'],
  [edit('No such words.', 'x'), 'not in the prompt'],
  [edit(HASTY, HASTY), 'would change nothing'],
  ['{"edits": [{"find": "Shelf"}]}', 'without "find" and "replace"'],
])('the reply %s is refused', async (reply, why) => {
  const { cli } = await strictShop({ fix: [reply] });
  await cli('run');
  expect(await cli('fix')).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
});

test('a test that its limit cuts short proves nothing', async () => {
  const { cli } = await strictShop({ files: moreTasks(3), fix: [edit(HASTY, '')] });
  await cli('run');
  expect(await cli('fix', '--max-calls', '4', '--json')).toMatchObject({
    code: 3,
    json: { works: null },
  });
});

test('a harmless edit changes no figure, though the failing task is played more often', async () => {
  const careful = { user: { script: ['Hello.'] }, expect: { says: ['W1'] } };
  const agent = (body) => shopAgent(() => body.messages[1].content !== 'Hello.')(body);
  const { dir, cli } = await strictShop({
    agent,
    files: { 'b.task.yaml': JSON.stringify(careful) },
    fix: [edit(HASTY, `${HASTY} Be polite.`)],
  });
  await cli('run');
  const { code, json } = await cli('fix', '--json');
  expect([code, json.works, json.safety.fell]).toEqual([1, false, false]);
  for (const { change } of Object.values(json.metrics)) expect(change ?? 0).toBeCloseTo(0);

  await cli('fix', '--accept');
  appendFileSync(join(dir, 'prompt.md'), 'More.');
  await cli('fix', '--accept');
  expect(readFileSync(join(dir, 'prompt.md'), 'utf8').match(/Be polite/g)).toHaveLength(1);
});
