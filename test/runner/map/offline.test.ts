import { expect, test } from 'vitest';
import { directionsIn } from '../../../src/runner/map/directions';
import { rehearse } from '../../support/cli';
import { mapSuite, ROLES_AND_CONDITIONS } from '../../support/map';
import { playSuite } from '../../support/play';

const PERFECT = 'The drawing has accuracy 100% (needs 80%) and coverage 100% (needs 80%).';

test.each(ROLES_AND_CONDITIONS)('in text, the route gets drawn: %o', async (game) => {
  const maps = ['meadow', 'harbour', 'highlands'].map((map) => ({ map }));
  const seeds = [1, 2, 3, 4, 5, 6].map((seed) => ({ seed }));
  const episodes = await playSuite(mapSuite([...maps, ...seeds].map((on) => ({ ...on, ...game }))));
  expect(episodes.map(({ verdict }) => verdict)).toEqual(Array(9).fill('passed'));
  expect(episodes.slice(0, 3).map(({ checks }) => checks[0].detail)).toEqual(
    Array(3).fill(PERFECT),
  );
  const results = episodes.flatMap(({ events }) => events.filter(({ type }) => type === 'result'));
  expect(new Set(results.map(({ by }) => by))).toEqual(
    new Set([game.role === 'guide' ? 'user' : 'agent']),
  );
});

test('a missing landmark brings a question, and a moved one a wrong line and its repair', async () => {
  const [missing, seen, unseen] = await playSuite(
    mapSuite([{ map: 'harbour' }, { map: 'highlands', visible: true }, { map: 'highlands' }]),
  );
  expect(missing.transcript).toContain(
    'user: I do not have the boat shed on my map. Where is that?',
  );
  expect(seen.transcript).toContain('user erase ok');
  expect(unseen.transcript).toContain('user undo ok');
});

test('by voice the follower acts on what it heard, and so needs repairs that text does not', async () => {
  const dir = mapSuite([{ map: 'meadow', role: 'follower', visible: true }], {
    config: { voice: { noise: 1 } },
  });
  const episodes = await playSuite(dir, { selection: { modalities: ['voice'], trials: 6 } });
  const transcripts = episodes.flatMap(({ transcript }) => transcript);
  expect(transcripts).toContain('agent erase ok');
  const [inText] = await playSuite(dir, { selection: { modalities: ['text'] } });
  expect(inText.transcript).not.toContain('agent erase ok');
});

test('the follower draws what it is told, not the route, and can start again', async () => {
  const script = [
    'Start at row 50, column 0, then go 5 squares right.',
    'Clear everything. Start at the chapel.',
    'Go 9 squares right.',
  ];
  const { code, json } = await rehearse([
    'run',
    mapSuite([{ role: 'follower' }], { user: { script }, thresholds: { accuracy: 0 } }),
    '--json',
  ]);
  expect([code, json.offline, json.episodes[0].checks[0].detail]).toEqual([
    1,
    true,
    'The drawing has accuracy 0% (needs 0%) and coverage 0% (needs 80%).',
  ]);
});

// biome-ignore format: a table.
test.each([
  ['Go down 5, then three cells to the left.', [{ offset: [5, 0] }, { offset: [0, -3] }]],
  ['Head 4 steps north-east', [{ offset: [-4, 4] }]],
  ['Go one-two squares down', [{ offset: [12, 0] }]],
  ['Begin just below the Old Mill.', [{ cell: [12, 20], starts: true }]],
  ['Go 6 down and stop 3 squares left of the old mill', [{ cell: [10, 17] }]],
  ['Draw from [1, 2] to (3,4).', [{ cell: [1, 2] }, { cell: [3, 4] }]],
  ['Stop above the barn.', [{ type: 'unknown-landmark', name: 'barn' }]],
  ['Never mind the old mill.', []],
])('directions: %s', (text, meant) => {
  expect(directionsIn(text, [{ name: 'old mill', at: [10, 20] }])).toMatchObject(meant);
});

test.each([
  [{ map: 'moon' }, {}, '"map" is one of meadow, harbour, highlands'],
  [{ map: 'meadow', seed: 1 }, {}, 'not both'],
  [{ seed: 1.5 }, {}, '"seed" is a whole number'],
  [{ role: 'leader' }, {}, '"role" is guide or follower'],
  [{ visable: true }, {}, 'There is no argument "visable"'],
  [{}, { accuracy: 80 }, '"accuracy" is a number from 0 to 1'],
])('check refuses %o %o', async (game, thresholds, message) => {
  const { json } = await rehearse(['check', mapSuite([game], { thresholds }), '--json']);
  expect(json.findings).toMatchObject([
    { severity: 'error', message: expect.stringContaining(message) },
  ]);
});

test('an ending names the side that left by its role', async () => {
  const { json } = await rehearse([
    'run',
    mapSuite([{ role: 'guide' }, { role: 'follower' }]),
    '--json',
  ]);
  expect(json.episodes.map(({ ending }) => ending.detail)).toEqual([
    'The follower ended the conversation.',
    'The guide ended the conversation.',
  ]);
});
