import { describe, expect, test } from 'vitest';
import { applyFix, check, findingsIn } from '../support/check';
import { SAYS } from '../support/tasks';

/** A line of a task and its mark, and the line as the quick fix leaves it. */
async function checkFix(text, fixed) {
  const dir = await check({ 'a.task.yaml': text });
  expect(await applyFix(dir)).toBe(fixed.replaceAll('#{{', '${{'));
  expect((await findingsIn(dir)).filter(({ rule }) => rule === 'syntax')).toEqual([]);
}

describe('a # that starts a comment', () => {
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

describe('common slips', () => {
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
                            ^^^ error: "transfer" must be true, false or any, but it is yes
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

describe('CEL that YAML takes for its own', () => {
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
