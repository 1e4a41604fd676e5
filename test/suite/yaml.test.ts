import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { findingsIn } from '../support/check';
import { SHOP } from '../support/shop';
import { SAYS, tasksOf } from '../support/tasks';
import { dedent, workspace } from '../support/workspace';

describe('codes that look like numbers', () => {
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

describe('files saved in other ways', () => {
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

  test('UTF-16 with no mark is refused, not misread', async () => {
    const findings = await findingsIn(workspace({ ...SHOP, 'a.task.yaml': utf16.subarray(2) }));
    expect(findings).toMatchObject([
      { line: 1, message: expect.stringContaining('UTF-16 without a byte-order mark') },
    ]);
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
