import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runFile } from '../../src/store/paths';
import { rehearse } from '../support/cli';
import { HASTY, shopAgent, strictShop } from '../support/loop';
import { HANG } from '../support/model-server';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';

const SAID = /Episodes are played one at a time/g;

async function ownAgent(replies, settings = {}) {
  const { url, requests } = await modelServer({ agent: replies });
  const agent = { url: `${url}/chat/completions`, ...settings };
  return { dir: shop({ user: { script: ['Hi.'] } }, { config: { agent } }), requests };
}

test('a run whose agent may write to one back end plays one episode at a time, and says so once', async () => {
  const { dir } = await ownAgent(['Hello.']);
  const { json, stderr } = await rehearse([
    'run',
    dir,
    '--trials',
    '3',
    '--concurrency',
    '3',
    '--json',
  ]);
  const marks = readFileSync(runFile(dir, json.run), 'utf8').match(
    /(?<=^\{"type":")(started|checked)/gm,
  );
  expect(marks.join()).toBe('started,checked,started,checked,started,checked');
  expect(stderr.match(SAID)).toHaveLength(1);
});

test('so does a sweep', { tags: 'slow' }, async () => {
  let running;
  const { dir, requests } = await ownAgent([() => void running.child.kill('SIGINT'), HANG]);
  running = rehearse(['sweep', dir, '--trials', '3', '--concurrency', '3', '--json']);
  const { json, stderr } = await running;
  expect(json.episodes.map(({ ending }) => ending.reason)).toEqual([
    'cancelled',
    'not-started',
    'not-started',
  ]);
  expect([requests.agent.length, stderr.match(SAID).length]).toEqual([1, 1]);
});

test.each(['blame', 'fix'])('so does %s', async (command) => {
  const busy = { now: 0, most: 0 };
  const agent = async (body) => {
    busy.most = Math.max(busy.most, ++busy.now);
    await setTimeout(5);
    busy.now--;
    return shopAgent()(body);
  };
  const { url } = await modelServer({ agent: [agent] });
  const { cli } = await strictShop({
    config: { agent: { url: `${url}/chat/completions`, uses_prompt: true } },
    fix: [JSON.stringify({ edits: [{ find: HASTY, replace: 'Go slowly.' }], reason: 'Haste' })],
  });
  await cli('run');
  const { code, stderr } = await cli(command);
  expect([code, busy.most, stderr.match(SAID)?.length]).toEqual([0, 1, 1]);
});

test('episodes that the suite says are apart are played at once', async () => {
  let release;
  const held = () => new Promise((answer) => (release = answer));
  const second = () => release('Hello.') ?? 'Hello.';
  const { dir } = await ownAgent([held, second], { isolated: true });
  const { json, stderr } = await rehearse(['run', dir, '--trials', '2', '--json']);
  expect([json.summary.ungraded, stderr.match(SAID)]).toEqual([0, null]);
});

test('nothing is said when the stand-in plays in place of the agent', async () => {
  const { dir } = await ownAgent([]);
  const { stderr } = await rehearse(['run', dir, '--trials', '2', '--model', 'offline']);
  expect(stderr).toMatch(/^Running 2 episodes[^\n]*\n$/);
});
