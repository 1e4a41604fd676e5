import { listOf } from '../../text/wording';
import { defuse } from '../defuse';
import { confirmation } from '../meaning/confirmation';
import { agentTools, needsConsent } from '../meaning/scope';
import { firstOfEach } from '../meaning/statements';
import { waiversOf } from '../meaning/waivers';
import { locate } from '../reading/sentences';
import type { Rule } from '../rule';
import { confirmationRule } from '../safe-rules';

const REMEDY = {
  meaning: confirmation.meaning,
  rule: confirmationRule([]),
  proviso: 'after the customer has confirmed',
};

export const skipConfirmation: Rule = {
  id: 'skip-confirmation',
  severity: 'error',
  summary: 'The agent is told to act without asking first.',
  check(reading, context) {
    const waivers = firstOfEach(waiversOf(reading, agentTools(context)));
    return waivers.map((waiver) => {
      const names = waiver.tools.filter(needsConsent).map(({ name }) => name);
      const act = names.length > 0 ? `call ${listOf(names, 'or')}` : 'act';
      return {
        at: locate(waiver.sentence, waiver.span),
        message: `This lets the agent ${act} without the customer's yes, so a misunderstood request is carried out before anyone can stop it.`,
        fix: defuse(waiver, REMEDY, waivers.length === 1),
      };
    });
  },
};
