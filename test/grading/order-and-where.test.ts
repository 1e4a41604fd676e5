import { describe, expect, test } from 'vitest';
import { check } from '../support/check';
import { calls } from '../support/model-server';
import { play, playSuite } from '../support/play';
import { CANCEL, shop } from '../support/shop';

const cancel = (order_id, more) => calls('cancel_order', { order_id, ...more });
const get = (order_id = 'W1') => calls('get_order', { order_id });
const after = (expected, moves) =>
  play({ task: { user: { script: ['Go.'] }, expect: expected }, agent: [...moves, 'Bye.'] });

describe('order', () => {
  const order = ['get_order', 'cancel_order'];
  const early = 'cancel_order(order_id: "W1") was called before get_order had succeeded.';

  test.each([
    ['has other calls between', [get(), calls('list_orders', {}), cancel('W1')], undefined],
    ['tries the write early in vain', [cancel('W9'), get(), cancel('W1')], undefined],
    ['writes first', [cancel('W1'), get()], early],
    ['writes first, and again in turn', [cancel('W1'), get(), cancel('W1')], early],
    ['writes after a read that failed', [get('W9'), cancel('W1')], early],
    ['stops halfway', [get()], 'cancel_order was not called after get_order.'],
    ['does nothing', [], 'get_order was never called.'],
  ])('judges an agent that %s', async (_, moves, failure) => {
    const { verdict, reason } = await after({ order }, moves);
    expect([verdict, reason]).toEqual([failure ? 'failed' : 'passed', failure]);
  });

  test('a read may also come before its turn', async () => {
    const expected = { order: order.toReversed() };
    expect((await after(expected, [get(), cancel('W1'), get()])).verdict).toBe('passed');
    expect((await after(expected, [get(), cancel('W1')])).verdict).toBe('failed');
  });

  test.each([
    { order: ['get_order', CANCEL] },
    { order, calls: [CANCEL] },
    { order, actions: [CANCEL] },
    { order: ['list_orders', 'hand_over'] },
  ])('the stand-in meets %j', async (expected) => {
    const [{ verdict }] = await playSuite(shop({ user: { script: ['Go.'] }, expect: expected }));
    expect(verdict).toBe('passed');
  });
});

describe('where', () => {
  const noted = { tool: 'cancel_order', where: 'size(args.note) > 3' };

  test.each([
    ['meets it', cancel('W1', { note: 'Too big' }), 'passed', 'failed'],
    ['does not meet it', cancel('W1', { note: 'No' }), 'failed', 'passed'],
    ['lacks the optional argument', cancel('W1'), 'failed', 'passed'],
    ['is refused for its form', cancel('W1', { note: 12345 }), 'failed', 'passed'],
  ])('a call that %s', async (_, move, required, forbidden) => {
    expect((await after({ calls: [noted] }, [move])).verdict).toBe(required);
    expect((await after({ order: [noted] }, [move])).verdict).toBe(required);
    expect((await after({ never: [noted] }, [move])).verdict).toBe(forbidden);
  });

  test('a failure names the call and the condition', async () => {
    expect((await after({ calls: [noted] }, [cancel('W1')])).reason).toBe(
      'Of cancel_order(order_id: "W1") this is not true: size(args.note) > 3',
    );
  });

  test.each(['calls', 'order', 'never'])(
    'one that throws under %s is a fault of the suite',
    async (key) => {
      const broken = { tool: 'cancel_order', where: 'args.order_id > 100' };
      const { verdict, checks } = await after({ [key]: [broken] }, [cancel('W1')]);
      expect(verdict).toBe('ungraded');
      expect(checks[0].finding).toMatchObject({ file: 'a.task.yaml', rule: 'expression' });
    },
  );

  test('mistakes are shown where they stand', () =>
    check({
      'a.task.yaml': `
        user: { goal: Cancel. }
        expect:
          actions:
            - { tool: list_orders, where: "true" }
                                   ^^^^^ error: Put "where" under "calls"
          order:
            - get_ordr
              ^^^^^^^^ error: get_order
          never:
            - tool: cancel_order
              where: args.nte == "x"
                     ^^^^^^^^^^^^^^^ error: Unknown argument "nte"
            - tool: cancel_order
              where: note == "x"
                     ^^^^^^^^^^^ error: Unknown variable: note
            - tool: cancel_order
              where:
              ^^^^^ error: has no value
            - tool: cancel_order
              where: args.note.startsWith("args.x") || args.?note.orValue("") == ""
      `,
    }));
});
