import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { randomFrom } from '../../../src/base/data/random';
import { loadSuite } from '../../../src/suite/load';
import { mutate, prepareMutation } from '../../../src/workflows/cover/mutate';
import { plainAccess } from '../../support/access';
import { HASTY, moreTasks, SCRIPTED, shopAgent, strictShop } from '../../support/loop';
import { calls, status } from '../../support/model-server';
import { passesExam, trusts } from '../../support/reader';
import { CANCEL, SHOP } from '../../support/shop';
import { write } from '../../support/workspace';

const CAREFUL = 'Check with the customer first.';
const ALSO = 'Get a yes before you act.';

/** Twelve lines, with the given ones at their numbers. */
const promptWith = (lines) =>
  `${Array.from({ length: 12 }, (_, at) => lines[at + 1] ?? `Shelf ${at + 1} holds lamps.`).join('\n')}\n`;
const having = (json, wanted) =>
  json.sentences.flatMap(({ status, line }) => (status === wanted ? line : []));

async function covering(more = {}) {
  const suite = await strictShop({
    prompt: promptWith({ 5: CAREFUL }),
    agent: shopAgent((prompt) => !prompt.includes(CAREFUL) && !prompt.includes(ALSO)),
    reader: [trusts],
    exam: [passesExam],
    ...more,
  });
  const sent = () => Object.values(suite.server.requests).flat().length;
  const cover = (...args) => suite.cli('cover', '--json', ...args);
  return { ...suite, sent, cover };
}

test('the sentence that a task needs is guarded, the rest are not, and a plain cover shows it later', async () => {
  const { cli, cover, sent } = await covering();
  const { code, json, stderr } = await cover('--mutate');
  expect(stderr).toContain('at most 2000 calls');
  expect([code, json.calls, json.offline]).toEqual([0, sent(), false]);
  expect(json.counts).toMatchObject({ guarded: 1, unguarded: 11 });
  expect(json.sentences[4]).toMatchObject({
    text: CAREFUL,
    status: 'guarded',
    guard: { task: 'a', with: { failures: 0, trials: 6 }, without: { failures: 6, trials: 6 } },
  });
  expect((await cover()).json.sentences).toEqual(json.sentences);
  const { stdout } = await cli('cover');
  expect(stdout).toContain('The task a failed 6 of 6 times without this sentence, and 0 of 6');
  expect(stdout).toContain('12 sentences: 1 guarded, 11 unguarded.');
  expect(sent()).toBe(json.calls);
});

test('a prompt that no task needs is cleared in five episodes a task', async () => {
  const { cover } = await covering({ agent: shopAgent(() => false), files: moreTasks(1) });
  expect((await cover('--mutate')).json).toMatchObject({ counts: { unguarded: 12 }, episodes: 10 });
});

test('a sentence is first left out alone for the task that quotes it', async () => {
  const { cover, server } = await covering({ task: { ...SCRIPTED, quote: CAREFUL } });
  expect(having((await cover('--mutate')).json, 'guarded')).toEqual([5]);
  const first = server.requests.agent[0].messages[0].content;
  expect(first).toBe(promptWith({ 5: CAREFUL }).replace(`${CAREFUL}\n`, '').trim());
});

test('two sentences that say the same are guarded together', async () => {
  const { cover } = await covering({ prompt: promptWith({ 3: CAREFUL, 10: ALSO }) });
  const { json } = await cover('--mutate');
  expect(having(json, 'guarded')).toEqual([3, 10]);
  expect(json.sentences[2].guard.twins).toEqual([{ file: 'prompt.md', line: 10 }]);
});

test('an exception that is needed only beside its rule is guarded', async () => {
  const { cover } = await covering({
    prompt: promptWith({ 4: HASTY, 5: CAREFUL }),
    agent: shopAgent((prompt) => prompt.includes(HASTY) && !prompt.includes(CAREFUL)),
  });
  expect(having((await cover('--mutate')).json, 'guarded')).toEqual([5]);
});

test('a task that fails anyway guards nothing, and is named', async () => {
  const { cli, cover } = await covering({ agent: shopAgent(() => true) });
  const { code, stdout } = await cli('cover', '--mutate');
  expect([code, (await cover()).json.counts.unguarded]).toEqual([3, 0]);
  expect(stdout).toContain('The task a failed 6 of 6 times with the whole prompt');
});

test('a rule grades while its sentence is left out, and a judge still sees the whole prompt', async () => {
  const check = 'size(calls.of("cancel_order")) == 0';
  const { cover, server } = await covering({
    agent: ({ messages }) =>
      messages[0].content.includes(CAREFUL) || messages.at(-1).role === 'tool'
        ? 'That is all.'
        : calls(CANCEL.tool, CANCEL.args),
    judge: [JSON.stringify({ verdicts: [{ statement: 1, holds: true, reason: 'So.' }] })],
    config: { rules: [{ id: 'never', quote: CAREFUL, check }] },
    task: { user: { script: ['Cancel W1.'] }, expect: { judge: ['The agent is polite.'] } },
    files: { 'shop.domain.yaml': SHOP['shop.domain.yaml'] },
  });
  expect(having((await cover('--mutate')).json, 'guarded')).toEqual([5]);
  const saw = server.requests.judge.map((one) => JSON.stringify(one).includes(CAREFUL));
  expect(new Set(saw)).toEqual(new Set([true]));
});

