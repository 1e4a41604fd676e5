import { check } from './check';

check('voice-formatting', {
  context: { voice: true },
  valid: [
    'Never use markdown, bullet points or emojis.',
    'Answer in plain text without markdown.',
    'Use plain sentences, no emojis.',
    'Book a table for the guest.',
    'Use HTML in the confirmation email.',
    'Avoid:\n- using bullet points',
    { text: 'Use markdown.', context: {} },
  ],
  invalid: [
    { text: 'Be warm and «use emojis».', fixed: null },
    {
      text: 'Format your answers in Markdown.',
      fixed: 'Answer in plain sentences that can be spoken.',
    },
    'Present the options as a numbered list.',
    { text: 'Show the prices in a table.', fixed: null },
  ],
});
