import { DIGIT_NAMES } from '../../../base/words/number-words';

// Words that other languages use as often, such as "a", "no", "in" and "me", are left out.
const COMMON = new Set([
  ...`the and you your my it its it's i'm i'd i'll that that's this what with for of to is are have
  has can could would please yes not don't thanks thank sorry sure okay hi hello how why when from
  they we our just like need want order number name email zip code address phone account dot dash at
  go ahead all right be about there here one now`.split(/\s+/),
  ...DIGIT_NAMES,
]);
const PLAIN_WORD = /(?<!\S)\p{L}[\p{Ll}\p{Lo}'’]+(?=[,.!?:;]*(?!\S))/gu;
const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]/u;

export function isCommon(word: string): boolean {
  return COMMON.has(word.toLowerCase().replace('’', "'"));
}

/** A bare name or id has no language, and counts as English. */
export function seemsEnglish(text: string): boolean {
  const words = text.replaceAll(' as in ', ' the ').match(PLAIN_WORD) ?? [];
  const common = words.filter(isCommon).length;
  if (common > 0 && common * 7 >= words.length) return true;
  return !OTHER_SCRIPT.test(text) && words.filter((word) => word >= 'a').length < 2;
}
