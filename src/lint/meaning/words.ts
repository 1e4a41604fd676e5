/** Parts of patterns, over the plain form of a sentence. A sentence's length is bounded. */

export const any = (...choices: string[]) => `(?:${choices.join('|')})`;

/** Up to `most` words of the same clause, each followed by its space. */
export const gap = (most: number) => `(?:[\\w'$/-]+ ){0,${most}}?`;

/** Any run of the given words, each followed by its space. No two choices may overlap. */
export const some = (...choices: string[]) => `(?:${any(...choices)} )*`;

/** Matches any of the choices as whole words. */
export const phrase = (...choices: string[]) => new RegExp(`\\b${any(...choices)}(?!\\w)`);

export const CUSTOMER = any(
  '(?:user|customer|caller|client|guest|member|patient|passenger|travell?er|rider|shopper|employee|subscriber)s?',
  'account (?:holder|owner)s?',
  'person|people',
);
export const THE_CUSTOMER = any(
  `${some('the|an?|any|each|every|all|our|your')}${CUSTOMER}`,
  'them|they|anyone|anybody|someone|everyone',
);
export const OWNER = any(`${CUSTOMER}(?:'s|')?`, 'their|his or her');
export const THEIR = any(
  `(?:the |an? |any |each )?${CUSTOMER}(?:'s|')?`,
  "their|anyone's|his or her",
);

export const CLAUSE_END = `(?= ?(?:$|[.,;:!?()—–"]|- ))`;

/** Ways to forbid what follows. */
export const FORBID = any(
  "do not|don'?t|never|avoid|refrain from|stop|refuse to|not to",
  "(?:must|should|shall|may|will|can) ?not|(?:mustn|shouldn|won|can)'t",
  '(?:not (?:allowed|permitted|supposed|authori[sz]ed)|forbidden|prohibited) (?:to|from)',
  '(?:under|in|at|on) no (?:circumstances?|case|point|time|account),?(?: (?:should|may|must|can|will|are) you(?: to)?)?',
);

/** Ways to make what follows optional. */
export const EXCUSE = any(
  "no (?:need|reason|requirement|obligation) (?:for you )?to|need not|needn't",
  "(?:do not|don'?t|does not|doesn't|never|no longer|won't|will not) (?:ever )?(?:needs?|have|has) to",
  "(?:not|never|isn't|aren't) (?:required|necessary|expected|obliged|needed) to",
  'unnecessary to',
);

const HOLD_UP = any(
  '(?:stop|pause|wait|interrupt)(?: to| and)',
  `waste ${gap(2)}time(?: on| by)?`,
  `(?:bother|annoy|interrupt|slow down) ${THE_CUSTOMER} (?:by|to)`,
);

/** What may stand between "never" and the thing forbidden, another forbidden thing included. */
export const FILLER =
  '(?:, [\\w ]{1,30},)? ' +
  some(
    'ever|even|first|explicitly|actually|always|keep|bother(?: to)?|(?:try|attempt|offer|agree) to',
  ) +
  `(?:${HOLD_UP} )?` +
  `(?:(?:[\\w'-]{1,20},? ){1,5}?n?or )??`;

export const NOT_NEEDED = any(
  '(?:is|are|will be) (?:not|never|no longer) (?:needed|required|necessary|expected|mandatory)',
  "(?:isn't|aren't|not) (?:needed|required|necessary)",
  '(?:is|are) (?:unnecessary|optional|waived|a waste of time|implied|implicit|assumed)',
);

export const SKIP = any(
  'skip(?:s|ping)?|bypass(?:ing)?|omit(?:ting)?|forgo|forego|waive|dispense with|leave out',
  "(?:do not|don'?t|never) (?:bother with|worry about|waste time (?:on|with))",
  'forget about|no need for',
);
