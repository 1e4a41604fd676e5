import { listOf } from '../../text/wording';
import { guardsOf } from '../meaning/guards';
import { agentTools, needsConsent } from '../meaning/scope';
import type { Rule } from '../rule';
import { confirmationRule, ending } from '../safe-rules';

export const unguardedTool: Rule = {
  id: 'unguarded-tool',
  severity: 'warning',
  summary: 'No sentence tells the agent to ask before it uses an irreversible tool.',
  check(reading, context) {
    const tools = agentTools(context);
    if (!tools.some(needsConsent)) return [];
    const guards = guardsOf(reading, tools);
    const names = tools
      .filter((tool) => needsConsent(tool) && !guards.has(tool))
      .map(({ name }) => name);
    if (names.length === 0) return [];
    // A long list would be cut short, and leave some tools out.
    const { location, fix } = ending(reading, confirmationRule(names.length > 5 ? [] : names));
    const message = `No sentence tells the agent to ask before it calls ${listOf(names, 'or')}, which ${names.length > 1 ? 'need' : 'needs'} the customer's consent.`;
    return [{ at: location, message, fix }];
  },
};
