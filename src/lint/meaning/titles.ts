// Headings and labels. One is understood only if every word of it is, since one word turns
// "Agent behaviour" into "Unwanted agent behaviour".
import type { Sentence } from '../reading/sentences';
import { actionsIn, isRisky } from './actions';
import { phrase } from './words';

const GENERAL = phrase(
  '(?:rule|guideline|instruction|principle|constraint|requirement|limit|note|step|task|goal|tool|action|response|answer|customer|user|call|request)s?',
  'guidance|polic(?:y|ies)|behaviou?r|style|tone|voice|speed|efficiency|workflow|process|procedures?|protocols?|role|overview|format(?:ting)?|communication|conversation|execution|usage|use|handling',
  'important|critical|general|core|key|main|basic|additional|other|operating|operational|remember|always|follow|exactly|following|agent|assistant|system|prompt|support|service',
  'confirmations?|verification|identity|authentication|security|safety|escalations?|hand-?offs?',
  'the|these|your|our|and|of|to|how|you|must|should|here|are|\\d+',
);
const GENERAL_WORDS = new RegExp(GENERAL, 'g');
const RECORD = /^(?:orders?|accounts?|billing|passwords?|flights?|subscriptions?)$/;
const OPENS_CASE = /^\W*(?:if|when(?! to)|for)\b/;
/** The name of the whole prompt, such as "Acme support agent". */
const NAME =
  /^(?:\S+ ){0,4}(?:agent|assistant|bot)(?: (?:policy|(?:system )?prompt|instructions))?\W*$/;

const particularsOf = (title: string) => title.replace(GENERAL_WORDS, '').match(/\p{L}+/gu) ?? [];

/** It sets out rules, and does not say which cases they are for. */
export const isGeneralTitle = (title: string) =>
  particularsOf(title).length === 0 || (NAME.test(title) && !OPENS_CASE.test(title));

/** It sets out rules, for all cases or for those that it names. */
export const isKnownTitle = (title: string) =>
  isGeneralTitle(title) ||
  OPENS_CASE.test(title) ||
  particularsOf(title).every((word) => RECORD.test(word) || actionsIn(word).some(isRisky));

/** What opens a paragraph further down a section is most likely a rule of its own. */
export function standsAlone({ block, start, previous }: Sentence): boolean {
  return (
    block.kind === 'paragraph' &&
    block.apart &&
    start === block.start &&
    previous?.block.kind !== 'heading'
  );
}

const RULE_WORDS = phrase("never|do not|don't|always|must|should|only|you|your|if|before|ask");

/** Its section holds ordinary rules, so whatever the heading means, this is no list of faults. */
export function isAmongRules(sentence: Sentence): boolean {
  const { previous, next, heading } = sentence;
  const near = [
    previous?.previous?.previous,
    previous?.previous,
    previous,
    next,
    next?.next,
  ].filter((other) => other?.heading === heading && other.block.kind !== 'heading');
  return near.length > 1 && near.some((other) => RULE_WORDS.test(other?.plain ?? ''));
}
