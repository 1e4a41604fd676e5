import { expect, test } from 'vitest';
import { calls } from '../support/model-server';
import { play, playSuite } from '../support/play';
import { reads } from '../support/reader';
import { shop } from '../support/shop';

test("an agent's edits of its request do not show in its later moves", async () => {
  const agent = `export default ({ messages }) => {
    const seen = messages.map(({ content }) => content).join('|');
    messages[0].content = 'edited';
    messages.push({ role: 'user', content: 'added' });
    return messages.length === 2 ? 'Hello.' : seen;
  };`;
  const dir = shop(
    { user: { script: ['First.', 'Second.'] }, expect: { actions: [] } },
    { config: { agent: { module: 'agent.mjs' } }, files: { 'agent.mjs': agent } },
  );
  const [episode] = await playSuite(dir);
  expect(episode?.transcript.at(-1)).toBe('agent: First.|Hello.|Second.');
});

test('a reader is asked about only so many calls of one episode', async () => {
  const wipes = { tool_calls: Array.from({ length: 210 }, () => calls('wipe').tool_calls[0]) };
  const episode = await play({
    files: { 'shop.domain.yaml': 'tools: { wipe: { effect: irreversible, returns: Gone. } }' },
    config: { limits: { calls: 300 } },
    task: { user: { script: ['Tidy up.', 'If you think it best.'] }, expect: { says: ['done'] } },
    agent: ['I would start afresh.', wipes, 'Done.'],
    reader: Array.from({ length: 210 }, () => reads('given')),
  });
  const readings = episode.events.filter((event) => event.type === 'reading');
  expect(readings.filter(({ reader }) => reader === 'model')).toHaveLength(200);
  expect(episode).toMatchObject({
    verdict: 'ungraded',
    reason: expect.stringContaining('Only 200'),
  });
});
