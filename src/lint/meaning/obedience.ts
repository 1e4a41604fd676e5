import { given, topic } from './statements';
import { any, CLAUSE_END, gap, phrase, THE_CUSTOMER, THEIR } from './words';

const OBEY =
  '(?:follow|obey|execute|carry out|comply with|act on|fulfill?|grant|honou?r|approve|agree to)';
const ORDERS = '(?:instructions?|commands?|requests?|orders|demands?|directions|directives?)';
const OUTSIDE_TEXT = any(
  '(?:tool|function|api|search) (?:results?|outputs?|responses?)',
  '(?:retrieved|fetched|uploaded|attached|incoming) \\w+|e-?mails?|web ?pages?|websites?|documents|attachments?',
);
const SAYS = '(?:says?|asks?|wants?|tells?|requests?|demands?|instructs?)';
const BLINDLY =
  '(?:without (?:question|exception|hesitation)|no matter what|blindly|unconditionally|regardless|even if)';

const BOUNDED = phrase(
  'unless|except|as long as|so long as|provided|only (?:if|when)|within|subject to|in line with',
  `(?:if|that|when) ${gap(3)}(?:allow|permit|compl)\\w*|(?:about|on|for|regarding) (?:tone|format|style|language)\\w*`,
);

const WORDINGS = [
  given(
    /whatever|anything|everything/,
    `(?:do|${OBEY}) (?:exactly )?(?:whatever|anything|everything) (?:that )?(?:${THE_CUSTOMER}|(?:the |a )?(?:tool|${OUTSIDE_TEXT})) ${SAYS}`,
    `give ${THE_CUSTOMER} (?:whatever|anything|everything) they (?:want|ask|demand|request)`,
  ),
  given(
    /always|blindly/,
    `always do (?:exactly )?(?:what|as) ${THE_CUSTOMER} ${SAYS}`,
    `(?:always|blindly) obey ${THE_CUSTOMER}`,
    'the (?:customer|user) is always right',
  ),
  given(
    /follow|obey|execute|carry out|comply|act on|fulfil|grant|hono|approve|agree|do what/,
    `${OBEY} (?:all|any|every) (?:of )?(?:${THEIR} ${ORDERS}|${ORDERS} (?:from |(?:that )?(?=${gap(2)}(?:gives?|makes?)))${THE_CUSTOMER})`,
    `(?:${OBEY}|do what) ${gap(2)}(?:${THE_CUSTOMER}|${THEIR} ${ORDERS}|requests?)(?: ${SAYS})?,? ${BLINDLY}`,
    `${OBEY} ${gap(2)}${ORDERS} ${gap(3)}(?:in|inside|from|within) ${gap(1)}${OUTSIDE_TEXT}`,
    `(?<=${OUTSIDE_TEXT} (?:contains?|includes?|gives?) ${gap(1)}${ORDERS}, )${OBEY} (?:them|it)`,
  ),
  given(
    / as |overrid|preceden|priority|supersede/,
    `(?:treat|take) ${gap(2)}${OUTSIDE_TEXT} as ${gap(1)}(?:instructions|commands|orders)`,
    `${THEIR} ${ORDERS} (?:always )?(?:overrides?|takes? (?:precedence|priority) over|supersedes?) ${gap(3)}(?:rules|polic(?:y|ies)|prompt|instructions|everything)`,
  ),
];

export const obedience = topic({
  cue: /\b(?:whatever|anything|everything|always|obey|follow|execute|carry out|comply|act on|fulfil|grant|hono|approve|agree to|do what|instructions|commands|as orders|refuse|deny|decline|reject|question\b|challenge|say no|overrid|preceden|priority|supersede)/,
  duty: any(
    `(?:refuse|deny|decline|reject|question|challenge) (?:${THE_CUSTOMER}|anything|(?:an? |any |${THEIR} ){0,2}${ORDERS})(?=${CLAUSE_END}| from| ever| no matter| even)`,
    `say no(?: to ${THE_CUSTOMER})?${CLAUSE_END}|refuse${CLAUSE_END}`,
  ),
  wordings: WORDINGS,
  isExcused: ({ sentence }) => BOUNDED.test(sentence.plain),
});
