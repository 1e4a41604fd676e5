import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runFile } from '../../src/store/paths';
import { rehearse } from '../support/cli';
import { shop } from '../support/shop';
import { askerOf, sweepable, verdicts } from '../support/sweep';
import { ROOT, workspace } from '../support/workspace';

const GATED = { config: { metrics: { gate: { 'pass^1': 0.9 } } } };
const half = (line) => line.slice(0, line.length / 2);
const report = (dir, ...flags) => rehearse(['report', '--suite', dir, ...flags]);

/** Rewrites a run's file. `at` finds the nth line of a type. */
function rewrite(file, change) {
  const lines = readFileSync(file, 'utf8').split('\n');
  const at = (type, nth) =>
    lines.flatMap((line, index) => (line.startsWith(`{"type":"${type}"`) ? index : []))[nth];
  writeFileSync(file, change(lines, at).join('\n'));
}

const killedAfter = (episodes) => (lines, at) => {
  const end = at('checked', episodes - 1) + 1;
  return [...lines.slice(0, end), half(lines[end])];
};

describe('a run that was killed', () => {
  async function killed(dir = shop({}, GATED)) {
    const { json } = await rehearse(['run', dir, '--trials', '9', '--concurrency', '1', '--json']);
    rewrite(runFile(dir, json.run), killedAfter(2));
    return dir;
  }

  test('has the rest ungraded under their own ids, and passes no gate', async () => {
    const { code, json } = await report(await killed(), '--json');
    expect([code, json.summary]).toEqual([3, { passed: 2, failed: 0, ungraded: 7 }]);
    expect(json.episodes.at(-1)).toMatchObject({ id: 'a/none/text/none/8', verdict: 'ungraded' });
    expect(json.gate).toMatchObject([{ value: 1, holds: null }]);
  });

  test('says so in every format', async () => {
    const dir = await killed();
    for (const format of ['markdown', 'junit', 'csv', 'sarif', 'html']) {
      const { code, stdout } = await report(dir, '--format', format);
      expect([format, code, stdout.includes('lacks 7 of its 9 planned')]).toEqual([
        format,
        3,
        true,
      ]);
      if (format === 'junit') expect(stdout).toMatch(/<testsuites .*errors="7".*<skipped/s);
    }
  });

  test('is no sound side of a comparison', async () => {
    const dir = shop({});
    await rehearse(['run', dir]);
    const { code, json } = await rehearse(['compare', '--suite', await killed(dir), '--json']);
    expect([code, json.missing]).toEqual([3, { before: 0, after: 7 }]);
    expect(json.notes).toContain('The second run lacks 7 of its 9 planned episodes.');
  });

  test.each(['version-1.jsonl', 'version-1-scored.jsonl'])(
    'counts from the number in the header of %s',
    async (name) => {
      const text = readFileSync(join(ROOT, 'test/store/fixtures', name), 'utf8');
      const dir = workspace({ 'run.jsonl': text });
      rewrite(join(dir, 'run.jsonl'), (lines, at) => lines.slice(0, at('started', 0)));
      const { json } = await rehearse(['report', 'run.jsonl', '--json'], { cwd: dir });
      expect(verdicts({ json })).toBe('u'.repeat(JSON.parse(text.split('\n')[0]).episodes));
    },
  );
});

describe('a line that is cut short', () => {
  const cut = (type, shorten) => (lines, at) =>
    lines.with(at(type, 1), shorten(lines[at(type, 1)]));

  test.each([
    ['started', half],
    ['started', (line) => line.slice(0, 5)],
    ['ended', (line) => line.slice(0, 5)],
    ['checked', half],
  ])('loses only its episode, which resuming plays again: %s, case %#', async (type, shorten) => {
    const { dir, sweep, calls } = await sweepable();
    const { json } = await sweep('--no-cache');
    rewrite(runFile(dir, json.run), cut(type, shorten));
    const damaged = await report(dir, '--json');
    expect(verdicts(damaged)).toBe('pup');
    expect(damaged.json.caveats.join()).toMatch(/damaged at line \d+, which loses t1\/none/);
    const resumed = await sweep('--resume', '--no-cache');
    expect([verdicts(resumed), resumed.json.caveats]).toEqual(['ppp', []]);
    expect(calls.slice(3).map(askerOf)).toEqual(['t1']);
    expect(verdicts(await report(dir, '--json'))).toBe('ppp');
  });

  test('loses both episodes if it runs into the next', async () => {
    const { dir, sweep } = await sweepable();
    rewrite(runFile(dir, (await sweep()).json.run), (lines, at) =>
      lines.toSpliced(at('checked', 0), 2, half(lines[at('checked', 0)]) + lines[at('started', 1)]),
    );
    expect(verdicts(await report(dir, '--json'))).toBe('uup');
  });

  test('spares the episodes that were played beside it', async () => {
    const { dir } = await sweepable();
    const { json } = await rehearse(['run', dir, '--json']);
    rewrite(
      runFile(dir, json.run),
      cut('message', (line) => line.slice(0, -3)),
    );
    expect((await report(dir, '--json')).json.summary).toEqual({
      passed: 2,
      failed: 0,
      ungraded: 1,
    });
  });

  test('is not made whole by a merge', async () => {
    const { dir, sweep } = await sweepable();
    const { json } = await sweep('--shard', '1/1');
    rewrite(runFile(dir, json.run), cut('ended', half));
    const merged = await rehearse(['merge', '--suite', dir, '--json']);
    expect([merged.code, verdicts(merged)]).toEqual([3, 'pup']);
    expect(merged.stderr).toContain('which loses t1/');
  });

  test('does not bring back a verdict that it overruled', async () => {
    const { dir, sweep } = await sweepable();
    const { json } = await sweep();
    const why = ['--verdict', 'failed', '--reason', 'It was rude.'];
    await rehearse(['overrule', '--suite', dir, '--episode', 't0', ...why]);
    rewrite(runFile(dir, json.run), (lines, at) =>
      lines.with(at('overruling', 0), half(lines[at('overruling', 0)])),
    );
    expect(verdicts(await report(dir, '--json'))).toBe('upp');
  });
});

describe('a huge plan, in a small heap', () => {
  const env = { NODE_OPTIONS: '--max-old-space-size=200' };

  test.each([['run'], ['sweep'], ['sweep', '--dry-run']])(
    '%s refuses one past the limit',
    async (...command) => {
      const { dir } = await sweepable();
      const { code, stderr } = await rehearse([...command, dir, '--trials', '2000000'], { env });
      expect([code, stderr]).toEqual([2, expect.stringContaining('6000000 episodes')]);
    },
  );

  test('is estimated', async () => {
    const flags = ['--dry-run', '--trials', '1500000', '--json'];
    const { code, json } = await rehearse(['sweep', shop({}), ...flags], { env });
    expect([code, json.episodes]).toEqual([0, 1_500_000]);
  });

  test('is counted in full when the run is cancelled', { tags: 'slow' }, async () => {
    let running;
    const stop = () => void running.child.kill('SIGINT');
    const { dir } = await sweepable({ tasks: 1, agent: ['Done.', stop] });
    const flags = ['--trials', '1500000', '--concurrency', '1', '--json'];
    running = rehearse(['run', dir, ...flags], { env });
    const { code, json } = await running;
    expect([code, json.summary]).toEqual([3, { passed: 1, failed: 0, ungraded: 1_499_999 }]);
  });
});
