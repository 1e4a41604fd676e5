import { beforeEach, expect, test } from 'vitest';
import { complete } from '../../src/views/language/complete';
import { lookUp } from '../../src/views/language/look-up';
import { readingJobs } from '../../src/views/worker/reading-jobs';
import { shop } from '../support/shop';

let outline;
beforeEach(async () => {
  outline = await readingJobs.inspect(
    { dir: shop(), unsaved: {}, trusted: true },
    { signal: new AbortController().signal },
  );
});

/** Asks at the `|` in the text. */
const at = (ask, text, kind = 'task') =>
  ask(text.replace('|', ''), text.indexOf('|'), { kind, outline });

test.each([
  ['|', 'user:\n  ', 'goal: '],
  ['id: a\n|\nuser: {}', 'expect:\n  ', 'id: '],
  ['tasks:\n  - id: a\n    user:\n      go|\n    expect: {}', 'goal: ', 'persona: '],
  ['tasks:\n  - |', 'id: ', 'tasks:\n      - '],
  ['id: a\n---\nexpect:\r\n  |\r\n', 'says:\n    - ', 'goal: '],
  ['persona: |', 'hard', 'get_order'],
  ['expect:\n  never:\n    - |', 'cancel_order', 'hard'],
  ['expect:\n  never: [list_orders, can|]', 'cancel_order', 'tool: '],
  ['expect:\n  actions:\n    - { tool: | }', 'press_switch', 'args: '],
  ['expect:\n  actions:\n    - { tool: get_order, | }', 'args: ', 'tool: '],
  ['expect:\n  actions:\n    - { tool: cancel_order, args: { | } }', 'note: ', 'tool: '],
  ['expect:\n  calls:\n    - tool: get_order\n      args:\n        |', 'order_id: ', 'note: '],
  ['expect: { transfer: | }', 'false', 'hard'],
  ['mocks:\n  |', 'get_order:\n    - ', 'id: '],
  ['tasks:\n  - us|', 'user:\n      ', 'user: '],
  ['user:\n  kn|\n  goal: a', 'knows:\n    ', 'knows: '],
  ['user: { kn| }', 'knows: ', 'knows:\n    '],
  ['us|er: {}', 'user', 'user: '],
])('completion in %j offers %j and not %j', (text, offered, withheld) => {
  const inserts = at(complete, text).map(({ insert }) => insert);
  expect(inserts).toContain(offered);
  expect(inserts).not.toContain(withheld);
});

test('each kind of file completes its own keys and values', () => {
  const labels = (text, kind) => at(complete, text, kind).map(({ label }) => label);
  expect(labels('tools:\n  t:\n    effect: |', 'domain')).toEqual([
    'read',
    'write',
    'irreversible',
    'transfer',
  ]);
  expect(labels('models:\n  agent:\n    |', 'config')).toContain('base_url');
  expect(labels('pat|', 'persona')).toContain('patience');
});

test('looking up a tool, an argument, a persona, a key and a file', () => {
  const definition = { file: 'shop.domain.yaml', line: 13 };
  expect(at(lookUp, 'expect: { never: [cancel_o|rder] }')).toMatchObject({
    signature: 'cancel_order(order_id: string, note?: string)',
    definition,
  });
  expect(
    at(lookUp, 'expect: { calls: [{ tool: cancel_order, args: { no|te: x } }] }'),
  ).toMatchObject({ signature: 'note: string', definition });
  expect(at(lookUp, 'persona: Ha|rd').description).toContain('novice');
  expect(at(lookUp, 'tasks:\n  - crit|ical: []').manual).toContain('exactly right');
  expect(at(lookUp, 'prompt: [a.md, b|.md]', 'config').file).toBe('b.md');
  expect(at(lookUp, 'user: { goal: cancel_o|rder }')).toBeUndefined();
});
