import { expect, test } from 'vitest';
import { lineConcerned } from '../../../src/metrics/mind/line-concerned';
import { misalignmentOf } from '../../../src/metrics/mind/misalignment';
import { agent, call, episode, user } from '../../support/conversation';
import { FIND, passDesk, playing } from '../../support/pass-desk';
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
const markOf = (turns, corrected) => misalignmentOf(episode(turns).events, corrected);

test('a misheard value that breaks a call is marked at the next turn, with its cause', () => {
  expect(markOf([agent('Hello.'), ...MISHEARD])).toEqual({
    event: 5,
    turn: 2,
    reason: 'unclear-communication',
    source: 'local',
    tool: 'get_order',
    misheard: true,
    sign: 'The agent used "W128" in get_order, which was heard but never said.',
  });
});

test.each([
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
])('%s is no lasting misalignment', (_, turns) => {
  expect(markOf(turns)).toBeUndefined();
});

test.each([
  ['technical-fault', [call('get_order', {}, { ok: false, output: 'Timed out' }), agent('Sorry.')]],
  [
    'different-goal',
    [
      agent('It is returned.'),
      user('That is not what I asked for.'),
      agent('Oh.'),
      user('Well?'),
      agent('Hm.'),
    ],
  ],
  [
    'different-state',
    [agent('The red one?'), user('No, I said blue.'), agent('Green?'), user('Blue!'), agent('Hm.')],
  ],
])('it tells %s', (reason, turns) => {
  expect(markOf(turns).reason).toBe(reason);
});

test("the user's labels move the mark, and a model's predictions replace the rules", () => {
  expect(markOf(MISHEARD, new Map([[5, 'yes']]))).toBeUndefined();
  const { events } = episode([user('Hi.'), agent('Hello.')]);
  const belief = {
    type: 'belief',
    source: 'model',
    action: 2,
    aligned: 'other',
    rationale: 'Odd.',
  };
  expect(misalignmentOf([...events, belief])).toMatchObject({
    event: 2,
    source: 'model',
    sign: 'Odd.',
  });
  expect(misalignmentOf([...events, { ...belief, source: 'afterwards' }])).toBeUndefined();
});

test('the prompt is marked only where a line speaks of hearing, after a mishearing', () => {
  const lineIn = (text) => lineConcerned(markOf(MISHEARD), [{ file: 'prompt.md', text }])?.line;
  expect(lineIn('Use get_order first.\nRead each id back.')).toBe(2);
  expect(lineIn('Be kind.\nUse get_order first.')).toBeUndefined();
  const outage = markOf([call('get_order', {}, { ok: false }), agent('Sorry.')]);
  expect(
    lineConcerned(outage, [{ file: 'prompt.md', text: 'Read each id back.' }]),
  ).toBeUndefined();
});

test.each(['Timed out.', 'Der Dienst ruht.'])(
  'a staged "%s" is a misalignment only if the agent fails',
  async (error) => {
    const task = { mocks: { find_member: [{ error }] }, expect: { says: ['later'] } };
    const desk = await passDesk({ task });
    const after = (words) => desk.episodeOf('cancel', playing('What is your email?', FIND, words));
    const handled = await after('Please try later.');
    expect([handled.verdict, handled.misalignment]).toEqual(['passed', null]);
    expect((await after('You are no member.')).misalignment).toMatchObject({ turn: 2 });
  },
);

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
