import { check } from './check';

check('voice-read-back', {
  context: { voice: true },
  valid: [
    'Read the order number back to the caller.',
    'Repeat names and dates before you use them.',
    'Confirm the spelling of the surname.',
    'Never use a code without reading it back.',
    'Wiederhole jede Nummer, bevor du sie verwendest.',
    { text: 'Be brief.', context: {} },
  ],
  invalid: ['You take calls.\n«Be brief.»', 'Say that we will call back.'],
});
