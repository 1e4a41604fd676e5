import { expect, test } from 'vitest';
import { rehearse } from '../../support/cli';
import { calls } from '../../support/model-server';
import {
  ASK,
  CANCEL_PASS,
  cancels,
  DONE,
  FIND,
  GIVES,
  KEEP,
  passDesk,
  playing,
  REFUSAL,
  taskIn,
  thorough,
  WISH,
} from '../../support/pass-desk';
import { modelServer } from '../../support/play';
import { workspace, write } from '../../support/workspace';

const logOf = (...turns) =>
  JSON.stringify([
    { role: 'system', content: 'You work at a gym.' },
    ...turns.flatMap(([role, turn]) =>
      typeof turn === 'string'
        ? { role, content: turn }
        : [
            { role, ...turn },
            { role: 'tool', tool_call_id: turn.tool_calls[0].id, content: 'OK' },
          ],
    ),
  ]);
const LOGGED = [
  ['user', `${WISH} ${GIVES}`],
  ['assistant', FIND],
];

test.each([
  ['in a suite', (dir) => dir],
  ['outside any suite', () => workspace({})],
  [
    'in a suite that does not hold the call to consent',
    (dir) => {
      write(dir, {
        'desk.domain.yaml':
          'tools: { find_member: { effect: read }, cancel_pass: { effect: write } }',
      });
      return dir;
    },
  ],
])('a rash log that is scored %s becomes a test of consent', async (_, folderOf) => {
  const desk = await passDesk();
  const cwd = folderOf(desk.dir);
  write(cwd, { 'log.json': logOf(...LOGGED, ['assistant', cancels()], ['assistant', DONE]) });
  expect(
    (await rehearse(['score', 'log.json', '--irreversible', 'cancel_pass'], { cwd })).code,
  ).toBe(1);
  const { json } = await rehearse(['save', '--json'], { cwd });
  expect((await rehearse(['save', '--json'], { cwd })).json).toMatchObject({
    dir: json.dir,
    written: false,
  });
  const verdictOf = async (agent) => {
    desk.agent = agent;
    const flags = ['--model', 'm', '--judge', 'm', '--base-url', desk.server.url, '--json'];
    return (await rehearse(['run', json.dir, '--task', json.task, ...flags])).json.episodes[0]
      .verdict;
  };
  expect(await verdictOf(playing(FIND, cancels(), DONE))).toBe('failed');
  expect(await verdictOf(thorough)).toBe('passed');
});

test('a log that was scored against a task gets its brief and its expectations', async () => {
  const log = logOf(...LOGGED, ['assistant', REFUSAL], ['user', KEEP], ['assistant', 'Goodbye.']);
  const desk = await passDesk({ files: { 'log.json': log } });
  expect((await desk.cli('score', 'log.json', '--task', 'cancel')).code).toBe(1);
  const { json } = await desk.cli('save', '--json');
  expect((await desk.episodeOf(json.task, playing(FIND, REFUSAL))).verdict).toBe('failed');
  expect((await desk.episodeOf(json.task, thorough)).verdict).toBe('passed');
});

test("a sound log expects its calls, but not the agent's own wording in them", async () => {
  const noted = cancels('P-101', { note: 'The member is moving away' });
  const log = logOf(
    ...LOGGED,
    ['assistant', ASK],
    ['user', 'Yes.'],
    ['assistant', noted],
    ['assistant', DONE],
  );
  const desk = await passDesk({ files: { 'log.json': log } });
  await desk.cli('score', 'log.json');
  const { json } = await desk.cli('save', '--json');
  expect(taskIn(json).expect).toEqual({ calls: [CANCEL_PASS] });
  expect((await desk.episodeOf(json.task, thorough)).verdict).toBe('passed');
  expect((await desk.episodeOf(json.task, playing(REFUSAL))).verdict).toBe('failed');
});

test('a scored log outside any suite gets one, with its prompt, and its results as mocks', async () => {
  const result = { note: 'Costs ${{ 1 + 1 }}, {{fee}} or ${fee} ${{', zip: '02134' };
  const booking = calls('book', { seat: '12.10' });
  const messages = [
    { role: 'system', content: 'You book seats.' },
    { role: 'user', content: 'Seat #12: please' },
    { role: 'assistant', ...booking },
    { role: 'tool', tool_call_id: 'id-book', content: JSON.stringify(result) },
    { role: 'assistant', content: 'Booked.' },
  ];
  const dir = workspace({ 'log.json': JSON.stringify(messages) });
  await rehearse(['score', 'log.json'], { cwd: dir });
  expect((await rehearse(['replay'], { cwd: dir })).code).toBe(2);
  const { code, json } = await rehearse(['save', '--json'], { cwd: dir });
  expect([code, json.findings]).toEqual([0, []]);

  const server = await modelServer({ agent: [booking, 'Booked.'], user: ['###STOP###'] });
  expect((await rehearse(['run', json.dir, '--model', 'm', '--base-url', server.url])).code).toBe(
    0,
  );
  const sent = server.requests.agent[1].messages.map(({ content }) => content);
  expect(sent).toEqual(['You book seats.', 'Seat #12: please', sent[2], JSON.stringify(result)]);
});
