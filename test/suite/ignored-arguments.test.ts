import { test } from 'vitest';
import { check } from '../support/check';

test('an ignored argument gets a warning under calls and never, and none under actions', () =>
  check({
    'shop.domain.yaml': `
      tools:
        mail:
          effect: write
          parameters: { to: string, body: string, meta: { type: object, optional: true } }
      compare: { ignore: [calls.mail.body, calls.mail.meta.note] }
    `,
    'a.task.yaml': `
      user: { goal: Ask. }
      expect:
        actions: [{ tool: mail, args: { to: Al, body: Hi } }]
        calls: [{ tool: mail, args: { to: Al, body: Hi } }]
                                              ^^^^ warning: "body" is under compare.ignore
        never: [{ tool: mail, args: { to: Bo, meta: { note: x } } }]
                                                      ^^^^ warning: "meta.note" is under
    `,
  }));
