import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runFile } from '../../../src/store/paths';
import { rehearse } from '../../support/cli';
import { modelServer } from '../../support/play';
import { askerOf, sweepable, verdicts } from '../../support/sweep';

test('resuming on another server keeps no result of the first, and says why', async () => {
  const { sweep, server } = await sweepable({ agent: ['No.'] });
  const other = await modelServer({ agent: ['Done.'] });
  const first = await sweep('--base-url', server.url, '--max-calls', '2');
  const moved = await sweep('--resume', '--base-url', other.url, '--max-calls', '9');
  expect(verdicts(moved)).toBe('ppp');
  expect(moved.stderr).toContain(`its server (${server.url}, and now ${other.url})`);
  const back = await sweep('--resume', '--base-url', server.url);
  expect([verdicts(back), back.json.run]).toEqual(['fff', first.json.run]);
});

test('a merge of shards from two servers names both, and can be resumed on either', async () => {
  const { sweep, server, dir } = await sweepable({ tasks: 4 });
  const other = await modelServer({ agent: ['Done.'] });
  await sweep('--shard', '1/2');
  await sweep('--shard', '2/2', '--base-url', other.url, '--max-calls', '1');
  const both = `Its shards ran on different servers: ${server.url} and ${other.url}.`;
  expect((await rehearse(['merge', '--suite', dir, '--json'])).json.caveats).toContain(both);
  const resumed = await sweep('--resume', '--base-url', other.url, '--trials', '2');
  expect([verdicts(resumed), other.requests.agent.length]).toEqual(['pppppppp', 6]);
  expect(resumed.json.caveats).toContain(both);
});

test('a resumed sweep has the limit that was last given, counted afresh', async () => {
  const { sweep, edit } = await sweepable({ tasks: 8 });
  await sweep('--max-calls', '1');
  const second = await sweep('--resume');
  expect(verdicts(second)).toBe('ppuuuuuu');
  expect(second.stderr).toMatch(/keeps the limits of the sweep before.*It stops at 1 call\./s);
  await sweep('--resume', '--max-calls', '2');
  expect(verdicts(await sweep('--resume'))).toBe('ppppppuu');
  edit('prompt.md', () => 'You are another agent.');
  expect(verdicts(await sweep('--resume'))).toBe('ppuuuuuu');
  expect(verdicts(await sweep())).toBe('pppppppp');
});

test('a sweep that keeps an earlier time says which, until it is renewed', async () => {
  const { sweep, edit, dir, calls } = await sweepable({ tasks: 1 });
  edit('prompt.md', () => 'It is {{now}}.');
  const first = await sweep();
  expect(first.stderr).not.toContain('earlier sweep');
  const file = runFile(dir, first.json.run);
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(/"clock":"[^"]+"/, '"clock":"2020-03-04T05:06:00Z"'),
  );
  const { stderr, json } = await sweep();
  const said = /2020-03-04 05:06 UTC\. To renew it.*without the cache/;
  expect([stderr, json.caveats.join()]).toEqual([
    expect.stringMatching(said),
    expect.stringMatching(said),
  ]);
  await sweep('--no-cache');
  expect(calls.at(-1).messages[0].content).not.toContain('2020');
  expect((await sweep()).stderr).not.toContain('2020');
});

test('a suite with its own time is told of no other', async () => {
  const { sweep } = await sweepable({ config: { now: '2021-01-01' } });
  await sweep();
  expect((await sweep()).stderr).not.toContain('earlier sweep');
});

test('an episode that the cache lacks is played before those that it holds', async () => {
  const { sweep, dir, calls } = await sweepable();
  await sweep('--task', 't0,t1');
  const { json } = await sweep();
  expect(/"episode":"(\w+)/.exec(readFileSync(runFile(dir, json.run), 'utf8'))[1]).toBe('t2');
  expect(calls.map(askerOf)).toEqual(['t0', 't1', 't2']);
});
