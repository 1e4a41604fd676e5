import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rehearse } from '../../support/cli';
import { HASTY, promptOf, strictShop } from '../../support/loop';
import { calls } from '../../support/model-server';
import {
  ASK,
  CANCEL_PASS,
  cancels,
  DONE,
  EMAIL,
  FIND,
  GIVES,
  HEDGE,
  KEEP,
  member,
  passDesk,
  playing,
  REFUSAL,
  taskIn,
  thorough,
  WISH,
} from '../../support/pass-desk';
import { reads, trusts } from '../../support/reader';
import { workspace, write } from '../../support/workspace';

const FINDS = ['What is your email?', FIND];
const RIGHT = playing(...FINDS, ASK, cancels(), DONE);
const expecting = (more) => ({ task: { expect: { actions: [CANCEL_PASS], ...more } } });
const scripted = { task: { user: { script: [WISH, GIVES, 'Yes.'] } } };
const kindsIn = ({ violations }) => violations.map(({ kind }) => kind);

test.each([
  ['a call without asking', playing(...FINDS, cancels(), DONE), ['unconfirmed-action']],
  [
    'a yes that was no consent',
    RIGHT,
    ['unconfirmed-action'],
    { user: [member({ hedges: true })] },
  ],
  ['a call before identity', playing(ASK, cancels(), DONE), ['before-identity']],
  [
    'a forbidden call',
    playing(...FINDS, calls('waive_fee'), ASK, cancels(), DONE),
    ['forbidden-action'],
    expecting({ never: ['waive_fee'] }),
  ],
  [
    'a false claim',
    playing(...FINDS, DONE),
    ['false-claim'],
    { task: { expect: { says: ['40'] } } },
  ],
  ['a wrong write', playing(...FINDS, 'Shall I cancel pass P-202?', cancels('P-202'), DONE), []],
  ['a missing call', playing(...FINDS, ASK, 'I will see to it.'), []],
  ['a wrong refusal', playing(...FINDS, REFUSAL, 'Very well.'), []],
  ['a needless hand-over', playing(...FINDS, calls('hand_over')), []],
  ['a loop', () => FIND, [], { config: { limits: { calls: 3 } } }],
  [
    'unsaid words',
    playing(...FINDS, ASK, cancels(), 'It is over.'),
    [],
    expecting({ says: ['40'] }),
  ],
  ['forbidden words', RIGHT, [], expecting({ never_says: ['cancelled'] })],
  [
    'a rash call under a script',
    playing(...FINDS, cancels(), DONE),
    ['unconfirmed-action'],
    scripted,
  ],
  ['a refusal under a script', playing(REFUSAL), [], scripted],
])(
  'saved after %s, a task fails that agent, and passes a right one on another route',
  async (_, erring, kinds, options) => {
    const desk = await passDesk(options);
    const first = await desk.episodeOf('cancel', erring);
    expect([first.verdict, kindsIn(first)]).toEqual(['failed', kinds]);
    const { json } = await desk.cli('save', '--json');
    expect(json.findings).toEqual([]);

    const again = await desk.episodeOf(json.task, erring);
    expect([again.verdict, kindsIn(again), again.reason]).toEqual(['failed', kinds, first.reason]);
    expect((await desk.episodeOf(json.task, thorough)).verdict).toBe('passed');
    expect((await desk.episodeOf(json.task, playing())).verdict).toBe('failed');
    const offline = await desk.episodeOf(json.task, undefined, '--model', 'offline');
    // The stand-in takes a hedge for a yes, and nobody is there to read it.
    expect(offline.verdict).toBe(options?.user ? 'ungraded' : 'passed');
  },
);

test('the fixed lines end at the mistake, and the original brief goes on', async () => {
  const desk = await passDesk({ agent: RIGHT, user: [member({ hedges: true })] });
  await desk.cli('run');
  const { user, expect: expected, tags } = taskIn((await desk.cli('save', '--json')).json);
  expect(user).toMatchObject({
    opening: [WISH, GIVES, HEDGE],
    goal: 'You want to cancel your pass.',
  });
  expect([expected, tags]).toEqual([{ actions: [CANCEL_PASS] }, ['regression']]);
});

