import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { shop } from '../support/shop';
import { ROOT, workspace } from '../support/workspace';

async function expectSound(dir) {
  expect((await rehearse(['check', dir, '--json'])).json).toEqual({ version: 1, findings: [] });
  const { code, json } = await rehearse(['run', dir, '--json']);
  expect(json.episodes.filter(({ verdict }) => verdict !== 'passed')).toEqual([]);
  expect(code).toBe(0);
}

test.each(readdirSync(join(ROOT, 'templates')))(
  'init --template %s writes a suite that checks and runs',
  async (template) => {
    const dir = join(workspace(), 'new suite');
    expect((await rehearse(['init', dir, '--template', template])).code).toBe(0);
    await expectSound(dir);
  },
);

/** An app needs its framework installed, so test/frameworks plays those. */
const isApp = (name) =>
  readdirSync(join(ROOT, 'examples', name)).some((file) => file.startsWith('adapter.'));
const EXAMPLES = readdirSync(join(ROOT, 'examples')).filter((name) => !isApp(name));

test.each(EXAMPLES)('examples/%s checks and runs', (name) =>
  expectSound(workspace({}, `examples/${name}`)),
);

test('init never overwrites, and then writes nothing at all', async () => {
  const dir = workspace({ 'prompt.md': 'Mine.' });
  const { code, stderr } = await rehearse(['init'], { cwd: dir });
  expect([code, readdirSync(dir), readFileSync(join(dir, 'prompt.md'), 'utf8')]).toEqual([
    2,
    ['prompt.md'],
    'Mine.',
  ]);
  expect(stderr).toContain('already has prompt.md');
});

test('check exits 1 on an error, 0 on a warning, and 2 with no suite', async () => {
  const { code, json } = await rehearse(['check', shop({ persona: 'nobody' }), '--json']);
  expect(code).toBe(1);
  expect(json.findings).toEqual([
    {
      file: 'a.task.yaml',
      line: 11,
      column: 10,
      endLine: 11,
      endColumn: 16,
      rule: 'unknown-persona',
      severity: 'error',
      message: 'Unknown persona "nobody". Choose from none, easy, hard, pushy or deceptive.',
    },
  ]);
  expect(await rehearse(['check', shop({ expect: { actions: [] } })])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 task: 0 errors, 1 warning'),
  });
  expect((await rehearse(['check', workspace()])).code).toBe(2);
});
