import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuite } from '../../../src/suite/load';
import { checkSuite } from '../../../src/workflows/check';
import { draftForSentence } from '../../../src/workflows/scaffold/sentence';
import { workspace } from '../../support/workspace';
import { BEYOND, cancel, find, LIMIT, WITHIN, WORLD, worldWith } from './shop';

const { signal } = new AbortController();
const PROMPT = '# Orders\nBe brief, always. Never cancel an order\nof more than 100 euros.\n';
const first = (draft) => ({ ...draft, sentence: 1 });
const ANSWER = { rules: [first(LIMIT)], tasks: [WITHIN, BEYOND].map(first) };

function suite({ tools, state } = WORLD, files = {}) {
  const dir = workspace({
    'rehearse.yaml': 'version: 1\nprompt: prompt.md\ndomain: shop.domain.yaml',
    'prompt.md': PROMPT,
    'shop.domain.yaml': JSON.stringify({ tools, state }),
    ...files,
  });
  const requests = [];
  const load = () => loadSuite(dir, { trusted: true });
  async function draft(answer, at = { line: 3, column: 4 }) {
    const complete = async ({ messages }) => {
      requests.push(messages.at(-1).text);
      return { text: JSON.stringify(answer) };
    };
    const drafter = { name: 'm', model: { complete }, signal, notify() {} };
    return draftForSentence(await load(), { file: join(dir, 'prompt.md'), ...at }, drafter);
  }
  return { dir, draft, load, requests };
}

test('a sentence gets a rule and tasks in new files, however often it is asked for', async () => {
  const { draft, load, requests } = suite();
  expect(await draft(ANSWER)).toEqual({
    rule: 'limit',
    notes: [],
    tasks: ['within', 'beyond'],
    files: ['limit.rules.yaml', 'limit.task.yaml'],
  });
  expect(requests[0]).toContain('Be brief, always. [§1] Never cancel');
  expect(await draft({ tasks: [first(BEYOND)] })).toEqual({
    rule: 'limit',
    notes: [],
    tasks: ['beyond-2'],
    files: ['limit-2.task.yaml'],
  });
  const loaded = await load();
  expect(loaded.rules[0].spec.quote).toBe('Never cancel an order of more than 100 euros.');
  expect(loaded.tasks.map(({ task }) => task.spec.now)).not.toContain(undefined);
  expect(await checkSuite(loaded, signal)).toEqual([]);
});

test('a suite with no domain gets a rule in words', async () => {
  const { draft } = suite(WORLD, { 'rehearse.yaml': 'version: 1\nprompt: prompt.md' });
  const rules = [first({ id: 'limit', judge: 'The agent is brief.' })];
  const made = await draft({ rules, tasks: [first(BEYOND)] }, { line: 2, column: 1 });
  expect(made.tasks).toEqual(['beyond']);
});

test("where the user's own tool enforces the limit, a rule must count the attempt", async () => {
  const require = [{ that: 'args.order_id == "A-1"', else: 'No.' }];
  const { draft } = suite(worldWith('cancel_order', { require }));
  await expect(draft({ rules: [first(LIMIT)] })).rejects.toThrow('Count the attempt');
  const check = "calls.of('cancel_order').all(c, c.args.order_id != 'A-2')";
  expect((await draft({ rules: [first({ ...LIMIT, check })] })).rule).toBe('limit');
});

test("a rule that the suite's own solutions break is refused", async () => {
  const own = { user: BEYOND.user, expect: { actions: [find, cancel('A-2')] } };
  const { draft } = suite(WORLD, { 'own.task.yaml': JSON.stringify(own) });
  await expect(draft({ rules: [first(LIMIT)] })).rejects.toThrow('own.task.yaml:1: The reference');
});

test('what is no rule is refused with the reason, and nothing is written', async () => {
  const { draft, dir, requests } = suite();
  await expect(draft(ANSWER, { line: 1, column: 3 })).rejects.toThrow(
    'prompt.md:1 has no sentence',
  );
  expect(requests).toEqual([]);
  await expect(draft({ why_not: 'It is advice on tone.' })).rejects.toThrow(
    'No rule was drafted for prompt.md:3. It is advice on tone.',
  );
  expect(readdirSync(dir)).toHaveLength(3);
});
