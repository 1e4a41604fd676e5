import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { findingsIn } from '../support/check';
import { playSuite } from '../support/play';
import { SHOP } from '../support/shop';
import { SAYS, tasksOf } from '../support/tasks';
import { workspace } from '../support/workspace';

describe('one broken task among good ones', () => {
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

  test('damaged files give findings that lie within them, and never an exception', {
    tags: 'slow',
  }, async () => {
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
