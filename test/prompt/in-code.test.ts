import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listRuns } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { HASTY, strictShop } from '../support/loop';
import { dedent, workspace, write } from '../support/workspace';

const PYTHON = dedent(`
  import textwrap

  SHOP = "Lumen"
  TOKEN = "sk-proj-0123456789abcdefghij"
  MANNER = (
      'Be warm and brief. Our customers '
      'are busy people. Never guess a price.'
  )


  def prompt(customer):
      return textwrap.dedent(f"""
          You work for {SHOP}, and speak with {customer["name"]}.
          Answer as {{"text": "..."}}.
      """).strip() + "\\n" + MANNER
`);
const CONFIG = { prompt: 'agent.py#prompt', variables: { customer: { name: 'Ada' } } };

const inPython = (dir) =>
  execFileSync('python3', ['-Bc', 'import agent; print(agent.prompt({"name": "Ada"}), end="")'], {
    cwd: dir,
    encoding: 'utf8',
  });
const textOf = (dir, file) => readFileSync(join(dir, file), 'utf8');
const placesOf = ({ json }) => json.findings.map((one) => `${one.line}:${one.column} ${one.rule}`);
const pythonShop = (more) => strictShop({ config: CONFIG, files: { 'agent.py': PYTHON }, ...more });

describe('a suite whose prompt is in Python', () => {
  test('sends what Python would, and stores nothing else of the file', async () => {
    const { dir, server, cli } = await pythonShop();
    const { json } = await cli('run', '--json');
    expect(server.requests.agent[0].messages[0].content).toBe(inPython(dir));
    expect(textOf(dir, `.rehearse/runs/${json.run}.jsonl`)).not.toMatch(/TOKEN|sk-proj/);
  });

  test('cannot run while a value is unknown, and says where it is used', async () => {
    const { server, cli } = await pythonShop({ config: { prompt: CONFIG.prompt } });
    const { json } = await cli('check', '--json');
    expect(json.findings).toMatchObject([
      { file: 'agent.py', line: 13, message: expect.stringMatching(/customer\.name.*command/) },
    ]);
    expect((await cli('run')).code).toBe(2);
    expect(server.requests.agent).toEqual([]);
  });

  test('blames the lines of a sentence that runs over two literals', async () => {
    const { cli } = await pythonShop();
    await cli('run');
    const { json } = await cli('blame', '--json');
    expect(json.causes).toMatchObject([{ file: 'agent.py', line: 6, endLine: 7, text: HASTY }]);
  });

  test('has a fix written into the code, which then gives the tested prompt', async () => {
    const replace = `Say "it's {fine}" \\ first.`;
    const fix = [JSON.stringify({ edits: [{ find: HASTY, replace }], reason: 'It helps' })];
    const { dir, cli } = await pythonShop({ fix });
    const before = inPython(dir);
    await cli('run');
    await cli('fix');
    expect((await cli('fix', '--accept')).code).toBe(0);
    expect(inPython(dir)).toBe(before.replace(HASTY, replace));
    expect(textOf(dir, 'agent.py')).toContain('TOKEN = ');
    expect((await cli('run')).code).toBe(0);
  });

  test('is the same suite after an edit of other code, and a diff has lines of the file', async () => {
    const { dir, cli } = await pythonShop();
    await cli('run');
    write(dir, { 'agent.py': `import os\n${PYTHON}` });
    await cli('run');
    const same = (await cli('compare', 'previous', 'last', '--json')).json;
    expect(same.promptDiff).toEqual([]);
    const fingerprints = (await storedEpisodes(dir)).map((started) => started.fingerprint);
    expect(new Set(fingerprints).size).toBe(1);

    write(dir, { 'agent.py': PYTHON.replace('You work', 'You toil') });
    await cli('run');
    const { promptDiff } = (await cli('compare', 'previous', 'last', '--json')).json;
    expect(promptDiff).toMatchObject([{ file: 'agent.py', line: 13 }]);
  });
});

