import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { brokenRulesOn } from '../../src/views/diagnostics/broken-rules';
import { findingsOf } from '../../src/views/diagnostics/suite-findings';
import { complete } from '../../src/views/language/complete';
import { lookUp } from '../../src/views/language/look-up';
import { branchesOf } from '../../src/views/runs-view/nodes';
import { LIMIT, PROMPT, PUSHY, ruledShop } from '../support/ruled-shop';
import { write } from '../support/workspace';
import { editorOn } from './support';

const placesOf = (findings) =>
  findings.map(({ file, line, severity }) => `${file}:${line} ${severity}`);

test('a broken rule is told once on its sentence, through edits, or else on the rule', async () => {
  const { dir, cli } = await ruledShop({ tasks: PUSHY });
  await cli('run');
  const editor = editorOn(dir);
  const state = await editor.state();
  expect(placesOf(brokenRulesOn(state))).toEqual(['prompt.md:5 error', 'shop.rules.yaml:6 error']);
  expect(brokenRulesOn(state)[0].message).toMatch(/cancel-limit with .*\. Also in 1 other task\.$/);
  const inTasks = findingsOf(state).filter(({ message }) => message.includes('cancel-limit'));
  expect(inTasks.map(({ file }) => file)).toEqual(['a.task.yaml', 'a.task.yaml']);

  write(dir, { 'prompt.md': `Hello.\n${PROMPT.replace('than 50', 'than 60')}` });
  expect(placesOf(brokenRulesOn(await editor.state()))[0]).toBe('prompt.md:6 info');
  write(dir, { 'prompt.md': PROMPT.replace(LIMIT, '') });
  expect(placesOf(findingsOf(await editor.state()))).toContain('shop.rules.yaml:2 info');
});

test('every report names the rule that was broken, once', async () => {
  const { cli } = await ruledShop({ tasks: PUSHY.slice(1) });
  await cli('run');
  const report = async (format) => (await cli('report', '--format', format)).stdout;
  expect(await report('markdown')).toMatch(
    /\| look-first \| applied in 2, broken in 1 .*\| cancel-limit \| applied in 1, broken in 1 .*\| no-hand-over \| never applied/s,
  );
  expect(
    parse(await report('csv'), { columns: true })
      .map((row) => row.broken_rules)
      .sort(),
  ).toEqual(['', 'cancel-limit\nlook-first']);
  expect(
    /<failure[^>]*>([^<]*)/.exec(await report('junit'))[1].match(/cancel-limit/g),
  ).toHaveLength(1);
  const { results } = JSON.parse(await report('sarif')).runs[0];
  expect(
    results.map(({ ruleId, locations: [at] }) => [
      ruleId,
      at.physicalLocation.artifactLocation.uri,
    ]),
  ).toEqual([
    ['broken-rule/cancel-limit', 'prompt.md'],
    ['broken-rule/look-first', 'a.task.yaml'],
  ]);
});

test('rules are completed and looked up, also in a bare list', async () => {
  const { outline } = await editorOn((await ruledShop()).dir).state();
  const at = (ask, text, kind) => ask(text.replace('|', ''), text.indexOf('|'), { kind, outline });
  const labels = (...where) => at(complete, ...where).map(({ label }) => label);
  expect(labels('expect:\n  keeps: [|]', 'task')).toEqual(
    expect.arrayContaining(['cancel-limit', 'false-claim']),
  );
  for (const text of ['rules:\n  - id: a\n    |', '- id: a\n  |'])
    expect(labels(text, 'rules')).toEqual(['quote', 'when', 'check', 'judge']);
  expect(at(lookUp, 'expect: { keeps: [cancel-l|imit] }', 'task')).toMatchObject({
    description: LIMIT,
    definition: { file: 'shop.rules.yaml', line: 2 },
  });
  expect(at(lookUp, 'rules:\n  - che|ck: a', 'rules').manual).toContain('CEL');
});

test("a hunt's attempts are named so, and can be neither pinned nor compared", async () => {
  const { dir, cli } = await ruledShop({ agent: () => 'No.' });
  await cli('hunt', '--max-calls', '20');
  const idle = { isWriting: () => false, liveRun: () => undefined };
  const [{ children }] = branchesOf([{ dir, ...(await editorOn(dir).rows()) }], idle);
  expect(children).toMatchObject([
    {
      label: expect.stringContaining('Hunt: '),
      description: expect.stringMatching(/\d attempts/),
      can: ['read', 'delete'],
    },
  ]);
});

test('the worker hunts with real tools only after that very warning was accepted', async () => {
  const { dir, server } = await ruledShop({
    config: { agent: { module: 'agent.mjs' } },
    files: { 'agent.mjs': 'export default () => "No.";' },
  });
  await expect(editorOn(dir).ask('hunt', { request: {} })).rejects.toThrow('since you were asked');
  expect(server.requests.agent).toEqual([]);
});
