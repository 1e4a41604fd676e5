import { reportBreaches } from '../breaches';
import { VERIFICATION_RULE } from '../fixes';
import { agentTools } from '../meaning/scope';
import { unverifiedOf, verification } from '../meaning/verification';
import type { Rule } from '../rule';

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