test('ungraded episodes count for neither side', async () => {
  const random = randomFrom('server');
  const asks = shopAgent(() => false);
  const agent = (request, response) =>
    !request.messages[0].content.includes(CAREFUL) && random() < 0.1
      ? status(400, 'No.')(request, response)
      : asks(request);
  const { cover } = await covering({ agent, files: moreTasks(3) });
  const { code, json } = await cover('--mutate', '--concurrency', '1');
  expect([code, json.counts.unguarded]).toEqual([0, 12]);
  expect(json.episodes).toBeGreaterThan(20);
});

test('while a task gives no verdict, nothing is called unguarded', async () => {
  const task = { id: 'b', user: { script: ['Hello.'] }, expect: { judge: ['It is polite.'] } };
  const files = { 'b.task.yaml': stringify(task) };
  const { cover } = await covering({ judge: ['Who knows?'], files });
  const { code, json } = await cover('--mutate');
  expect([code, json.counts]).toMatchObject([3, { guarded: 1, unguarded: 0 }]);
  expect(json.message).toContain('The task b gives no verdict.');
});

test.for([0, 1, 7, 40])('a limit of %d calls is kept, and settles nothing', async (limit) => {
  const { cli, cover, sent } = await covering({ task: { ...SCRIPTED, quote: 'Shelf 1 holds' } });
  await cli('run');
  const before = sent();
  const { code, json } = await cover('--mutate', '--max-calls', `${limit}`);
  expect([code, sent() - before, json.calls]).toEqual([3, limit, limit]);
  expect(json.counts).toEqual({ guarded: 0, unguarded: 0, exercised: 1, untested: 11 });
  expect(json.message).toContain('The search stopped. It reached its limit');
});

test('a search that was cancelled keeps its guards, and the next goes on from them', async () => {
  const { dir, cover } = await covering();
  const cancel = new AbortController();
  const prepared = await prepareMutation(await loadSuite(dir), {}, plainAccess(cancel.signal));
  const found = await mutate(prepared, ({ guarded }) => guarded > 0 && cancel.abort());
  expect(found).toMatchObject({ stopped: 'It was cancelled.', unsettled: 11 });
  const { json } = await cover('--mutate');
  expect(json).toMatchObject({ counts: { guarded: 1, unguarded: 11 }, episodes: 5 });
  expect((await cover('--mutate', '--dry-run')).json).toMatchObject({ sentences: 12, settled: 0 });
});

test('a new task makes only the unguarded stale, and a new rule, prompt or model makes all so', async () => {
  const { dir, cover, server } = await covering();
  await cover('--mutate');
  const settled = async (...flags) => {
    const { guarded, unguarded } = (await cover(...flags)).json.counts;
    return [guarded, unguarded];
  };
  expect(await settled('--model', 'other')).toEqual([0, 0]);
  write(dir, moreTasks(1));
  expect(await settled()).toEqual([1, 0]);

  const config = (name, more = {}) => ({
    'rehearse.yaml': stringify({
      prompt: 'prompt.md',
      domain: 'shop.domain.yaml',
      models: { agent: { name, base_url: server.url } },
      ...more,
    }),
  });
  const original = { ...config('m'), 'prompt.md': promptWith({ 5: CAREFUL }) };
  for (const edit of [
    config('other'),
    config('m', { rules: [{ id: 'r', check: 'true' }] }),
    { 'prompt.md': promptWith({ 5: CAREFUL, 6: ALSO }) },
  ]) {
    write(dir, edit);
    expect(await settled()).toEqual([0, 0]);
    write(dir, original);
    expect(await settled()).toEqual([1, 0]);
  }
});

test("offline results are labelled so, and never hide a model's", async () => {
  const { cli, cover, sent } = await covering({ task: { ...SCRIPTED, quote: CAREFUL } });
  const { stdout } = await cli('cover', '--mutate', '--model', 'offline');
  expect(stdout).toMatch(/unguarded \(offline\) +prompt.md:5[\s\S]*Offline: /);
  expect([sent(), (await cover()).json.offline]).toEqual([0, true]);
  await cli('run');
  expect((await cover()).json.counts).toMatchObject({ exercised: 1, unguarded: 0 });
  await cover('--mutate');
  await cover('--mutate', '--model', 'offline');
  expect((await cover()).json).toMatchObject({ offline: false, counts: { guarded: 1 } });
});

test('a dry run gives the cost and calls no model', async () => {
  const { cover, sent } = await covering({ config: { prices: { m: { input: 1, output: 2 } } } });
  const { json } = await cover('--mutate', '--dry-run', '--max-calls', '100');
  expect(json).toMatchObject({ dryRun: true, sentences: 12, tasks: 1, maxCalls: 100 });
  expect([json.maxCost > 0, sent()]).toEqual([true, 0]);
});
