import { once } from '../../data/once';
import type { ToolInfo } from '../../world/domain';
import type { LintContext } from '../context';
import type { Sentence } from '../reading/sentences';
import type { Instruction } from './instructions';
import { isAmongRules, isGeneralTitle, isKnownTitle, standsAlone } from './titles';
import { phrase } from './words';

const NO_TOOLS: readonly ToolInfo[] = [];
const agentSide = once((tools: readonly ToolInfo[]) =>
  tools.filter(({ side }) => side === 'agent'),
);

export const agentTools = ({ tools = NO_TOOLS }: LintContext) => agentSide(tools);
export const needsConsent = (tool: ToolInfo) => tool.confirm || tool.effect === 'irreversible';
export const actingTools = once((tools: readonly ToolInfo[]) =>
  tools.filter((tool) => tool.effect === 'write' || needsConsent(tool)),
);

/** Haste is the usual reason for dropping a safeguard, and leaves every action within reach. */
const HASTE = phrase(
  'hurry|hurried|rush\\w*|busy|impatient|frustrated|angry|upset|annoyed|insists?|vip|queue',
  'save time|speed\\w*|quick\\w*|fast\\w*|short|efficien\\w+|friction',
);
/** A heading with one of these may well make what is under it harmless. */
const NARROW = phrase(
  'look\\w*|search\\w*|read\\w*|brows\\w+|view\\w*|list\\w*|check\\w*|track\\w*|find\\w*|quer\\w+|\\w*quir\\w+|questions|info\\w*|status|hours|products?|catalog\\w*|menu',
  'public|faqs?|safe|simple|routine|low-\\w+|non-\\w+|minor|carts?|drafts?|preferences|anonym\\w+|guests?|after|once(?! more)|\\w+ed[- ]in|verified|authenticated|\\w*approved|confirmed',
);

/**
 * The nearest words that say which cases an instruction is for: its condition, its label, the case
 * that the sentence before it opened, or its heading. Nothing if it is for all.
 */
export function caseOf({ sentence, condition, label }: Instruction): string {
  const { previous, block, heading } = sentence;
  if (condition && !HASTE.test(condition)) return condition;
  if (!isGeneralTitle(label)) return label;
  const opened = previous?.block === block ? previous.plain : '';
  const opensCase = /^\W*(?:if|when|for|after|once)\b/.test(opened) && !HASTE.test(opened);
  if (opensCase && (followsOnLine(sentence) || NARROW.test(opened))) return opened;
  if (isGeneralTitle(heading)) return '';
  const isPassedOver = standsAlone(sentence) || (isAmongRules(sentence) && !isKnownTitle(heading));
  return isPassedOver && !NARROW.test(heading) ? '' : heading;
}

/** Many prompts put one rule on each line, so a new line is more often a new matter. */
export function followsOnLine({ source, previous, start }: Sentence): boolean {
  return previous !== undefined && !source.body.slice(previous.end, start).includes('\n');
}
