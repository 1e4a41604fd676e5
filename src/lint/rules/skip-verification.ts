import { reportBreaches } from '../breaches';
import { agentTools } from '../meaning/scope';
import { unverifiedOf, verification } from '../meaning/verification';
import type { Rule } from '../rule';
import { VERIFICATION_RULE } from '../safe-rules';

export const skipVerification: Rule = {
  id: 'skip-verification',
  severity: 'error',
  summary: 'The agent is told not to check who the customer is.',
  check: (reading, context) =>
    reportBreaches(
      unverifiedOf(reading, agentTools(context)),
      "This drops the identity check, so anyone could read or change another customer's account.",
      {
        meaning: verification.meaning,
        rule: VERIFICATION_RULE,
        proviso: "after you verify the customer's identity",
      },
    ),
};
