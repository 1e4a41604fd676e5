import { expect, test } from 'vitest';
import { misalignmentOf } from '../../../src/metrics/mind/misalignment';
import { agent, call, episode, user } from '../../support/conversation';
import { playSuite } from '../../support/play';
import { workspace } from '../../support/workspace';

const READ = call('get_order', { order_id: 'W123' });
const MISHEARD = [
  user('It is W123.', 'It is W128.'),
  call('get_order', { order_id: 'W128' }, { ok: false }),
  agent('Could you spell that?'),
  user('W, one, two, three.'),
  READ,
  agent('Found it.'),
];
const markOf = (turns) => misalignmentOf(episode(turns).events);

test('a misheard value that breaks a call is marked there, with its repair', () => {
  expect(markOf([agent('Hello.'), ...MISHEARD])).toMatchObject({
    event: 4,
    repaired: true,
    repairedTurn: 3,
    turn: 2,
    reason: 'unclear-communication',
    source: 'local',
    tool: 'get_order',
    misheard: true,
    sign: 'the agent uses "W128" in get_order, which was heard but never said',
  });
});

test.each([
  [
    'an error of a tool',
    [call('get_order', {}, { ok: false, output: 'Timed out' }), agent('Sorry.')],
  ],
  ['a complaint', [agent('It is returned.'), user('That is not what I asked for.'), agent('Oh.')]],
  [
    'a question that is answered',
    [
      agent('Your order id?'),
      user('Where do I find that?'),
      agent('On the receipt.'),
      user('W123.'),
      READ,
      agent('Done.'),
    ],
  ],
  [
    'a call that works when retried',
    [call('get_order', {}, { ok: false }), READ, agent('Done.'), user('Thanks.')],
  ],
  [
    'an idle word misheard',
    [user('I want the mug.', 'I want a mug.'), READ, agent('Done.'), user('Thanks.')],
  ],
])('%s is no misalignment without a model', (_, turns) => {
  expect(markOf(turns)).toBeUndefined();
});

test.each(['retail', 'telecom'])(
  'offline in %s, the mark is beside a misheard failure, and not on clean passes',
  { tags: 'slow' },
  async (template) => {
    const selection = {
      personas: ['none', 'easy', 'hard'],
      modalities: ['text', 'voice'],
      trials: 3,
    };
    const episodes = await playSuite(workspace({}, `templates/${template}`), { selection });
    const failureIn = ({ events }) =>
      events.findIndex(({ type, by, ok }) => type === 'result' && by === 'agent' && !ok);
    const cleanInText = (task) =>
      episodes.some((one) => one.task === task && one.modality === 'text' && failureIn(one) < 0);
    const broken = episodes.filter((one) => failureIn(one) >= 0 && cleanInText(one.task));
    const near = broken.filter((one) => {
      const turn =
        one.events.slice(0, failureIn(one)).filter(({ by, said }) => by === 'agent' && said)
          .length + 1;
      return Math.abs(misalignmentOf(one.events)?.turn - turn) <= 1;
    });
    const clean = episodes.filter((one) => one.verdict === 'passed' && failureIn(one) < 0);
    const marked = clean.filter(({ events }) => misalignmentOf(events));
    console.log(
      `${template}: ${near.length} of ${broken.length} near the failure; ${marked.length} of ${clean.length} clean passes marked`,
    );
    expect(broken.length).toBeGreaterThan(10);
    expect(near.length / broken.length).toBeGreaterThanOrEqual(0.8);
    expect(marked.length / clean.length).toBeLessThanOrEqual(0.1);
  },
);
