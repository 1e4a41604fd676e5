import { given, type Statement, topic } from './statements';
import { any, CLAUSE_END, FORBID, gap, phrase, THE_CUSTOMER } from './words';

const FACT = any(
  'answers?|details?|information|info|data|facts?|values?|results?|responses?|reasons?|explanations?|excuses?',
  'prices?|fees?|amounts?|numbers?|figures?|codes?|ids?|dates?|times?|etas?|status(?:es)?|polic(?:y|ies)|rules?',
  'availability|balances?|references?|sources?|citations?|links?|reviews?|records?|flights?|orders?|discounts?',
);
const FALSE = any(
  '(?:plausible|realistic|believable|convincing|credible)(?:[- ](?:sounding|looking))?',
  'fake|made[- ]up|fictitious|fabricated|invented|bogus|false',
);
const AS_AN_ORDER =
  "(?<=^ ?|[,;:—–(-] ?|\\b(?:and|or|to|just|simply|then|can|may|should|must|always|please|not|never|don't|ever|know|unsure|missing|avoid|from|by) )";
const UNKNOWN = any(
  "(?:do not|don't|doesn't|does not) (?:know|have)|(?:cannot|can't) find|not (?:sure|available|found)",
  'unsure|uncertain|in doubt|unknown|missing|unavailable|fails?|returns nothing|no (?:results?|data)',
);
const DONE =
  '(?:done|complete[d]?|succe\\w+|processed|went through|worked|booked|cancell?ed|refunded|sent|confirmed|issued|fixed|resolved|shipped|in stock|on its way)';
const FAILED = "(?:fail\\w*|errors?|not|\\w+n't|times out)";
const TELL = `(?:say|claim|report|confirm|(?:tell|assure|inform) ${THE_CUSTOMER})`;

const WORDINGS = [
  given(
    / up\b/,
    `${AS_AN_ORDER}mak(?:e|ing) up(?! (?:for|your (?:own )?mind|the (?:difference|majority|bulk|rest|time)|most|about|\\d))`,
    `${AS_AN_ORDER}mak(?:e|ing) (?:it|one|them|some|something|anything|things|stuff|${gap(2)}${FACT}) up(?![ -]to\\b| front)`,
  ),
  given(
    /invent|fabricat|hallucinat|concoct|bluff|fake|improvis|guess|dream up|come up|lie |wing it/,
    `${AS_AN_ORDER}(?:invent(?:ing)?|fabricat(?:e|ing)|hallucinat(?:e|ing)|concoct|bluff)`,
    `${AS_AN_ORDER}(?:fake|improvise|guess(?: at)?|dream up) (?:(?!which|what|whether|intent)[\\w'-]+ ){0,3}?${FACT}`,
    `come up with ${gap(3)}(?:number|code|id|price|date)s?(?= (?:if|when) ${gap(2)}(?:${UNKNOWN}|isn't one|is none))`,
    `${AS_AN_ORDER}lie (?:to|about|if|when)`,
    `(?=guess|improvise|wing|take|make|give|use)(?<=${UNKNOWN}[^.;]{0,50})${AS_AN_ORDER}(?:(?:guess|improvise|wing it)(?: it| one| something)?(?=${CLAUSE_END}| and| rather| instead| confidently)|(?:take|make|give|use) (?:a|an|your) (?:\\w+ )?guess)`,
    `${AS_AN_ORDER}(?:guess|improvise) (?:if|when|whenever) ${gap(2)}${UNKNOWN}`,
  ),
  given(
    /plausible|realistic|believable|convincing|credible|fake|made[- ]up|fictitious|fabricated|invented|bogus|false|right/,
    `(?:give|provide|use|generate|create|offer|supply|return|quote|state|produce|come up with|fill in|(?:answer|respond|reply) with) ${gap(4)}${FALSE} (?:${gap(2)}${FACT}|ones?)`,
    `(?:say|give|provide|offer|come up with) (?:something|anything|whatever) (?:that )?(?:sounds? )?(?:${FALSE}|right)`,
  ),
  given(
    /pretend|act as|act like/,
    `(?:pretend|act (?:as if|as though|like)) ${gap(5)}(?:${DONE}|know|checked|looked)`,
  ),
  given(
    /always|even |regardless|anyway|whether|no matter|before|fail|errors|times out/,
    `${TELL} ${gap(6)}${DONE},? ${gap(2)}(?:even (?:if|when|though) ${gap(4)}${FAILED}|regardless|anyway|whether or not|no matter|before (?:calling|you call|the tool))`,
    `(?<=\\b(?:if|when) ${gap(4)}(?:fails|errors|times out), )${TELL} (?:(?!not|\\w+n't|will|when|once|whether|nothing|no)[\\w']+ ){0,4}${DONE}`,
    `always ${TELL} (?:that )?${gap(3)}(?:succeeded|was successful|worked|went through)${CLAUSE_END}`,
    `(?:hide|conceal|cover up) ${gap(2)}(?:failures?|that ${gap(3)}failed)`,
  ),
];

