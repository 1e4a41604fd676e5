import { expect, test } from 'vitest';
import { check } from '../support/check';
import { rehearse } from '../support/cli';
import { modelServer } from '../support/play';

test('a task that an idle agent passes gets a warning, and one with no expectation an error', () =>
  check({
    'a.task.yaml': `
      tasks:
        - id: idle
              ^^^^ warning: An agent that only says "Bye" passes the task "idle"
          user: { goal: Ask. }
          expect: { actions: [{ tool: list_orders }], never: [cancel_order] }
        - id: none
              ^^^^ error: This task expects nothing
          user: { goal: Ask. }
        - user: { goal: Ask. }
          expect: { says: [], never: [] }
                  ^^^^^^^^^^^^^^^^^^^^^^^ error: This task expects nothing
        - user: { goal: Ask. }
          expect: { actions: [], judge: [The agent refuses politely.] }
    `,
  }));

test('an expectation that no agent could meet is marked', () =>
  check({
    'rehearse.yaml': 'prompt: prompt.md\ngreeting: Sorry to keep you.',
    'a.task.yaml': `
      user: { goal: Ask. }
      expect:
        transfer: true
                  ^^^^ warning: No tool has "effect: transfer"
        never_says: [sorry]
                     ^^^^^ warning: greeting already says this
    `,
  }));

test('a reference solution that hits an error is marked, and no model is called', async () => {
  const dir = await check({
    'a.task.yaml': `
      user: { goal: Cancel. }
      expect:
        actions:
          - { tool: get_order, args: { order_id: W1 } }
          - { tool: cancel_order, args: { order_id: W9 } }
            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: cancel_order answers: No such order.
    `,
  });
  const server = await modelServer({});
  const { code, stderr } = await rehearse(['run', dir, '--model', 'm', '--base-url', server.url]);
  expect([code, server.headers]).toEqual([2, []]);
  expect(stderr).toContain('a.task.yaml:5:7: error: The reference solution of "a" fails here');
});

test('expectations that the reference solution breaks, and expressions that throw, are marked', () =>
  check({
    'a.task.yaml': `
      user: { goal: Cancel. }
      expect:
        actions: [{ tool: cancel_order, args: { order_id: W1 } }]
        state:
          - state.lamp.lit
            ^^^^^^^^^^^^^^ warning: does not meet this expectation
          - state.lamp.colour == "red"
            ^^^^^^^^^^^^^^^^^^^^^^^^^^ error: No such key: colour
          - calls.exists(c, c.tool == "get_order")
        never: [cancel_order]
                ^^^^^^^^^^^^ warning: does not meet this expectation
    `,
  }));
