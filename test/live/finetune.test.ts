import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../support/cli';
import { playSuite } from '../support/play';
import { ROOT, workspace } from '../support/workspace';
import { FINE, sessionFiles, TROUBLE, times } from '../workflows/almanac/support';
import { ensurePythonEnvironment } from './server/python';

const SCRIPT = join(ROOT, 'finetune/tune.py');
const PAIR = [
  ['g', 'go right', FINE],
  ['f', 'where?', TROUBLE],
];

let python;
beforeAll(async () => {
  const packages = readFileSync(join(ROOT, 'finetune/requirements.txt'), 'utf8').match(/\S+/g);
  python = join(await ensurePythonEnvironment('finetune', packages), 'python');
});

async function serve(cwd, ...args) {
  const child = spawn(python, [SCRIPT, ...args, '--port', '0'], { cwd });
  onTestFinished(() => void child.kill());
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'close')]);
  const [, name, url] = /--model (\S+) --base-url (\S+)/.exec(line) ?? expect.fail(log);
  return { name, url, log: () => log };
}

test('a model learns an export, and is served to eval and to a suite as it was trained', async () => {
  // The last prompts are too long for --max-prompt, and their labels must still be learnt.
  const cwd = workspace(sessionFiles('data/s', times(4, PAIR)));
  await rehearse(['almanac', 'export', 'data', '--out', 'tune.jsonl'], { cwd });
  const settings = ['--epochs', '6', '--max-prompt', '640'];
  const tuned = await serve(cwd, 'tune.jsonl', '--out', 'tuned', ...settings);
  expect(tuned.log()).toMatch(/Examples: 8\. Prompts shortened to 640 tokens: [1-7]\./);

  const evaluate = async ({ name, url }) => {
    const flags = ['--model', name, '--base-url', url, '--given', 'none', '--concurrency', '1'];
    return rehearse(['almanac', 'eval', 'data', ...flags, '--json'], { cwd });
  };
  const { json } = await evaluate(tuned);
  expect(json.model).toMatchObject({ name: 'tuned', calls: 8, failed: 0, unreadable: 0 });
  expect(json.predictors.model.team_goal.accuracy).toBeGreaterThan(0.5);
  expect((await evaluate({ ...tuned, name: 'base' })).stderr).toContain('served here is "tuned"');

  // The folder remembers its limit, and a reply that runs out in its content keeps its labels.
  const again = await serve(cwd, '--model', 'tuned', '--max-reply', '42');
  const { predictors } = (await evaluate(again)).json;
  expect(predictors.model.team_goal).toEqual(json.predictors.model.team_goal);
  expect(again.log()).toContain('Shortened a prompt');
  expect(again.log()).toContain("without the next action's content");

  const mind = `{ name: tuned, base_url: "${tuned.url}" }`;
  const suite = workspace(
    {
      'rehearse.yaml': `prompt: prompt.md\ndomain: shop.domain.yaml\nmodels: { mind: ${mind} }`,
      'hello.task.yaml': 'user: { script: [Hello.] }\nexpect: { says: [help] }',
    },
    'templates/blank',
  );
  const [{ events }] = await playSuite(suite, { selection: { tasks: ['hello'] } });
  expect(events.filter(({ type, usage }) => type === 'belief' && usage?.output)).not.toEqual([]);
});

const EXAMPLE = JSON.stringify({
  messages: ['system', 'user', 'assistant'].map((role) => ({ role, content: 'Hello there.' })),
});

test.each([
  ['', ['--out', 'new'], 'tune.jsonl has no examples.'],
  [`${EXAMPLE}\n{"messages": [`, ['--out', 'new'], 'tune.jsonl:2: Expected JSON'],
  [EXAMPLE, [], '--out go together'],
  [EXAMPLE, ['--out', '.'], '. is not empty.'],
  [EXAMPLE, ['--out', 'new', '--max-prompt', '5'], 'tune.jsonl:1: The prompt cannot be shortened'],
])('bad input is refused before any training %#', (text, flags, message) => {
  const options = { cwd: workspace({ 'tune.jsonl': text }), encoding: 'utf8' } as const;
  const args = [SCRIPT, 'tune.jsonl', ...flags, '--port', '0'];
  const { status, stderr } = spawnSync(python, args, options);
  expect(status).not.toBe(0);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('Traceback');
});
