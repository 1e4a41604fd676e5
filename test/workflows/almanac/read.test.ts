import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readSessions } from '../../../src/formats/almanac/read';
import { workspace } from '../../support/workspace';
import { FINE, SHORT, sessionFiles } from './support';

const stepsOf = (files) => readSessions(workspace(files)).sessions[0].steps;
const contents = (rows) => stepsOf(sessionFiles('s', rows)).map(({ action }) => action.content);
const at = (timestamp) => ({ timestamp });

it('merges the two files, and makes strokes of canvases', () => {
  expect(contents([...SHORT, ['f', { reset: '' }], ['f', { draw: '' }]])).toEqual([
    'go right 2',
    '0,0 0,1',
    'no wait, go down',
    '0,0 0,1',
    '0,0 1,0',
    'done',
    '0,0 1,0',
    '',
  ]);
});

it('works out the canvas of an undo that has none', () => {
  const rows = [{ draw: 'x..' }, { draw: 'xx.' }, { undo: '' }, { draw: 'x.x' }];
  expect(contents(rows.map((what) => ['f', what]))).toEqual(['0,0', '0,1', '0,1', '0,2']);
});

it('orders by the microsecond and across zones, with the guide first at equal times', () => {
  expect(
    contents([
      ['g', 'second', '', at('2026-01-01T10:00:00.000200Z')],
      ['f', 'first', '', at('2026-01-01T11:00:00.000100+01:00')],
      ['f', 'fourth', '', at('2026-01-01T10:00:01')],
      ['g', 'third', '', at('2026-01-01T10:00:01.000000Z')],
    ]),
  ).toEqual(['first', 'second', 'third', 'fourth']);
});

it('reads an unknown label as other, and leaves a missing one out', () => {
  const mental_model = { team_goal: 'Bored', partner_intent: '', self_reasoning: null };
  const steps = stepsOf(
    sessionFiles('s', [
      ['g', 'a', '', { mental_model }],
      ['f', 'b', '', { mental_model: '' }],
    ]),
  );
  expect(steps.map(({ labels }) => labels)).toEqual([{ team_goal: 'other' }, {}]);
});

it.each([
  [
    'a BOM and CRLF',
    (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n').replaceAll('\\n', '\\r\\n')}`),
  ],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('reads %s', (_, save) => {
  const files = sessionFiles('s', SHORT);
  const saved = Object.entries(files).map(([name, text]) => [name, save(text)]);
  expect(stepsOf(Object.fromEntries(saved))).toEqual(stepsOf(files));
});

it('takes the condition from the folder, and tells namesakes apart', () => {
  const dir = workspace({
    ...sessionFiles('notvisible_data/a/s', SHORT),
    ...sessionFiles('visible_data/s', SHORT),
    ...sessionFiles('t', SHORT),
    't_guide_profile.txt': 'A sailor.\n',
    '._t_guide_timeline.json': 'shadow',
  });
  expect(readSessions(dir)).toMatchObject({
    problems: [],
    sessions: [
      { id: 't', visible: undefined, profiles: { guide: 'A sailor.' } },
      { id: 's', visible: false },
      { id: 's-2', visible: true },
    ],
  });
  expect(readSessions(join(dir, 'visible_data/s_follower_timeline.json')).sessions).toMatchObject([
    { id: 's', visible: true },
  ]);
});

it('names each broken file and entry with its place, and reads the rest', () => {
  const dir = workspace({
    ...sessionFiles('cut', SHORT),
    'cut_guide_timeline.json': '[\n{"role": "gui',
    'lone_guide_timeline.json': '[]',
    ...sessionFiles('object', SHORT),
    'object_follower_timeline.json': '{}',
    ...sessionFiles('rest', [
      ['g', 'a', FINE, { action_type: 'wave' }],
      ['f', 'b', FINE, at('noon')],
      ['f', 'c'],
    ]),
  });
  const { sessions, problems } = readSessions(dir);
  expect(sessions.map(({ steps }) => steps.map(({ action }) => action.content))).toEqual([
    ['b', 'c'],
  ]);
  expect(problems.map((line) => line.slice(dir.length + 1))).toEqual([
    'cut_guide_timeline.json:2:10: The JSON stops half-way: the file has been cut short. The session is left out.',
    "lone_guide_timeline.json: The follower's timeline is not beside it. The session is left out.",
    'object_follower_timeline.json:1:1: A timeline is a JSON array of actions. The session is left out.',
    'rest_guide_timeline.json:2:3: The action_type "wave" is not message, call, draw, erase, undo or reset. The action is left out.',
    'rest_follower_timeline.json:2:3: The timestamp "noon" is not in ISO 8601. The action is kept beside its neighbour.',
  ]);
});
