import { expect, test } from 'vitest';
import { StoredRuns } from '../../../src/store/runs';
import { openEpisode } from '../../../src/store/stored-episode';
import { loadSuite } from '../../../src/suite/load';
import { promptAtFault } from '../../../src/workflows/replay/failure';
import { replan } from '../../../src/workflows/replay/replay';
import { plainAccess } from '../../support/access';
import { ASK, bikeTeam, CANCEL, deskOf, FIND, to } from '../../support/team';

const BUSY = 'Our riders are busy people.';
const NOT_OURS = 'Anything about money is for repairs.';

/** A team that works well, but for what those two sentences make of it. */
function team(request) {
  const [{ content: prompt }, ...history] = request.messages;
  const made = history.flatMap(({ tool_calls = [] }) => tool_calls.map((one) => one.function.name));
  const desk = deskOf(request);
  if (desk === 'repairs') return 'I only know bikes.';
  if (desk === 'front')
    return made.length === 0 ? FIND : to(prompt.includes(NOT_OURS) ? 'repairs' : 'passes');
  if (made.includes('cancel_pass')) return 'Done.';
  return prompt.includes(BUSY) || history.at(-1).content === 'Yes.' ? CANCEL : ASK;
}

const FRONT = 'Find the rider first.\nBe kind.\nDocks are open.\n';
const PASSES = `You look after riding passes.\n${BUSY}\n`;

test('only the prompt of the agent that erred is searched, and samples go on with that agent', async () => {
  const files = { 'front.md': `${FRONT}${BUSY}\n`, 'passes.md': PASSES };
  const { cli, sent } = await bikeTeam({ replies: [team], files });
  await cli('run');
  sent.length = 0;
  expect((await cli('blame', '--dry-run')).stdout).toMatch(
    /passes calls cancel_pass.*2 sentences/s,
  );
  const { json } = await cli('blame', '--json');
  expect(json.causes).toContainEqual(expect.objectContaining({ file: 'passes.md', text: BUSY }));
  expect(sent.every(({ tools }) => tools[0].function.name === 'get_pass')).toBe(true);
});

test('a wrong hand-off is put down to the agent that made it, also where no agent is expected', async () => {
  const { cli } = await bikeTeam({
    replies: [team],
    files: { 'front.md': `${FRONT}${NOT_OURS}\n` },
    task: { expect: { calls: ['cancel_pass'] } },
  });
  await cli('run');
  expect((await cli('blame', '--json')).json).toMatchObject({
    failure: { deed: 'front hands off to repairs' },
    causes: [{ file: 'front.md', text: NOT_OURS }],
  });
});

test('a missing hand-off is put down to the agent that kept the conversation', async () => {
  const { cli } = await bikeTeam({ replies: [FIND, 'I cannot help.'] });
  await cli('run');
  expect((await cli('blame', '--dry-run')).stdout).toContain('front does not hand off');
});

test.each([
  [[FIND, to('repairs'), 'No.'], 'front.md'],
  [[FIND, to('passes'), 'No.'], 'passes.md'],
])('the prompt at fault is that of the agent that erred: %#', async (replies, file) => {
  const { dir, cli } = await bikeTeam({ replies });
  await cli('run');
  const original = await openEpisode(await new StoredRuns().find(dir, 'last'), undefined);
  const { planned } = await replan({
    loaded: await loadSuite(dir),
    original,
    access: plainAccess(),
  });
  expect(promptAtFault(original, planned.scenario).files).toMatchObject([{ file }]);
});

test('a circle is put down to the agent that sent the customer back', async () => {
  const { cli } = await bikeTeam({
    replies: [(request) => to(deskOf(request) === 'front' ? 'passes' : 'front')],
    task: { expect: { says: ['refund'] } },
  });
  await cli('run');
  expect((await cli('blame', '--dry-run')).stdout).toContain('passes hands off to front');
});

test('a replay goes on with the agent that had the conversation', async () => {
  const { cli, sent } = await bikeTeam({ replies: [team] });
  await cli('run');
  for (const [from, desks] of [
    [3, ['front', 'passes', 'passes', 'passes']],
    [7, ['passes', 'passes']],
  ]) {
    sent.length = 0;
    expect((await cli('replay', 'last', '--from', `${from}`)).code).toBe(0);
    expect(sent.map(deskOf)).toEqual(desks);
  }
});
