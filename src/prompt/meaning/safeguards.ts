// Words that hint at a safe rule. They never raise a finding: they keep a rule from complaining of
// silence, and point a violation at a line.
import { memoize } from '../../base/data/memoize';
import type { ToolInfo } from '../../world/domain';
import type { ParsedPrompt, Sentence } from '../sentences';
import { actionsIn, isRisky, toolsOfKind } from './actions';
import { phrase } from './words';

const NOT_CONSENT =
  /\bconfirmation (?:numbers?|codes?|e-?mails?)|\bconfirm (?:the \w+'s|their) identity/g;
const CONSENT = phrase(
  'confirm\\w*|approv\\w+|consent\\w*|permission|agree\\w*|yes|go[- ]ahead|green light|sign[- ]?off',
  '(?:ask\\w*|check\\w*)(?: \\w+){0,2} (?:before|first|whether)|without (?:\\w+ )?(?:ask|check)ing|check\\w*(?: \\w+)? with',
);
const PERHAPS_CONSENT = phrase(
  CONSENT.source,
  'wait\\w*|sure|certain|ok|okay|accept\\w*|authori[sz]\\w+|proceed\\w*|explicit\\w*|double-check\\w*|ask (?:\\w+ ){0,2}if|say so',
);
const WITHHOLDS = phrase('before|until|unless|without|only|first|then');
const EVERYTHING = phrase(
  'any\\w*|all|every\\w*|each|other|such|these|those|same|actions?|changes|operations?|tools|etc|e\\.g',
);
const MAX_LIST = 30;

export const speaksOfConsent = ({ plain }: Sentence) =>
  CONSENT.test(plain.replace(NOT_CONSENT, ''));

/** "Before a refund, name the fee and let them decide" has no word for consent. */
export const maySpeakOfConsent = ({ plain }: Sentence) =>
  PERHAPS_CONSENT.test(plain.replace(NOT_CONSENT, '')) ||
  (WITHHOLDS.test(plain) && actionsIn(plain).some(isRisky));

/** How closely a rule on consent bears on a tool. At 0, it is plainly about other tools. */
export function relevance(sentence: Sentence, tool: ToolInfo, tools: readonly ToolInfo[]): number {
  const named = toolsOfKind(sentence.plain, tools);
  if (named.includes(tool)) return 3;
  if (toolsOfKind(contextOf(sentence), tools).includes(tool)) return 2;
  return named.length === 0 || EVERYTHING.test(sentence.plain) ? 1 : 0;
}

/** Its neighbours in the paragraph, what stands above it, and the list that it introduces. */
const contextOf = memoize(({ previous, next, block, plain, lead, heading }: Sentence) => {
  const near = [previous?.previous, previous, next].filter((other) => other?.block === block);
  for (let entry = next; entry?.lead === plain.trim() && near.length < MAX_LIST; entry = entry.next)
    near.push(entry);
  return [...near.map((other) => other?.plain), lead, heading].join('; ');
});

const ENGLISH =
  /\b(?:the|to|and|of|for|you|your|is|are|be|it|if|not|with|that|they|their|when|about|on|or|never|always)\b/g;

/** Patterns can tell that a rule is missing only from a prompt that is English throughout. */
export const isEnglish = memoize(({ sentences }: ParsedPrompt) => {
  let [all, english] = [0, 0];
  for (const { plain, block } of sentences) {
    const [count, known] = [plain.split(' ').length, plain.match(ENGLISH)?.length ?? 0];
    const isProse = block.kind === 'paragraph' && count > 6;
    if (/[^\P{L}\p{Script=Latin}]{4}/u.test(plain) || (isProse && known === 0)) return false;
    [all, english] = [all + count, english + known];
  }
  return english >= all / 10;
});