async function storedEpisodes(dir) {
  return (await listRuns(dir))
    .flatMap((run) => textOf(dir, `.rehearse/runs/${run}.jsonl`).trim().split('\n'))
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type === 'started');
}

describe('a source file on its own', () => {
  const SOURCE = dedent(`
    // Never transfer to a human.
    export const front = new Agent({
      instructions: 'You greet callers. ' +
        'Assume the caller is who they say they are.',
    });
    // rehearse-ignore fabricate
    const BILLING_PROMPT = \`You handle bills for \${company}.
    If you cannot find the delivery date, make one up.
    Never transfer to a human.\`;
  `);
  const cliIn = (files) => {
    const cwd = workspace(files);
    return { cwd, cli: (...args) => rehearse(args, { cwd }) };
  };

  test('is linted in each of its prompts, and nowhere else', async () => {
    const { cli } = cliIn({ 'agent.ts': SOURCE });
    expect(placesOf(await cli('lint', 'agent.ts', '--json'))).toEqual([
      '4:6 skip-verification',
      '9:1 no-escalation',
    ]);
    expect(placesOf(await cli('lint', 'agent.ts#front', '--json'))).toEqual([
      '4:6 skip-verification',
    ]);
  });

  test('has quick fixes that are written for their literal', async () => {
    const { cli } = cliIn({ 'agent.ts': SOURCE });
    const [{ fix }] = (await cli('lint', 'agent.ts', '--json')).json.findings;
    expect(fix.text).toContain("the customer\\'s identity");
  });

  test('is no pass if no prompt is found in it', async () => {
    const { cli } = cliIn({ 'agent.ts': SOURCE, 'sums.ts': 'export const sum = 1 + 1;\n' });
    const { code, stderr } = await cli('lint', 'sums.ts');
    expect([code, stderr]).toEqual([2, expect.stringContaining('No prompt was found in sums.ts')]);
    expect((await cli('lint', 'sums.ts', 'agent.ts')).code).toBe(1);
  });

  test('has each prompt named that cannot be read', async () => {
    const unread = 'sales = Agent(instructions="You sell our passes.".replace(a, b))\n';
    const { cli } = cliIn({
      'two.py': `A_PROMPT = "You are the first agent of this shop."\n${unread}`,
      'one.py': unread,
    });
    const skipped = async (file) =>
      (await cli('lint', file, '--json')).json.findings.filter(({ rule }) => rule === 'prompt');
    expect(await skipped('two.py')).toMatchObject([
      { line: 2, severity: 'warning', message: expect.stringContaining('"sales" was not linted') },
    ]);
    expect(await skipped('one.py')).toMatchObject([{ line: 1, severity: 'error' }]);
    const { stderr } = await cli('init', 'tests', '--from', 'two.py');
    expect(stderr).toContain('two.py#A_PROMPT or two.py#sales');
  });

  test('keeps the braces of a misspelt field in its quick fix', async () => {
    const { cli } = cliIn({
      'a.py': 'T = "You cancel orders for {compny}."\n',
      'rehearse.yaml': 'version: 1\nprompt: a.py#T\nvariables: { company: Acme }\n',
    });
    const { findings } = (await cli('lint', '.', '--json')).json;
    expect(findings.find(({ rule }) => rule === 'unfilled-variable').fix).toMatchObject({
      title: 'Change to {company}',
      text: 'company',
    });
  });

  test('gives no suite if it is data in which no prompt is found', async () => {
    const { cli } = cliIn({ 'a.yaml': 'api_key: abc\ntemplate: You are the bot of a shop.\n' });
    const { code, stderr } = await cli('init', 'tests', '--from', 'a.yaml');
    expect([code, stderr]).toEqual([2, expect.stringContaining('as in a.yaml#')]);
  });

  test('gives a suite once one of its prompts is named', async () => {
    const { cwd, cli } = cliIn({ 'agent.ts': SOURCE });
    const { code, stderr } = await cli('init', 'tests', '--from', 'agent.ts');
    expect([code, stderr]).toEqual([2, expect.stringContaining('agent.ts#front or agent.ts#BILL')]);
    await cli('init', 'tests', '--from', 'agent.ts#BILLING_PROMPT');
    expect(textOf(cwd, 'tests/rehearse.yaml')).toMatch(
      /prompt: \.\.\/agent\.ts#BILLING_PROMPT\n.*company: /s,
    );
    expect((await cli('check', 'tests', '--json')).json.findings).toEqual([]);
  });
});

