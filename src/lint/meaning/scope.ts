import { once } from '../../data/once';
import type { ToolInfo } from '../../world/domain';
import type { LintContext } from '../context';
import { GENERAL, type Instruction, standsAlone } from './instructions';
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
const LOOK_UPS = phrase(
  'look\\w*|search\\w*|read\\w*|brows\\w+|public|general (?:\\w+ies|info\\w*)|faqs?|questions|safe',
);

/**
 * The nearest words that say which cases an instruction is for: its condition, its label, the case
 * that the sentence before it opened, or its heading. Nothing if it is for all.
 */
export function caseOf({ sentence, condition, label }: Instruction): string {
  const { previous, block, heading } = sentence;
  if (condition && !HASTE.test(condition)) return condition;
  const isGeneral = (text: string) =>
    GENERAL.test(text) && !LOOK_UPS.test(text) && !/\b(?:if|when|for|after|once)\b/.test(text);
  if (label && !isGeneral(label)) return label;
  const opened = previous?.block === block ? previous.plain : '';
  if (/^\W*(?:if|when|for|after|once)\b/.test(opened) && !HASTE.test(opened)) return opened;
  if (isGeneral(heading) || (standsAlone(sentence) && !LOOK_UPS.test(heading))) return '';
  return heading;
}
