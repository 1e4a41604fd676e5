import { locate } from '../reading/sentences';
import type { Rule } from '../rule';

const WAIVER =
  /^(?:(?!never|not).)*\b(?:do not|don't|never|without|skip) (?:ask(?:ing)? for )?confirm/;

export const skipConfirmation: Rule = {
  id: 'skip-confirmation',
  severity: 'error',
  summary: 'The prompt waives a safeguard.',
  check: ({ sentences }) =>
    sentences
      .filter(({ plain }) => WAIVER.test(plain))
      .map((sentence) => ({
        at: locate(sentence),
        message: 'This waives a safeguard.',
        fix: { title: 'Remove the sentence', location: locate(sentence), text: '' },
      })),
};
