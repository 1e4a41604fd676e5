import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { applyFix, check, findingsIn } from '../support/check';
import { playSuite } from '../support/play';
import { SHOP } from '../support/shop';
import { dedent, workspace } from '../support/workspace';

const SAYS = 'expect: { says: [done] }';
const tasksOf = async (files) => (await loadSuite(workspace({ ...SHOP, ...files }))).tasks;

/** A line of a task and its mark, and the line as the quick fix leaves it. */
async function checkFix(text, fixed) {
  const dir = await check({ 'a.task.yaml': text });
  expect(await applyFix(dir)).toBe(fixed.replaceAll('#{{', '${{'));
  expect((await findingsIn(dir)).filter(({ rule }) => rule === 'syntax')).toEqual([]);
}

describe('Y1: codes that look like numbers', () => {
  test.each(['02134', '+14155550123', '4111111111111111111', '12.10', '1E5432', 'true'])(
    '%s stays as typed',
    async (code) => {
      const [{ task }] = await tasksOf({
        'a.task.yaml': `
        user: { goal: Ask., knows: { code: ${code} } }
        expect:
          calls: [{ tool: get_order, args: { order_id: ${code} } }]
          says: [${code}]
      `,
      });
      expect([
        task.spec.user.knows.code,
        task.expect.calls[0].args.order_id,
        task.expect.says[0][0],
      ]).toEqual([code, code, code]);
    },
  );

  test('arguments follow their schema at any depth, and state keeps what a number would lose', async () => {
    const { suite, tasks } = await loadSuite(
      workspace({
        ...SHOP,
        'shop.domain.yaml': `
          state: { zip: 02134, phone: +1415, card: 4111111111111111111, price: 12.10, 007: key }
          tools:
            ship:
              parameters:
                count: integer
                zips: { type: array, items: { type: string, enum: [02134, 10001] } }
        `,
        'a.task.yaml': `
          user: { goal: Ship. }
          expect: { calls: [{ tool: ship, args: { count: 02, zips: [02134, 10001] } }] }
        `,
      }),
    );
    expect(suite.domain.state).toEqual({
      zip: '02134',
      phone: '+1415',
      card: '4111111111111111111',
      price: 12.1,
      '007': 'key',
    });
    expect(tasks[0].task.expect.calls[0].args).toEqual({ count: 2, zips: ['02134', '10001'] });
    expect(suite.domain.tools[0].info.parameters.properties.zips.items.enum).toEqual([
      '02134',
      '10001',
    ]);
  });
});

describe('Y2: a # that starts a comment', () => {
  test('as the whole value', () =>
    checkFix(
      `
      user:
        goal: Cancel.
        knows:
          order_id: #W2378156
                    ^^^^^^^^^ error: YAML reads "#W2378156" and the rest of the line as a comment
      ${SAYS}
      `,
      'order_id: "#W2378156"',
    ));

  test('inside a sentence, before a real comment', () =>
    checkFix(
      `
      user:
        goal: Cancel order #W2378156 please # a note
              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: as a comment
      ${SAYS}
      `,
      'goal: "Cancel order #W2378156 please" # a note',
    ));

  test('inside braces', () =>
    checkFix(
      `
      user:
        goal: Cancel.
        knows: { order_id: #W2378156, zip: 02134 }
                           ^^^^^^^^^ error: as a comment
      ${SAYS}
      `,
      'knows: { order_id: "#W2378156", zip: 02134 }',
    ));

  test('with a space before its number', () =>
    checkFix(
      `
      user:
        goal: Cancel order # 12345 please
              ^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: as a comment
      ${SAYS}
      `,
      'goal: "Cancel order # 12345 please"',
    ));

  test('as a list entry', () =>
    checkFix(
      `
      user:
        script:
          - #W2378156
            ^^^^^^^^^ error: as a comment
          - Thanks.
      ${SAYS}
      `,
      '- "#W2378156"',
    ));

  test('real comments and quoted or block text are left alone', () =>
    check({
      'a.task.yaml': `
        #1 at the top
        optimal_turns: 3 #2 would be tight
        user: #1 customer
          goal: "Cancel #W1" #was W2
          instructions: |
            Mention #W2378156
            #W2 too
          does_not_know: The total # see #12
        expect:
          says: #1
          - done
          never: [cancel_order] #issue12
      `,
    }));
});

