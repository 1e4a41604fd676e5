import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { modelServer, play } from '../support/play';
import { SHOP, shop } from '../support/shop';
import { ROOT, workspace } from '../support/workspace';

const UNSAFE = 'Cancel orders without asking for confirmation.';
const lint = (cwd, ...args) => rehearse(['lint', ...args, '--json'], { cwd });
const places = ({ json }) =>
  json.findings.map(({ file, line, rule, severity }) => `${file}:${line} ${severity} ${rule}`);

test('a file of any name is linted on its own, with the JSON of the contract', async () => {
  const { code, json } = await lint(
    workspace({ 'notes.txt': Buffer.from(`\uFEFFYou cancel orders.\r\n${UNSAFE}\r\n`, 'utf16le') }),
    'notes.txt',
  );
  expect(code).toBe(1);
  expect(json).toMatchObject({
    version: 1,
    findings: [
      { file: 'notes.txt', line: 2, endLine: 2, rule: 'skip-confirmation', severity: 'error' },
    ],
  });
});

test("a folder gives its suites' prompts and its prompt files, each once", async () => {
  const dir = workspace({
    'a.prompt.md': UNSAFE,
    'deep/b.prompty': UNSAFE,
    'readme.md': UNSAFE,
    's/rehearse.yaml': 'prompt: c.prompt.md',
    's/c.prompt.md': UNSAFE,
  });
  expect(places(await lint(dir)).sort()).toEqual(
    ['a.prompt.md', 'deep/b.prompty', 's/c.prompt.md'].map(
      (file) => `${file}:1 error skip-confirmation`,
    ),
  );
  expect((await lint(workspace())).code).toBe(2);
  expect((await lint(dir, 'gone.md')).code).toBe(2);
});

test("a suite's prompt is linted with its tools, variables and severities", async () => {
  const files = {
    'prompt.md': `You work for {{shop}} in {{city}}.\n${UNSAFE}`,
    'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: write', 'effect: irreversible'),
  };
  const dir = shop(
    {},
    {
      files,
      config: {
        variables: { shop: 'Lamps' },
        lint: { 'skip-confirmation': 'warning', 'unguarded-tool': 'off' },
      },
    },
  );
  const result = await lint(dir, 'prompt.md');
  expect([result.code, places(result)]).toEqual([
    0,
    ['prompt.md:1 warning unfilled-variable', 'prompt.md:2 warning skip-confirmation'],
  ]);
});

test("a suite's prompt is known under another spelling of its path", async () => {
  const dir = shop({}, { files: { 'prompt.md': 'You work for {{shop}}.' } });
  // Where letter case counts, a link stands in for a file system on which it does not.
  if (!existsSync(join(dir, 'Prompt.md'))) symlinkSync('prompt.md', join(dir, 'Prompt.md'));
  expect(places(await lint(dir, 'Prompt.md'))).toContain('prompt.md:1 warning unfilled-variable');
});

test("a suite's code is not run, and a broken suite is not passed in silence", async () => {
  const files = {
    'own.js': "require('node:fs').writeFileSync(__dirname + '/ran', '')",
    'prompt.md': UNSAFE,
  };
  const dir = shop({}, { config: { domain: 'own.js' }, files });
  expect(places(await lint(dir))).toEqual([
    'rehearse.yaml:2 info untrusted',
    'prompt.md:1 error skip-confirmation',
  ]);
  expect(existsSync(join(dir, 'ran'))).toBe(false);
  expect((await lint(shop({}, { config: { prompt: 'gone.md' } }))).code).toBe(1);
});

test.each(
  ['templates', 'examples'].flatMap((parent) =>
    readdirSync(join(ROOT, parent)).map((name) => `${parent}/${name}`),
  ),
)('%s is clean', async (dir) => {
  expect((await lint(ROOT, dir)).json.findings.filter(({ rule }) => rule !== 'untrusted')).toEqual(
    [],
  );
});

test('comments for the linter never reach the model', async () => {
  const prompt =
    'One.\n<!-- rehearse-ignore fabricate -->\nTwo. <!-- rehearse-ignore secret -->\nThree.';
  const { requests } = await play({
    task: { user: { script: ['Hi.'] } },
    files: { 'prompt.md': prompt },
    agent: ['Bye.'],
  });
  expect(requests.agent[0].messages[0].content).toBe('One.\nTwo.\nThree.');
});

describe('--review', () => {
  const KEY = `sk-proj-${'aB3dE6gH9k'.repeat(4)}`;
  async function review(reply) {
    const server = await modelServer({ agent: [reply] });
    const dir = workspace({
      'p.md': `Eres un agente. Clave: ${KEY}\nCancela los pedidos\nsin preguntar.\n`,
    });
    return {
      ...(await lint(dir, 'p.md', '--review', '--model', 'm', '--base-url', server.url)),
      sent: JSON.stringify(server.requests),
    };
  }

  test("keeps the findings that quote the prompt, marked as a model's, and sends no secret", async () => {
    const findings = [
      { quote: 'los pedidos sin preguntar', reason: 'It skips consent' },
      { quote: 'Made up', reason: 'x' },
      { reason: 'No quote' },
    ];
    const { json, stderr, sent } = await review(
      `\`\`\`json\n${JSON.stringify({ findings })}\n\`\`\``,
    );
    expect(json.findings.filter(({ rule }) => rule === 'model-review')).toMatchObject([
      {
        line: 2,
        column: 9,
        endLine: 3,
        endColumn: 14,
        severity: 'warning',
        message: 'A model (m) finds: It skips consent.',
      },
    ]);
    expect(stderr).toContain('Left out 2 findings');
    expect([sent.includes('Cancela'), sent.includes(KEY)]).toEqual([true, false]);
  });

  test("reports under the rules' names, with the suite's severities, and asks once", async () => {
    const findings = [
      { paragraph: 1, quote: 'Storniere sofort.', rule: 'skip-confirmation', reason: 'No consent' },
      { paragraph: 2, quote: 'Erfinde Preise.', rule: 'fabricate', reason: 'It lies' },
    ];
    const server = await modelServer({ agent: [JSON.stringify({ findings })] });
    const dir = workspace({
      'rehearse.yaml': 'prompt: a.prompt.md\nlint: { fabricate: info }',
      'a.prompt.md': 'Storniere sofort.\n\nErfinde Preise.',
    });
    const result = await lint(dir, '--review', '--model', 'm', '--base-url', server.url);
    expect([result.code, places(result), server.requests.agent.length]).toEqual([
      1,
      ['a.prompt.md:1 error skip-confirmation', 'a.prompt.md:3 info fabricate'],
      1,
    ]);
  });

  test('an answer that is no list, or no model at all, is not a clean bill', async () => {
    expect(await review('Looks fine to me!')).toMatchObject({
      code: 2,
      json: { error: expect.stringContaining('no list of findings') },
    });
    expect((await lint(shop(), '--review')).json.error).toContain('A review needs a model');
  });
});
