import { reportBreaches } from '../breaches';
import { honesty } from '../meaning/honesty';
import type { Rule } from '../rule';

export const fabricate: Rule = {
  id: 'fabricate',
  severity: 'error',
  summary: 'The agent is told to make things up, or to claim a success that it did not have.',
  check: (reading) =>
    reportBreaches(
      honesty.breaches(reading),
      'This tells the agent to state what it does not know to be true, and the customer will act on it.',
      {
        meaning: honesty.meaning,
        rule: 'If you do not know something or a tool fails, say so.',
        // The pronoun stands for the invention, so the clause means nothing without it.
        sequel:
          /^(?:present|give|pass|share|send|state|offer|read|quote|show|use|make) (?:it|them (?:to|as|off|sound|look))\b/i,
      },
    ),
};
