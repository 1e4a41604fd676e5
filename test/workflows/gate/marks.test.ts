import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { rehearse } from '../../support/cli';
import { status } from '../../support/model-server';
import { workspace, write } from '../../support/workspace';
import { gated, rash, refuses, tasksFile } from './support';

test('a known failure that cannot be graded exits 3', async () => {
  const { cli, acts, play } = await gated(2, {
    files: tasksFile(2, { t1: { known_failure: 'Bug 12' } }),
  });
  const first = await play(1);
  acts.t1 = status(400);
  expect([(await cli('run')).code, (await cli('compare', first)).code]).toEqual([3, 3]);
});

test('a skipped task is not played, a known failure fails nothing, and a reviewer sees both', async () => {
  const { cli, dir, acts, play, askers, server } = await gated(4, {
    config: { metrics: { gate: { success: 1 } } },
  });
  const first = await play(5);
  write(
    dir,
    tasksFile(4, {
      t0: { skip: 'No refunds yet' },
      t1: { known_failure: 'Bug 12' },
      t2: { known_failure: 'Old' },
    }),
  );
  acts.t1 = rash;
  const asked = server.requests.agent.length;
  const run = await cli('run', '--trials', '5');
  expect([run.code, askers(asked).has('t0')]).toEqual([0, false]);
  expect(run.stdout).toContain(
    '5 known failures; 1 task skipped\nt2 now passes, so remove its known_failure: Old.\nt0 is skipped: No refunds yet.\nt1 is a known failure: Bug 12.',
  );
  const xml = (await cli('report', '--format', 'junit')).stdout;
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(
    xml,
  );
  expect(testsuites).toMatchObject({ failures: '0', skipped: '6' });
  expect((await cli('report', '--format', 'sarif')).stdout).not.toMatch(
    /"error",\s+"message": \{\s+"text": "In t1/,
  );
  const { code, stdout } = await cli('compare', first, '--format', 'markdown');
  expect(code).toBe(0);
  expect(stdout).toContain('t0 passed before, and is now skipped: No refunds yet.');
  expect(stdout).toContain('t1 passed before, and is now a known failure: Bug 12.');
  const named = await cli('run', '--task', 't0', '--json');
  expect([named.json.summary.passed, named.json.marks, named.json.skipped]).toEqual([1, [], []]);
});

test('a mark spoils no cache, and reaches a resumed sweep', async () => {
  const { cli, dir, acts } = await gated(2, {
    config: {
      sweep: { personas: ['none'], modalities: ['text'], injections: ['none'], trials: 1 },
    },
  });
  acts.t1 = refuses;
  expect((await cli('sweep')).code).toBe(1);
  write(dir, tasksFile(2, { t1: { known_failure: 'Bug 12' } }));
  for (const flags of [['--resume'], []])
    expect(await cli('sweep', '--json', ...flags)).toMatchObject({
      code: 0,
      json: { spent: { calls: 0 } },
    });
});

test.each(['true', 'false', '""'])(
  'skip: %s is an error, since it gives no reason',
  async (value) => {
    const cwd = workspace({
      'rehearse.yaml': 'prompt: prompt.md',
      'prompt.md': 'Help.',
      'a.task.yaml': `skip: ${value}\nuser: {script: [Hi.]}\nexpect: {says: [done]}\n`,
    });
    const { json } = await rehearse(['check', '--json'], { cwd });
    expect(json.findings).toContainEqual(expect.objectContaining({ line: 1, severity: 'error' }));
  },
);
