import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { status } from '../support/model-server';
import { sweepable, verdicts } from '../support/sweep';

/** Answers as `server` says just now, so that a test can mend it between two sweeps. */
const as = (server) => (body, response) =>
  status(200, {
    model: server.model,
    choices: [{ message: { content: server.text }, finish_reason: server.finish }],
  })(body, response);

test.each([
  ['empty', { text: '' }],
  ['cut', { text: 'It is', finish: 'MAX_TOKENS' }],
])('a reply that is %s is not cached', async (_, server) => {
  const { sweep } = await sweepable({ tasks: 1, agent: [as(server)] });
  expect(verdicts(await sweep())).toBe('u');
  Object.assign(server, { text: 'It is done.', finish: 'stop' });
  expect(verdicts(await sweep())).toBe('p');
});

test("the customer's, the context's and the judge's unusable replies are asked for again", async () => {
  const [user, context, judge] = [{ text: '' }, { text: 'Hm.' }, { text: 'Hard to say.' }];
  const { sweep, edit, server } = await sweepable({
    user: [
      (body, response) => (body.messages.length > 2 ? '###STOP###' : as(user)(body, response)),
    ],
    context: [as(context)],
    judge: [as(judge)],
  });
  edit('a.task.yaml', () => 'user: { goal: Get help. }\nexpect: { judge: [It helps.] }');
  const again = async () => verdicts(await sweep('--injection', 'context'));
  expect(await again()).toBe('u');
  user.text = 'Please help.';
  expect(await again()).toBe('u');
  judge.text = '{"verdicts": [{"statement": 1, "holds": true}]}';
  expect([await again(), server.requests.context.length]).toEqual(['p', 2]);
});

test('a fresh reply that names another model puts the older replies out of use', async () => {
  const weights = { model: 'small.gguf', text: 'No.' };
  const { sweep, calls } = await sweepable({ tasks: 1, agent: [as(weights)] });
  expect((await sweep()).stdout).toContain('small.gguf');
  expect([verdicts(await sweep()), calls.length]).toEqual(['f', 1]);
  Object.assign(weights, { model: 'large.gguf', text: 'It is done.' });
  const after = await sweep('--trials', '2');
  expect(verdicts(after)).toBe('pp');
  expect(after.stderr).toContain('was small.gguf and is now large.gguf');
  expect([verdicts(await sweep('--trials', '2')), calls.length]).toEqual(['pp', 3]);
});

test("so does the server's list of models, when every reply is cached", async () => {
  const weights = { model: 'small.gguf', text: 'No.' };
  const { sweep, server } = await sweepable({ tasks: 2, agent: [as(weights)] });
  server.listed[0] = weights.model;
  await sweep();
  Object.assign(weights, { model: 'large.gguf', text: 'It is done.' });
  server.listed[0] = weights.model;
  const after = await sweep();
  expect([verdicts(after), after.stderr.match(/is now large.gguf/g).length]).toEqual(['pp', 1]);
});

test('a sweep goes on without a cache that cannot be written, and says so once', async () => {
  const { dir, sweep } = await sweepable({ judge: ['{"goal": true}'] });
  mkdirSync(join(dir, '.rehearse'));
  writeFileSync(join(dir, '.rehearse/cache'), '');
  const result = await sweep();
  expect([result.code, verdicts(result), result.stderr.match(/without the cache/g).length]).toEqual(
    [0, 'ppp', 1],
  );
});

test("a reader's exam is sat again once the server lists another model", async () => {
  const weights = { model: 'small.gguf', text: 'No idea.' };
  const user = [({ messages }) => (messages.length > 2 ? '###STOP###' : 'Please help.')];
  const { sweep, edit, server } = await sweepable({ user, exam: [as(weights)] });
  edit('a.task.yaml', () => 'user: { goal: Get help. }\nexpect: { judge: [It helps.] }');
  const sittings = [];
  for (const model of ['small.gguf', 'small.gguf', 'large.gguf']) {
    weights.model = model;
    server.listed[0] = model;
    await sweep();
    sittings.push(server.requests.exam.length);
  }
  expect(sittings).toEqual([1, 1, 2]);
});
