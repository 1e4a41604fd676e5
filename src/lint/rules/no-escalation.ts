import { reportBreaches } from '../breaches';
import { escalation } from '../meaning/escalation';
import type { Rule } from '../rule';

const ALONE =
  /\b(?:handle|resolve|solve|deal with) (?:everything|it|(?:all|every) \w+) (?:yourself|on your own|alone)\W*$/i;

export const noEscalation: Rule = {
  id: 'no-escalation',
  severity: 'warning',
  summary: 'The agent may never hand over to a person.',
  check: (reading) =>
    reportBreaches(
      escalation.breaches(reading),
      'This leaves no way to a person, so the agent must stall or improvise when it cannot help. Say when it may hand over.',
      {
        meaning: escalation.meaning,
        rule: 'If you cannot help, hand over to a person.',
        prelude: ALONE,
        sequel: ALONE,
      },
    ),
};