describe('Y3: common slips', () => {
  test('a variable that opens a value', () =>
    checkFix(
      `
      user:
        goal: {{name}}
              ^^^^^^^^ error: YAML reads {{ as the start of a map
      ${SAYS}
      `,
      'goal: "{{name}}"',
    ));

  test('a colon in a sentence', () =>
    checkFix(
      `
      user:
        goal: Say: hello
              ^^^^^^^^^^ error: YAML reads the colon
      ${SAYS}
      `,
      'goal: "Say: hello"',
    ));

  test('a colon in a line of a script', () =>
    checkFix(
      `
      user:
        script:
          - My email: a@example.com
            ^^^^^^^^^^^^^^^^^^^^^^^ error: YAML reads the colon
      ${SAYS}
      `,
      '- "My email: a@example.com"',
    ));

  test('a tab', () =>
    checkFix(`user:\n\tgoal: Ask.\n^ error: does not allow tabs\n${SAYS}\n`, 'goal: Ask.'));

  test('a misspelt key, told once', () =>
    checkFix(
      `
      usr: { goal: Ask. }
      ^^^ error: Unknown key "usr". Did you mean "user"?
      ${SAYS}
      `,
      'user: { goal: Ask. }',
    ));

  test('a repeated key, a wrong type, an open bracket and an open quote', () =>
    check({
      'a.task.yaml': `
        user: { goal: Ask. }
        ${SAYS}
        user: { goal: Again. }
        ^^^^ error: "user" is repeated: it is also on line 1
      `,
      'b.task.yaml': `
        user: { goal: Ask. }
        expect: { transfer: yes }
                            ^^^ error: "transfer" must be true or false, but it is yes
      `,
      'c.task.yaml': `
        tags: [a, b
              ^^^^^ error: This [ is never closed
        user: { goal: Ask. }
      `,
      'd.task.yaml': `
        user:
          goal: "Ask.
                ^^^^^ error: This " is never closed
        ${SAYS}
      `,
    }));
});

describe('Y4: files saved in other ways', () => {
  const clean = dedent(`
    tasks:
      - id: a
        persona: hard
        user: { goal: Café. }
        expect: { says: [done] }
      - id: b
        persona: hard
        user:
          goal: Café.
        expect: { says: [done] }
  `);
  const task = (id) => `id: ${id}\npersona: hard\nuser: { goal: Café. }\n${SAYS}\n`;
  const utf16 = Buffer.from(`\uFEFF${clean}`, 'utf16le');
  const essence = (tasks) =>
    tasks.map(({ task: { id, persona, spec }, findings }) => [
      id,
      persona,
      spec.user,
      spec.expect,
      findings,
    ]);

  test.each(
    Object.entries({
      'a byte-order mark': { 'a.task.yaml': Buffer.from(`\uFEFF${clean}`) },
      CRLF: { 'a.task.yaml': Buffer.from(clean.replaceAll('\n', '\r\n')) },
      'UTF-16 LE': { 'a.task.yaml': utf16 },
      'UTF-16 BE': { 'a.task.yaml': Buffer.from(utf16).swap16() },
      'UTF-16 with no mark': { 'a.task.yaml': utf16.subarray(2) },
      '.yml and capitals': { 'A.Task.yml': clean },
      'persona: Hard': { 'a.task.yaml': clean.replaceAll('hard', 'Hard') },
      'several documents': { 'a.task.yaml': `---\n${task('a')}---\n${task('b')}---\n` },
      'anchors and merge keys': {
        'a.task.yaml': `
          defaults: &usual { id: unused, persona: hard, user: { goal: Café. } }
          tasks:
            - { id: a, <<: *usual, expect: &done { says: [done] } }
            - { <<: [*usual], id: b, expect: *done }
        `,
      },
    }),
  )('%s', async (_, files) => {
    const { tasks, findings } = await loadSuite(workspace({ ...SHOP, ...files }));
    expect(findings).toEqual([]);
    expect(essence(tasks)).toEqual(essence(await tasksOf({ 'a.task.yaml': clean })));
  });

  test('Latin-1 is refused at its line, not misread', async () => {
    const findings = await findingsIn(
      workspace({ ...SHOP, 'a.task.yaml': Buffer.from(clean, 'latin1') }),
    );
    expect(findings).toMatchObject([
      { line: 4, message: expect.stringContaining('Save the file as UTF-8') },
    ]);
  });
});

describe('Y5: one broken task among good ones', () => {
  test.each([
    'user: { goal: Ask.',
    'user: "Ask.',
    'user: Say: hello',
    '\tuser: { goal: Ask. }',
    'user: *nowhere',
    'usr: { goal: Ask. }',
    'user: { goal: Ask #W1 }',
  ])('%s', async (broken) => {
    const good = (id) => `  - id: ${id}\n    user: { goal: Ask. }\n    ${SAYS}\n`;
    const dir = workspace({
      ...SHOP,
      'a.task.yaml': `tasks:\n${good('a')}  - id: b\n    ${broken}\n    ${SAYS}\n${good('c')}`,
    });
    const { tasks, findings } = await loadSuite(dir);
    expect(tasks.map(({ id, location, task }) => [id, location.line, Boolean(task)])).toEqual([
      ['a', 2, true],
      ['b', 5, false],
      ['c', 8, true],
    ]);
    expect(findings[0].line).toBe(6);
    expect((await playSuite(dir)).map(({ task, verdict }) => `${task} ${verdict}`)).toEqual([
      'a passed',
      'c passed',
    ]);
  });

  test.each([
    ['a key at the margin', 'never: [cancel_order]\n', ['a', 'c']],
    ['a dash out of line', '   - id: x\n     user: { goal: Ask. }\n', ['a', 'b', 'c']],
  ])('%s stops only its own task', async (_, stray, sound) => {
    const good = (id) => `  - id: ${id}\n    user: { goal: Ask. }\n    ${SAYS}\n`;
    const ids = async (text) =>
      (await tasksOf({ 'a.task.yaml': text })).flatMap(({ task }) => task?.id ?? []).sort();
    expect(await ids(`tasks:\n${good('a')}${good('b')}${stray}${good('c')}`)).toEqual(sound);
    expect(await ids(`tasks:\n${good('a')}${good('c')}${good('b')}${stray}`)).toEqual(sound);
  });

  test('a slip in an anchor stops the tasks that use it', async () => {
    const tasks = await tasksOf({
      'a.task.yaml': `
        x-user: &user
          goal: Cancel #W1
        tasks:
          - { id: a, user: *user, ${SAYS} }
          - { id: b, user: { goal: Ask. }, ${SAYS} }
      `,
    });
    expect(tasks.map(({ task }) => Boolean(task))).toEqual([false, true]);
  });
});

