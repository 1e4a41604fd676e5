import { memoize } from '../../base/data/memoize';
import { listOf } from '../../base/text/wording';
import type { ToolInfo } from '../../world/domain';
import { actingTools, agentTools, needsConsent } from '../context';
import { isEnglish, maySpeakOfConsent, relevance } from '../meaning/safeguards';
import { confirmationRule, missingRule, type Rule } from '../rule';
import type { ParsedPrompt, Sentence } from '../sentences';
import { waiversOf } from './skip-confirmation';

/** No sentence tells the agent to ask before it uses an irreversible tool. */
export const unguardedTool: Rule = {
  id: 'unguarded-tool',
  severity: 'warning',
  check(prompt, context) {
    const tools = agentTools(context);
    if (!tools.some(needsConsent) || !isEnglish(prompt)) return [];
    const guards = possibleGuards(prompt, tools);
    const acting = actingTools(tools);
    const isGuarded = (tool: ToolInfo) => guards.some((one) => relevance(one, tool, acting) > 0);
    const names = tools
      .filter((tool) => needsConsent(tool) && !isGuarded(tool))
      .map(({ name }) => name);
    if (names.length === 0) return [];
    // A long list would be cut short, and leave some tools out.
    const { location, fix } = missingRule(prompt, confirmationRule(names.length > 5 ? [] : names));
    const message = `No sentence tells the agent to ask before it calls ${listOf(names, 'or')}, which ${names.length > 1 ? 'need' : 'needs'} the customer's consent.`;
    return [{ at: location, message, fix }];
  },
};

const hintsOf = memoize(({ sentences }: ParsedPrompt) => sentences.filter(maySpeakOfConsent));

/** Every sentence that could be a rule on consent. */
export function possibleGuards(prompt: ParsedPrompt, tools: readonly ToolInfo[]): Sentence[] {
  const waived = new Set(waiversOf(prompt, tools).map(({ sentence }) => sentence));
  return hintsOf(prompt).filter((sentence) => !waived.has(sentence));
}
