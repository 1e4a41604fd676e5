import { afterAll, beforeAll, expect, test } from 'vitest';
import { idsOf } from '../../src/events/mental-model';
import { readRun } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { playSuite } from '../support/play';
import { workspace, write } from '../support/workspace';
import { startLiveServer } from './server';

// A small model may well fail a task or break character. What must hold is that the runner copes.
const SOUND_ENDINGS = [
  'customer-ended',
  'transferred',
  'turn-limit',
  'call-limit',
  'simulator-error',
];

let server;
beforeAll(async () => {
  server = await startLiveServer();
});
afterAll(() => server?.stop());

function liveSuite() {
  const config = `
    prompt: prompt.md
    domain: shop.domain.yaml
    variables: { company: Lamp Shop }
    limits: { turns: 4, calls: 4, timeout: 300 }
    models:
      agent: { name: "${server.model}", base_url: "${server.baseUrl}", temperature: 0 }
  `;
  const task = `
    user: { script: [Which orders do I have? My email is customer@example.com.] }
    expect: { calls: [find_orders], says: [A-1001] }
  `;
  return workspace({ 'rehearse.yaml': config, 'look-up.task.yaml': task }, 'templates/blank');
}

test('the command line plays a real model on both sides', async () => {
  const dir = liveSuite();
  const { code, stdout } = await rehearse(['run', dir, '--task', 'cancel-order', '--transcript']);
  console.log(stdout);
  const { episodes } = await readRun(dir, /Stored as run (\S+)/.exec(stdout)[1]);
  const [{ events }] = episodes.values();
  expect([0, 1, 3]).toContain(code);
  expect(SOUND_ENDINGS).toContain(events.find(({ type }) => type === 'ended').reason);
  expect(events.filter(({ by, usage }) => by === 'agent' && usage?.output > 0)).not.toEqual([]);
});

test("a real model's streamed tool calls run, and it answers from their results", async () => {
  const drafts = [];
  const options = { selection: { tasks: ['look-up'] }, onDraft: (draft) => drafts.push(draft) };
  const [{ events, ending, transcript, verdict, reason }] = await playSuite(liveSuite(), options);
  console.log([...transcript, `${verdict} ${reason ?? ''}`].join('\n'));
  expect(SOUND_ENDINGS).toContain(ending.reason);
  const called = events.findIndex(({ type }) => type === 'result');
  expect(called).toBeGreaterThan(0);
  expect(events.slice(called).filter(({ by, said }) => by === 'agent' && said)).not.toEqual([]);
  expect(drafts.length).toBeGreaterThan(1);
});

test('a real model predicts what each side believes', async () => {
  const dir = liveSuite();
  const mind = `{ name: "${server.model}", base_url: "${server.baseUrl}", temperature: 0 }`;
  write(dir, {
    'rehearse.yaml': `prompt: prompt.md\ndomain: shop.domain.yaml\nmodels: { mind: ${mind} }`,
  });
  const [{ events }] = await playSuite(dir, { selection: { tasks: ['look-up'] } });
  const beliefs = events.filter(({ type }) => type === 'belief');
  console.log(beliefs.map((belief) => JSON.stringify(belief)).join('\n'));
  expect(beliefs).toHaveLength(3);
  expect(beliefs.filter(({ team_goal }) => idsOf('team_goal').includes(team_goal))).not.toEqual([]);
});