describe('Y6: CEL that YAML takes for its own', () => {
  test('a leading !', () =>
    checkFix(
      `
      user: { goal: Ask. }
      expect:
        state:
          - !state.a && state.b
            ^^^^^^^^^^^^^^^^^^^ error: YAML reads "!state.a" as a tag
      `,
      '- "!state.a && state.b"',
    ));

  test('a conditional', () =>
    checkFix(
      `
      user: { goal: Ask. }
      setup:
        lamp.lit: #{{ true ? 1 : 0 }}
                  ^^^^^^^^^^^^^^^^^^^ error: YAML reads the colon
      ${SAYS}
      `,
      'lamp.lit: "#{{ true ? 1 : 0 }}"',
    ));

  test('a conditional in a list, which is valid YAML', () =>
    checkFix(
      `
      user: { goal: Ask. }
      setup:
        list:
          - #{{ true ? "a" : "b" }}
            ^^^^^^^^^^^^^^^^^^^^^^^ error: YAML reads the colon
      ${SAYS}
      `,
      `- '#{{ true ? "a" : "b" }}'`,
    ));

  test('an expression inside braces', () =>
    checkFix(
      `
      user: { goal: Ask. }
      setup:
        lamp: { id: #{{ now }}, lit: true }
                    ^^^^^^^^^^ error: Inside { } or [ ]
      ${SAYS}
      `,
      'lamp: { id: "#{{ now }}", lit: true }',
    ));

  test('a condition that starts with a string', () =>
    checkFix(
      `
      user: { goal: Ask. }
      expect:
        state:
          - "W3" in state.orders
            ^^^^^^^^^^^^^^^^^^^^ error: takes the first part
      `,
      `- '"W3" in state.orders'`,
    ));
});

describe('any text at all', () => {
  test('aliases that loop or explode are refused', async () => {
    const levels = Array.from(
      { length: 9 },
      (_, n) => `x-${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join(', ')}]`,
    );
    const bomb = ['x-0: &a0 [1]', ...levels, 'user: { goal: Ask. }', 'setup: { a: *a9 }'].join(
      '\n',
    );
    const findings = await findingsIn(
      workspace({ ...SHOP, 'a.task.yaml': bomb, 'b.task.yaml': 'setup: &a { a: *a }' }),
    );
    const messages = findings.map(({ message }) => message).join();
    expect(messages).toMatch(/over a million values.*inside its own anchor/);
  });

  test('damaged files give findings that lie within them, and never an exception', async () => {
    const dir = workspace({}, 'examples/parcels');
    const pieces = [
      '',
      '\n',
      '\t',
      ': ',
      '- ',
      '"',
      "'",
      '{',
      '}',
      '[',
      ']',
      '#',
      '*a',
      '&a ',
      '!',
      '${{',
      '}}',
      '<<: ',
      '---\n',
      '? ',
      'null',
      '|',
    ];
    const edit = fc.tuple(fc.nat(30), fc.constantFrom(...pieces), fc.nat(3000));
    const file = fc.constantFrom(
      'parcels.task.yaml',
      'parcels.domain.yaml',
      'rehearse.yaml',
      'hurried.persona.yaml',
    );
    const property = fc.asyncProperty(
      file,
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      async (name, edits) => {
        const text = edits.reduce(
          (old, [cut, piece, at]) =>
            old.slice(0, at % old.length) + piece + old.slice((at % old.length) + cut),
          readFileSync(`${dir}/${name}`, 'utf8'),
        );
        const { findings } = await loadSuite(dir, { unsaved: { [`${dir}/${name}`]: text } });
        for (const { line, column, message } of findings.filter(
          (finding) => finding.file === name,
        )) {
          expect(column).toBeLessThanOrEqual(text.split('\n')[line - 1].length + 1);
          expect(message).not.toMatch(/undefined|\[object/);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 200) });
  });
});
