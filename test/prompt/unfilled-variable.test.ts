import { check } from './check';

check('unfilled-variable', {
  context: { variables: ['company'] },
  valid: [
    'You work for {{ company }}, {company} and ${company}.',
    'It is {{now}}. {{persona}} {{context}}',
    'Reply with {"ok": true}.',
    'Say "your order {id} is ready".',
    'Reply with {{"ok": true, "shop": "{company}"}}.',
    'The fee is ${{company}}.',
    { text: 'You work for {{shop}}.', context: {} },
  ],
  invalid: [
    { text: 'You work for «{{compny}}».', fixed: 'You work for {{company}}.' },
    { text: 'It is «{now}».', fixed: 'It is {{now}}.' },
    { text: 'The limit is «${limit}».', fixed: null },
    'Say "welcome to «{{shop}}»".',
    '---\ninputs:\n  guest:\n    type: string\n---\nGreet «{{guest}}».',
    'Greet «{{ $node["Form"].json.guest }}».',
    'Greet «{{guest|default("you")}}».',
    'It is «{{ clock.read() }}».',
    { text: 'You work for «{{{company}}}».', fixed: 'You work for {{company}}.' },
    'Greet «{{#sys.guest#}}».',
    '«{%- for dish in menu %}»Offer it.{% endfor %}',
    '«{{#if member}}»Waive the fee.{{else}}Charge it.{{/if}}',
    '«{# Not for the model. #}»',
  ],
});