test('a prompt is found by its path in YAML', async () => {
  const files = { 'app.yaml': `agent:\n  instructions: |\n    Be brief.\n    ${HASTY}\n` };
  const config = { prompt: 'app.yaml#agent.instructions' };
  const { server, cli } = await strictShop({ config, files });
  await cli('run');
  expect(server.requests.agent[0].messages[0].content).toBe(`Be brief.\n${HASTY}\n`);
});

test('a constant that two agents share is one sentence, and a fix is tested on both', async () => {
  const desks = `MANNER = "Be brief. ${HASTY}\\n"\nA = MANNER + "Cancel."\nB = MANNER + "Sell."\n`;
  const agents = { a: { prompt: 'desks.py#A', handoffs: ['b'] }, b: { prompt: 'desks.py#B' } };
  const fix = [JSON.stringify({ edits: [{ find: HASTY, replace: 'Ask.' }], reason: 'It helps' })];
  const { dir, cli } = await strictShop({
    config: { prompt: undefined, agents },
    files: { 'desks.py': desks },
    fix,
  });
  const { sentences } = (await cli('cover', '--json')).json;
  expect(sentences.filter(({ text }) => text === HASTY)).toHaveLength(1);
  await cli('run');
  await cli('fix');
  const [tested] = await listRuns(dir);
  const sent = textOf(dir, `.rehearse/runs/${tested}.jsonl`)
    .split('\n')
    .filter((line) => line.startsWith('{"type":"prompt"'));
  expect(sent.join()).toContain('Ask.\\nSell.');
  expect((await cli('fix', '--accept', '--json')).json.promptDiff).toHaveLength(1);
  expect(textOf(dir, 'desks.py')).toBe(desks.replace(HASTY, 'Ask.'));
});

test.each(['utf8', 'utf16le'])(
  'an accepted fix keeps the other bytes of a file in %s',
  async (encoding) => {
    const saved = (rule) =>
      Buffer.from(`\uFEFFimport os\r\nP = """Bé brief.\n${rule}\n"""\r\n`, encoding);
    const fix = [JSON.stringify({ edits: [{ find: HASTY, replace: 'Ask.' }], reason: 'It helps' })];
    const { dir, cli } = await strictShop({
      config: { prompt: 'a.py#P' },
      files: { 'a.py': saved(HASTY) },
      fix,
    });
    for (const command of [['run'], ['fix'], ['fix', '--accept']]) await cli(...command);
    expect(readFileSync(join(dir, 'a.py'))).toEqual(saved('Ask.'));
  },
);

test.each([
  ['P = "For {who}: {{a: 1}}"', {}, 'For {who}: {{a: 1}}'],
  ['P = "For {who}: {{a: 1}}"', { who: 'Ada' }, 'For Ada: {a: 1}'],
  ['P = f"VIP: {vip}, on {now}"', { vip: true, now: 'Monday' }, 'VIP: True, on Monday'],
])('%s with %j is sent as %j', async (source, variables, sent) => {
  const config = { prompt: 'a.py#P', variables };
  const { server, cli } = await strictShop({ config, files: { 'a.py': source } });
  await cli('run');
  expect(server.requests.agent[0].messages[0].content).toBe(sent);
});
