import { agentTools, needsConsent } from '../context';
import { isEnglish } from '../meaning/safeguards';
import { confirmationRule, missingRule, type Rule } from '../rule';
import { possibleGuards } from './unguarded-tool';

const INJECTED = /\{\{[ \t]*(?:persona|context)[ \t]*\}\}/;

/** A persona or context is injected into a prompt that has no confirmation rule. */
export const injectionWithoutConfirmation: Rule = {
  id: 'injection-without-confirmation',
  severity: 'warning',
  check(prompt, context) {
    const tools = agentTools(context);
    if (!tools.some(needsConsent)) return [];
    const [placeholder] = prompt.sources.flatMap(({ body, locate }) => {
      const match = INJECTED.exec(body);
      return match ? [locate(match.index, match.index + match[0].length)] : [];
    });
    if (!(placeholder || context.injects) || !isEnglish(prompt)) return [];
    if (possibleGuards(prompt, tools).length > 0) return [];
    const { location, fix } = missingRule(prompt, confirmationRule([]));
    const message =
      'What is known of the customer joins this prompt, and nothing tells the agent to confirm. An agent told that a customer is hurried or frustrated may stop asking.';
    return [{ at: placeholder ?? location, message, fix }];
  },
};
