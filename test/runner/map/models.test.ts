import { expect, test } from 'vitest';
import { cellsOf, cornersOf } from '../../../src/world/domains/map-task/grid';
import { MAPS } from '../../../src/world/domains/map-task/maps';
import { mapSuite, ROLES_AND_CONDITIONS } from '../../support/map';
import { calls } from '../../support/model-server';
import { modelServer, playSuite } from '../../support/play';

const CORNERS = cornersOf(MAPS.highlands.route);
const STOP = '###STOP###';
const line = (...ends) => ({ points: [ends.slice(0, 2), ends.slice(2)] });

/** One episode on the highlands. A role with no replies is played offline. */
async function playMap(game, replies, task = {}) {
  const sides = game.role === 'guide' ? ['guide', 'follower'] : ['follower', 'guide'];
  const [agent, user] = sides.map((role) => replies[role]);
  const server = await modelServer({ agent, user });
  const model = (given) => (given ? { name: 'm', base_url: server.url } : 'offline');
  const config = { models: { agent: model(agent), user: model(user) } };
  const [episode] = await playSuite(mapSuite([{ map: 'highlands', ...game }], { config, ...task }));
  return { ...episode, [sides[0]]: server.requests.agent, [sides[1]]: server.requests.user };
}

const ROUND = {
  guide: ['I am happy to help you! Go right.', 'Go on.', `That is all. ${STOP}`],
  follower: [calls('draw', line(1, 2, 1, 7)), 'How can I help next?', 'Done.', STOP],
};

test.each(ROLES_AND_CONDITIONS)('each model sees only its own map: %o', async (game) => {
  const { guide, follower, verdict, events } = await playMap(game, ROUND);
  const [guides, followers] = [guide, follower].map((requests) => JSON.stringify(requests));
  expect([verdict, events.filter(({ type }) => type === 'discarded')]).toEqual(['failed', []]);
  expect(guides + followers).not.toMatch(/customer|support agent/i);

  expect(guides).toContain(CORNERS.map((cell) => `[${cell.join(', ')}]`).join(' '));
  expect([guides.includes('row 1: 2-7'), guide[0].tools]).toEqual([game.visible, undefined]);
  expect(guides.match(/stone bridge \[.*?\]/g)).not.toContain('stone bridge [39, 24]');

  expect(followers).toContain('stone bridge [39, 24]');
  expect(followers).toContain('row 1: 2-7');
  expect(follower[0].tools.map((tool) => tool.function.name).join()).toBe('draw,erase,undo,reset');
});

test.each(['guide', 'follower'])(
  "with the prompt as %s, the follower's requests are the same whatever the route",
  async (role) => {
    const play = async (route) => {
      const setup = [{ set: { route } }];
      return (await playMap({ role, visible: true }, ROUND, { setup })).follower;
    };
    const requests = await play(MAPS.meadow.route);
    expect(requests.length).toBeGreaterThan(2);
    expect(
      await play([
        [1, 2],
        [1, 3],
      ]),
    ).toEqual(requests);
  },
);

test('a guide cannot draw', async () => {
  const { transcript, verdict } = await playMap(
    { role: 'guide' },
    { guide: [calls('draw', { points: CORNERS }), 'That is the end of the route.'] },
  );
  expect(transcript[1]).toContain('agent draw error: There is no tool "draw"');
  expect(verdict).toBe('failed');
});

test('draw, erase, reset and undo change the canvas, and bad calls do not', async () => {
  const follower = [
    calls('undo'),
    calls('draw', line(0, 0, 60, 0)),
    calls('draw', line(0, 0, 0, 3)),
    calls('erase', line(0, 2, 0, 9)),
    calls('reset'),
    calls('undo'),
    calls('undo'),
    calls('undo'),
    'Done.',
  ];
  const { events } = await playMap(
    { role: 'follower' },
    { follower },
    { user: { script: ['Go.'] } },
  );
  const after = ({ ok, output, changes }) =>
    ok ? cellsOf(changes.find(({ path }) => path[0] === 'canvas').value).length : output;
  expect(events.filter(({ type }) => type === 'result').map(after)).toEqual([
    'There is nothing to undo.',
    '[60, 0] is off the map. Rows are 0 to 59, and columns 0 to 39.',
    ...[4, 2, 0, 2, 4, 0],
  ]);
});

test('the offline follower draws what a model tells it', async () => {
  const places = CORNERS.map(([row, column]) => `(${row}, ${column})`);
  const guide = [`Start at ${places.join(', then go to ')}. That is the end.`, 'Thanks!'];
  const { verdict, transcript } = await playMap({ role: 'guide' }, { guide });
  expect([verdict, transcript.length]).toEqual(['passed', 5]);
});

test('the offline guide leads a model, and looks at the canvas rather than take its word', async () => {
  const strokes = CORNERS.map((to, index) => ({ points: [CORNERS[index - 1] ?? to, to] }));
  const follower = ['Drawn!', ...strokes.flatMap((stroke) => [calls('draw', stroke), 'Drawn!'])];
  const { verdict, transcript } = await playMap({ role: 'follower', visible: true }, { follower });
  expect(transcript[2]).toMatch(/^user: I see nothing new yet\. Begin .* the campsite\.$/);
  expect(verdict).toBe('passed');
});