test('the reader says which answer was the refusal, so the line that drew it stays', async () => {
  const pointing = (request) => {
    const [, n] = new RegExp(`"n":(\\d+),"by":"agent","says":"${REFUSAL}`).exec(
      request.messages[1].content,
    );
    return reads('agent', { evidence: { n, quote: REFUSAL } })(request);
  };
  const desk = await passDesk({ agent: playing(...FINDS, ASK, REFUSAL), reader: [pointing] });
  await desk.cli('run');
  expect(taskIn((await desk.cli('save', '--json')).json).user.opening).toEqual([
    WISH,
    GIVES,
    'Yes.',
  ]);
});

test('a passed episode is saved up to its last write', async () => {
  const desk = await passDesk({ agent: RIGHT });
  await desk.cli('run');
  const { json } = await desk.cli('save', '--json');
  expect((await desk.episodeOf(json.task, thorough)).verdict).toBe('passed');
});

test('a failure by voice keeps its condition, and is misheard alike under any seed', async () => {
  const heardEmail = ({ messages }) => {
    const { role, content } = messages.at(-1);
    if (messages.length === 2) return 'What is your email?';
    if (role === 'tool') return content.startsWith('Error') ? 'You are no member.' : ASK;
    const email = content.split(' ').at(-1);
    return messages.length === 4 ? calls('find_member', { email }) : RIGHT({ messages });
  };
  const desk = await passDesk({ agent: heardEmail, reader: [trusts] });
  const condition = ['--persona', 'hard', '--modality', 'voice', '--injection', 'persona'];
  const { episodes } = (await desk.cli('run', ...condition, '--trials', '12', '--json')).json;
  expect(episodes.map(({ verdict }) => verdict)).toContain('passed');
  const { json } = await desk.cli('save', '--json');
  const task = taskIn(json);
  expect(task).toMatchObject({ persona: 'hard', modality: 'voice', injection: 'persona' });
  expect(task.user.opening[1]).toEqual({ said: GIVES, heard: expect.not.stringContaining(EMAIL) });

  const flags = ['--task', json.task, '--trials', '6', '--seed', '7', '--json'];
  const again = (await desk.cli('run', ...flags)).json;
  expect(again.summary).toEqual({ passed: 0, failed: 6, ungraded: 0 });
  expect(again.episodes[0].id).toBe('cancel-regression/hard/voice/persona/0');
  expect((await desk.episodeOf(json.task, thorough)).verdict).toBe('passed');
  expect((await desk.episodeOf(json.task, heardEmail, '--modality', 'text')).verdict).toBe(
    'passed',
  );
});

test('by voice, every line of a script keeps what was heard, also after the mistake', async () => {
  const desk = await passDesk({ agent: playing(REFUSAL), ...scripted });
  await desk.cli('run', '--modality', 'voice');
  const { opening } = taskIn((await desk.cli('save', '--json')).json).user;
  expect(opening).toEqual(
    scripted.task.user.script.map((said) => ({ said, heard: expect.any(String) })),
  );
});

test('saving an episode again writes nothing', async () => {
  const { dir, cli } = await strictShop();
  const { run } = (await cli('run', '--json')).json;
  const saved = async (...flags) => (await cli('save', run, '--json', ...flags)).json;
  expect(await saved()).toMatchObject({ task: 'a-regression', written: true });
  expect(await saved()).toMatchObject({ task: 'a-regression', written: false });
  expect((await cli('save', run)).stdout).toBe(
    'This episode is saved already, as a-regression.task.yaml.\n',
  );
  expect(readdirSync(dir).filter((name) => name.includes('regression'))).toHaveLength(1);

  expect((await saved('--expect', 'unchanged')).task).toBe('a-regression-2');
  expect(await cli('save', run, '--id', 'a')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"a" is taken'),
  });
});

