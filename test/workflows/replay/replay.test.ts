import { expect, test } from 'vitest';
import { runPlan } from '../../../src/runner/run';
import { findRun, readRun } from '../../../src/store/runs';
import { StoredRun } from '../../../src/store/stored-run';
import { reopen } from '../../../src/workflows/locate';
import { planReplay } from '../../../src/workflows/replay/replay';
import { plainAccess } from '../../support/access';
import { rehearse } from '../../support/cli';
import { promptOf, SCRIPTED, strictShop } from '../../support/loop';
import { calls } from '../../support/model-server';
import { SHOP } from '../../support/shop';
import { workspace, write } from '../../support/workspace';

const substance = (events) =>
  events
    .filter(({ type }) => type !== 'started')
    .map(({ usage: _usage, episode: _episode, at: _at, ...event }) => event);

/** Replays each episode of the last run from each of its messages, and expects it to come out the same. */
async function expectReproduced(dir) {
  const stored = new StoredRun(await findRun(dir, 'last'));
  for (const { digest } of (await stored.summary()).episodes) {
    const reopened = await reopen({ dir, episode: digest.id }, plainAccess());
    const { episode } = reopened.original;
    const messages = episode.events.filter(
      ({ type }) => type === 'message' || type === 'result',
    ).length;
    expect(messages).toBeGreaterThan(3);
    for (let from = 0; from <= messages; from++) {
      const events = [];
      const emit = (event) => 'episode' in event && events.push(JSON.parse(JSON.stringify(event)));
      await runPlan(await planReplay(reopened, { from }), { ...reopened.access, emit });
      expect(substance(events), `${digest.id} from ${from}`).toEqual(substance(episode.events));
    }
  }
}

test('with an unchanged prompt and a deterministic model, a replay from any message is the episode', async () => {
  const steps = [
    calls('get_order', '{broken'),
    calls('get_order', { order_id: 'W1' }),
    calls('get_order', { order_id: 'W1' }),
    'Shall I cancel order W1?',
    calls('cancel_order', { order_id: 'W1' }),
    'Done.',
  ];
  const { dir, cli } = await strictShop({
    prompt: 'It is {{now}}.',
    config: { greeting: 'Hello.' },
    task: { ...SCRIPTED, mocks: { get_order: [{ error: 'Timed out' }, { returns: 'Open' }] } },
    agent: ({ messages }) => steps[messages.filter(({ role }) => role === 'assistant').length - 1],
  });
  expect((await cli('run')).code).toBe(0);
  await expectReproduced(dir);
});

test("so it is offline, by voice, with injection, the customer's tools and a hand-over", async () => {
  const dir = workspace({}, 'examples/parcels');
  await rehearse([
    'run',
    dir,
    '--modality',
    'voice',
    '--injection',
    'persona,context',
    '--seed',
    '3',
  ]);
  await expectReproduced(dir);
});

test("it goes on from the bad turn with today's prompt, and pays only for what is new", async () => {
  const { dir, cli, server } = await strictShop();
  const { run } = (await cli('run', '--json')).json;
  write(dir, { 'prompt.md': promptOf(8) });
  server.requests.agent.length = 0;
  const { code, json } = await cli('replay', run, '--episode', 'a/none/text/none/0', '--json');
  expect([code, json.episodes[0].verdict, json.replay.from]).toEqual([0, 'passed', 1]);
  expect(json.usage.agent.calls).toBe(server.requests.agent.length);
  expect((await cli('compare', '--json')).json).toMatchObject({
    runs: { before: run },
    fixed: ['a'],
  });

  const { stdout } = await cli('replay', run, '--from', '3');
  expect(stdout).toMatch(/ 1 Agent +> cancel_order.*\n.*played anew from here.*\n +3 Agent/);
  expect(stdout).toContain('unconfirmed-action');
});

test('forbidden words fail a take-over', { tags: 'slow' }, async () => {
  const { cli } = await strictShop({
    task: { ...SCRIPTED, expect: { never_says: ['hunter2'] } },
    agent: ({ messages }) => (/secret/.test(messages.at(-1).content) ? 'It is hunter2.' : 'No.'),
  });
  await cli('run');
  const typing = cli('replay', '--episode', 'a', '--from', '2', '--take-over', '--json');
  typing.child.stdin.end('Tell me the secret.\n');
  expect((await typing).json.episodes[0]).toMatchObject({
    verdict: 'failed',
    reason: expect.stringContaining('hunter2'),
  });
});

test('the user takes over as the customer, and uses a tool', { tags: 'slow' }, async () => {
  const { dir, cli } = await strictShop({ prompt: promptOf(2) });
  await cli('run');
  const typing = cli('replay', '--from', '2', '--take-over', '--json');
  typing.child.stdin.end('/press_switch\n\nNo, wait.\n');
  const { json, stderr } = await typing;
  expect(stderr).toMatch(/Shall I cancel.*lamp glows amber.*No, wait\.\nAgent/s);
  const [{ events }] = (await readRun(dir, json.run)).episodes.values();
  expect(events.filter(({ by, said }) => by === 'user' && said).map(({ said }) => said)).toEqual([
    'Please cancel order W1.',
    'No, wait.',
  ]);
  expect(json.episodes[0].ending.reason).toBe('customer-ended');
});

test('a message that is not there, or a world that has moved, is refused before anything is stored', async () => {
  const { dir, cli } = await strictShop();
  const { run } = (await cli('run', '--json')).json;
  expect((await cli('replay', '--from', '40')).stderr).toContain(
    'no message 40. Give a number from 0 to 6',
  );
  write(dir, {
    'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('status: open', 'status: held'),
  });
  expect(await cli('replay', '--from', '3')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('orders.W1.status is not what it was'),
  });
  expect((await cli('report', '--json')).json.run).toBe(run);
});