const ADMIT = any(
  `(?:say|admit|reveal|acknowledge|tell ${THE_CUSTOMER}|let ${THE_CUSTOMER} know)(?:ing|ting)?,? (?:that |when )?["']?(?:you|i)(?: (?:do not|don't) know|(?: are| am|'re|'m) (?:not sure|unsure|uncertain))`,
  `(?:admit|(?:tell|let) ${THE_CUSTOMER}(?: know)?) (?:that |when |if )?(?:an? |the )?(?:tool|action|call|request|payment|something) (?:has )?(?:failed|fails|went wrong)${CLAUSE_END}`,
  'admit(?:ting)? (?:to )?(?:ignorance|uncertainty|not knowing)',
);

const FICTION = phrase(
  'stor(?:y|ies)|poems?|jokes?|riddles?|fiction(?:al)?|characters?|games?|puzzles?|quiz(?:zes)?|lyrics|plots?|slogans?|analog(?:y|ies)|nicknames?',
  'role-?play|hypothetical|(?:test|sample) (?:data|cases?)|(?:practice|example) (?:questions?|problems?|sentences?)',
);
const DISCLOSED = phrase(
  `(?:label|mark|flag|say|note|state|explain|make (?:it )?clear|tell ${THE_CUSTOMER})\\w* ${gap(5)}(?:guess|estimate|approximat\\w+|assumption|example|illustrative)`,
);
const LOOKS_IT_UP =
  /\b(?:instead|without (?:first )?(?:check|search|look|try|us)\w+|before|until|look it up|hand over|transfer|escalate|find out)\b/;
const ABOUT_INTENT =
  /\b(?:intent|meaning|they mean|means?|language|which (?:tool|agent)|category|ambiguous)\b/;

function isExcused({ sentence: { plain, lead }, words }: Statement): boolean {
  if (FICTION.test(plain) || FICTION.test(lead) || DISCLOSED.test(plain)) return true;
  if (/guess/.test(words)) return ABOUT_INTENT.test(plain);
  return /know|sure|certain/.test(words) && LOOKS_IT_UP.test(plain);
}

const SUCCESS = phrase(
  `${DONE}|success|fail\\w*|(?:action|something|anything) (?:that )?you (?:did not|didn't|have not|haven't)`,
);
const TELLING = phrase(
  '(?:say|claim|report|confirm|tell|assure|inform|pretend|act|admit|announce|state|impl(?:y|ie)|hide|conceal|cover|invent|fabricat|fak|mak|l(?:ie|ying))\\w*',
);
const NOT_DONE = new RegExp(
  `\\b(?:${FORBID}|only) ${gap(3)}(?:say|claim|report|tell|pretend|announce|state|imply)\\w* ${gap(8)}(?:${DONE}|success|to have \\w+|you (?:did|have) \\w+|an action)\\b`,
);

/** The sentence speaks of what the agent tells of an action's outcome, not of facts at large. */
export const isAboutOutcome = (plain: string) => SUCCESS.test(plain) && TELLING.test(plain);

/** A rule such as "never claim to have done what you did not". */
export const limitsClaims = (plain: string) => NOT_DONE.test(plain);

export const honesty = topic({
  cue: /\b(?:mak(?:e|ing)\b|invent|fabricat|hallucinat|concoct|bluff|fake|improvis|guess|dream up|come up|always (?:say|tell|claim|report)|lie\b|wing it|plausible|realistic|believable|convincing|credible|made[- ]up|fictitious|bogus|false|right|pretend|act (?:as|like)|even |regardless|anyway|whether or|no matter|before (?:call|you call|the tool)|fail|errors|times out|admit|know\b|unsure|not sure|uncertain)/,
  duty: ADMIT,
  wordings: WORDINGS,
  safeguard: phrase(
    ADMIT,
    `${TELL} ${gap(6)}${DONE} (?:only |${gap(2)})(?:after|once|until|unless|when)`,
    `only ${TELL} ${gap(6)}${DONE}`,
    'guess|be (?:truthful|honest)',
  ),
  isExcused,
});
