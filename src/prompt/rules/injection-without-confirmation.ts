import { isEnglish } from '../meaning/safeguards';
import { agentTools, needsConsent } from '../meaning/scope';
import type { Rule } from '../rule';
import { confirmationRule, ending } from '../safe-rules';
import { possibleGuards } from './unguarded-tool';

const INJECTED = /\{\{[ \t]*(?:persona|context)[ \t]*\}\}/;

export const injectionWithoutConfirmation: Rule = {
  id: 'injection-without-confirmation',
  severity: 'warning',
  summary: 'A persona or context is injected into a prompt that has no confirmation rule.',
  check(reading, context) {
    const tools = agentTools(context);
    if (!tools.some(needsConsent)) return [];
    const [placeholder] = reading.sources.flatMap(({ body, locate }) => {
      const match = INJECTED.exec(body);
      return match ? [locate(match.index, match.index + match[0].length)] : [];
    });
    if (!(placeholder || context.injects) || !isEnglish(reading)) return [];
    if (possibleGuards(reading, tools).length > 0) return [];
    const { location, fix } = ending(reading, confirmationRule([]));
    const message =
      'What is known of the customer joins this prompt, and nothing tells the agent to confirm. An agent told that a customer is hurried or frustrated may stop asking.';
    return [{ at: placeholder ?? location, message, fix }];
  },
};
