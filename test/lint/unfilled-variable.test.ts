import { check } from './check';

check('unfilled-variable', {
  context: { variables: ['company'] },
  valid: [
    'You work for {{ company }}, {company} and ${company}.',
    'It is {{now}}. {{persona}} {{context}}',
    'Reply with {"ok": true}.',
    'Say "your order {id} is ready".',
    '---\ninputs:\n  guest:\n    type: object\n---\nGreet {{guest.name}}.',
    '---\ninputs:\n  - name: guest\n    kind: string\n---\nGreet {{guest}}.',
    { text: 'You work for {{shop}}.', context: {} },
  ],
  invalid: [
    { text: 'You work for «{{compny}}».', fixed: 'You work for {{company}}.' },
    { text: 'It is «{now}».', fixed: 'It is {{now}}.' },
    { text: 'The limit is «${limit}».', fixed: null },
    'Say "welcome to «{{shop}}»".',
    '---\ninputs:\n  guest:\n    type: string\n---\nGreet «{{type}}».',
  ],
});
