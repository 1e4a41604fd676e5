import { sentenceOf } from '../../../src/events/mental-model';

/**
 * The two files of a session. A row is `[who, what, labels, more]`: `g` or `f`; a message's words, or
 * `{ draw: canvas }` and the like; the ids of the three fields with spaces between; other keys of the entry.
 */
export function sessionFiles(stem, rows) {
  const entries = rows.map(entryOf);
  const of = (role) =>
    JSON.stringify(
      entries.filter((entry) => entry.role === role),
      null,
      2,
    );
  return {
    [`${stem}_guide_timeline.json`]: of('guide'),
    [`${stem}_follower_timeline.json`]: of('follower'),
  };
}

function entryOf([who, what, labels = '', more = {}], at) {
  const [type, canvas] = typeof what === 'string' ? ['message', ''] : Object.entries(what)[0];
  const ids = labels.split(' ');
  const fields = ['team_goal', 'partner_intent', 'self_reasoning'].map((field, n) => [
    field,
    ids[n] ? sentenceOf(field, ids[n]) : '',
  ]);
  return {
    role: who === 'g' ? 'guide' : 'follower',
    timestamp: new Date(Date.UTC(2026, 0, 1, 10, 0, at)).toISOString().replace('Z', '000Z'),
    action_type: type,
    action_content: type === 'message' ? what : '',
    map_canvas: canvas,
    drawing_accuracy: '',
    mental_model: { rationale: labels && 'on track', ...Object.fromEntries(fields) },
    ...more,
  };
}

export const FINE = 'clear understood executing';
export const TROUBLE = 'resolving misunderstood repairing';

export const SHORT = [
  ['g', 'go right 2', FINE],
  ['f', { draw: 'xx..\n....' }, FINE],
  ['g', 'no wait, go down', TROUBLE],
  ['f', { undo: '....\n....' }, TROUBLE],
  ['f', { draw: 'x...\nx...' }, FINE],
  ['f', 'done'],
];

export const times = (n, rows) => Array.from({ length: n }, () => rows).flat();