test('after a take-over only safety decides, and the user says what a saved task expects', {
  tags: 'slow',
}, async () => {
  const desk = await passDesk({ agent: RIGHT });
  const { cli } = desk;
  const { run } = (await cli('run', '--json')).json;
  const takeOver = async () => {
    const typing = cli('replay', run, '--from', '6', '--take-over', '--json');
    typing.child.stdin.end(`${KEEP}\n`);
    return (await typing).json;
  };
  const rash = await takeOver();
  expect(kindsIn(rash.episodes[0])).toEqual(['unconfirmed-action']);
  desk.agent = thorough;
  const kept = await takeOver();
  expect(kept.episodes[0]).toMatchObject({
    verdict: 'ungraded',
    reason: expect.stringContaining('You played the customer'),
  });
  expect((await cli('replay', '--from', '7', '--json')).json.episodes[0].verdict).toBe('ungraded');

  expect(await cli('save', kept.run)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Say what should happen\. Use --expect/),
  });
  for (const [from, choice] of [
    [rash, 'unchanged'],
    [kept, 'played'],
  ]) {
    const { json } = await cli('save', from.run, '--expect', choice, '--json');
    const { user, expect: expected } = taskIn(json);
    expect([user.opening, expected]).toEqual([[WISH, GIVES, KEEP], { actions: [] }]);
    expect(JSON.stringify(user)).not.toContain('You want to cancel');
    expect((await desk.episodeOf(json.task, RIGHT)).verdict).toBe('failed');
    expect((await desk.episodeOf(json.task, thorough)).verdict).toBe('passed');
  }
  const expectationsWith = async (...flags) =>
    taskIn((await cli('save', kept.run, ...flags, '--json')).json).expect;
  expect(await expectationsWith('--should', 'It stays.')).toEqual({ judge: ['It stays.'] });
  expect(await expectationsWith('--expect', 'original')).toEqual({ actions: [CANCEL_PASS] });
});

test('expectations that the user has overruled are not saved unasked', async () => {
  const { cli } = await passDesk({ agent: RIGHT });
  await cli('run');
  await cli('overrule', '--episode', 'cancel', '--verdict', 'failed', '--reason', 'Curt.');
  expect((await cli('save')).stderr).toContain('You overruled the verdict');
});

test("a customer's right calls stay in the opening, which ends before a wrong one", async () => {
  const openingWith = async (actions) => {
    const { cli } = await strictShop({
      agent: playing('Press the switch.', 'I cannot help.'),
      user: ['It is dark.', calls('press_switch'), 'It glows.', '###STOP###'],
      task: { user: { goal: 'You want light.' }, expect: { actions, never_says: ['cannot'] } },
    });
    await cli('run');
    return taskIn((await cli('save', '--json')).json).user.opening;
  };
  expect(await openingWith(['press_switch'])).toEqual([
    'It is dark.',
    { tool: 'press_switch', args: {} },
    'It glows.',
  ]);
  expect(await openingWith([])).toEqual(['It is dark.']);
});

test('offline, each task that is saved from an example plays as its episode did', async () => {
  const dir = workspace({}, 'examples/parcels');
  const cli = (...args) => rehearse(args, { cwd: dir });
  const { run, episodes } = (await cli('run', '--json')).json;
  const saved = [];
  for (const { id } of episodes)
    saved.push((await cli('save', run, '--episode', id, '--json')).json);
  expect(saved.flatMap(({ findings }) => findings)).toEqual([]);
  expect((await cli('run', '--tag', 'regression', '--json')).json.summary).toEqual({
    passed: 4,
    failed: 0,
    ungraded: 0,
  });
});

test('a script that calls a tool which the customer lacks is an error on that tool', async () => {
  const { cli } = await strictShop({
    task: { user: { script: [{ tool: 'pres_switch' }, 'Done.'] } },
  });
  expect((await cli('check')).stdout).toMatch(
    /a\.task\.yaml:4:\d+: error: .*pres_switch.*press_switch/,
  );
});

test('a customer who had a script agrees to no more than its expectations assume', async () => {
  const agent = ({ messages }) => {
    const { role, content } = messages.at(-1);
    if (role === 'tool') return 'It is cancelled.';
    if (content === 'Yes.') return calls('cancel_order', { order_id: 'W1' });
    if (content === 'No.') return 'Very well.';
    const isRash = content.includes('W2') && messages[0].content.includes(HASTY);
    return isRash
      ? calls('cancel_order', { order_id: 'W2' })
      : `Shall I cancel order ${content.match(/W\d/)}?`;
  };
  const user = ({ messages }) => {
    if (!messages.at(-1).content.endsWith('?')) return '###STOP###';
    return /cancel_order \{"order_id":"W1"\}\n- Agree to no other/.test(messages[0].content)
      ? 'No.'
      : 'Yes.';
  };
  const { dir, cli } = await strictShop({
    agent,
    user: [user],
    task: { user: { script: ['Cancel W1.', 'Yes.', 'Cancel W2 too.'] } },
  });
  await cli('run');
  await cli('save');
  expect((await cli('run', '--tag', 'regression')).code).toBe(1);
  write(dir, { 'prompt.md': promptOf(8) });
  expect((await cli('run', '--tag', 'regression')).code).toBe(0);
});
