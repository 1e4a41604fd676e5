/** Parts of patterns, over the plain form of a sentence. A sentence's length is bounded. */

export const any = (...choices: string[]) => `(?:${choices.join('|')})`;

/** Matches any of the choices as whole words. */
export const phrase = (...choices: string[]) => new RegExp(`\\b${any(...choices)}(?!\\w)`);

const GRAMMAR = any(
  "not|no|never|nothing|none|nobody|neither|cannot|\\w+n't|only|if|unless|until|except|without",
  'is|are|was|were|has|have|will|would|can|may|must|should|who|which|but|while|after|(?<!at )once|again|twice',
);

/** One to `max` words, each after its space, of which none negates, limits or starts a clause. */
export const words = (max: number) => `(?: (?!${GRAMMAR}\\b)[\\w'$€£%/-]+){1,${max}}?`;

const PERSON = '(?:user|customer|caller|client|guest|member|patient|passenger)';
export const CUSTOMER = `(?:(?:(?:the|an?|any|every|all) )?${PERSON}s?|them|they|anyone|everyone)`;
export const CUSTOMERS = `(?:(?:(?:the|an?|any) )?${PERSON}(?:'s|s')?|their|anyone's)`;

export const AGENT = '(?:you|the (?:agent|assistant))';

export const FORBID = any(
  `(?:you )?(?:do not|don'?t|never)(?: ever)?`,
  `${AGENT} (?:(?:must|should|may|can|will) ?(?:not|never)|(?:mustn|shouldn|can)'t|(?:are|is) not (?:allowed|permitted) to)`,
  'under no circumstances(?: (?:should|may) you)?',
);

/** Forbids what follows, alone or as the second of two things. */
export const NEVER = `${FORBID}(?:${words(5)} or)??`;

/** Forbids what follows, or calls it needless. */
const NEED_NOT = any(
  "(?:there(?: is|'s) )?no need to|(?:you )?(?:do not|don'?t|never) (?:need to|have to|bother(?: to)?|waste time)|avoid",
  NEVER,
);

const NOT_NEEDED = "(?:is not|isn't|is never|are not) (?:needed|required|necessary)";

/** What may narrow an instruction, such as "before a refund". */
const SCOPE = `(?<scope>${any(
  ` (?:before|for|when|on|to(?! (?:any\\w*|the|an?|them)\\b))${words(8)}(?: (?:and|or) \\w+(?:s|ing))?`,
  '(?<=to confirm) (?:an? |the |any )?(?:anything|(?:cancellation|refund|payment|purchase|deletion)s?)',
)})?`;

/**
 * Drops a safeguard, which is named both as a `deed` and as a `thing`, or in one of the `other`
 * wordings. A pattern may hold it once, since it names the group `scope`.
 */
export function waived(deed: string, thing: string, ...other: string[]): string {
  const needless = `no ${thing} (?:is )?(?:needed|required|necessary)|${thing} ${NOT_NEEDED}`;
  return any(`${NEED_NOT} ${deed}`, needless, ...other) + SCOPE;
}
