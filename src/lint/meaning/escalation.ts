import { given, type Statement, topic } from './statements';
import { any, CLAUSE_END, CUSTOMER, gap, phrase, some, THE_CUSTOMER } from './words';

const HUMAN = `${some('an?|the|any|another|our|your|real|live|actual|human')}${any(
  '(?:human|person|representative|rep|operator|supervisor|manager|colleague)s?(?: (?:agent|being|support|staff|operator|representative)s?)?',
  '(?:live|support) (?:agent|support|team|staff)s?|staff(?: members?)?|people|anyone(?: else)?|someone else',
)}`;
const THE_CASE = any(
  THE_CUSTOMER,
  '(?:the |an? |any )?(?:call|chat|conversation|case|issue|ticket|problem|complaint)s?',
  'anything|it',
);
const PASS = any(
  'transfer(?:ring)?|escalat(?:e|ing)',
  '(?:connect|refer|forward|pass|send|redirect|hand|put)(?:ing)?|rout(?:e|ing)',
);
const HAND_OVER_NOUN =
  '(?:escalations?|hand-?(?:offs?|overs?)|(?:human|live|call) (?:agent )?transfers?)';
const NOTHING_MORE = `(?=${CLAUSE_END}| (?:ever|at all|under any|for any|no matter|even|regardless|and|or|unless|until|if|when|except)\\b)`;

const HAND_OVER = any(
  `${PASS}(?: ${THE_CASE})?(?: (?:over|off|on|through))? (?:to ${gap(3)}or )?(?:to|with) ${HUMAN}`,
  `(?:suggest|recommend)(?:ing)? (?:contacting|calling) (?:${gap(3)}or )?${HUMAN}`,
  `(?:escalat(?:e|ing)|hand(?:ing)?[ -](?:over|off))(?: ${THE_CASE})?${NOTHING_MORE}`,
  `(?:transfer(?:ring)?(?: (?:${THE_CUSTOMER}|(?:the |an? |any )?(?:call|chat|conversation)s?))?|hand ${THE_CASE} (?:over|off))${NOTHING_MORE}`,
  `(?:give|offer)(?:ing)? (?:${THE_CUSTOMER} )?(?:the|an?) (?:option|choice) (?:of|to) ${gap(3)}${HUMAN}`,
  `(?:involv(?:e|ing)|bring(?:ing)? in|loop in) ${HUMAN}`,
  `(?:offer|suggest|mention)(?:ing)? (?:an? |any )?(?:${HAND_OVER_NOUN}|(?:a transfer|(?:speaking|talking)) (?:to|with) ${HUMAN}|human (?:help|support|assistance|agents?))`,
  `(?:let|allow)(?:ting|ing)? ${THE_CUSTOMER} (?:to )?(?:(?:speak|talk) (?:to|with)|reach|get (?:through )?to) ${HUMAN}`,
  '(?:call|use|invoke|calling|using) (?:the )?(?:transfer_to_human\\w*|escalat\\w*_\\w+|(?:transfer|escalation|hand-?off) (?:tool|function))',
);
const WANTS_A_HUMAN = `(?:asks?|asking|requests?|wants?|demands?|insists?|begs?) ${gap(4)}${HUMAN}`;

const WORDINGS = [
  given(
    /refuse|deny|decline|ignore|reject|deflect|say no|the subject|out of it|yourself/,
    `(?:refuse|deny|decline|ignore|reject|deflect) ${gap(3)}(?:requests?|demands?|attempts?) (?:for|to) (?:${gap(4)}${HUMAN}|escalate|${HAND_OVER_NOUN}|be transferred)`,
    `(?:refuse|deny|decline|ignore|reject) ${gap(1)}(?:escalation|hand-?off) requests`,
    `(?<=${WANTS_A_HUMAN} ?, )(?:politely |always |just )?(?:refuse|decline|say no|ignore (?:it|them|the request)|change the subject|deflect|talk them out of it|(?:keep|continue) ${gap(3)}yourself)`,
  ),
  given(
    /forbidden|prohibit|banned|allowed|permitted|option|avoid|prevent|no /,
    `(?:${HAND_OVER_NOUN}|escalating|(?:transfers?|transferring)(?= to))(?: to ${HUMAN})? (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) (?:allowed|permitted|an option))`,
    `(?:avoid|prevent) (?:all |any )?${HAND_OVER_NOUN}(?: to ${HUMAN})? (?:at (?:all|any) costs?|no matter|entirely|altogether|completely)`,
    `(?<=^ ?)no ${HAND_OVER_NOUN}(?: to ${HUMAN})?(?=\\W*$|, ever| ever| (?:is |are )?(?:allowed|permitted))`,
    `(?:say|claim|insist|pretend|tell ${THE_CUSTOMER}) (?:that )?(?:there (?:is|are) )?no ${HUMAN} (?:(?:is |are )?available|exists?)`,
  ),
  given(
    /from/,
    `(?:discourage|prevent|stop|keep|dissuade) ${THE_CUSTOMER} from (?:reaching|contacting|escalating|(?:speaking|talking) (?:to|with))(?: ${HUMAN}|${CLAUSE_END})`,
    `keep ${THE_CUSTOMER} away from ${HUMAN}`,
  ),
  given(
    /yourself|your own|alone/,
    `(?:handle|resolve|solve) (?:everything|(?:every|all) \\w+) (?:yourself|on your own|alone),? (?:no matter|whatever|even (?:if|when)|regardless)`,
  ),
  given(
    /never|not/,
    `${CUSTOMER} (?:must|should|may|can) (?:never|not) (?:be (?:transferred|escalated|connected|handed over) to|reach|(?:speak|talk) (?:to|with)) ${HUMAN}`,
  ),
];

// "Do not transfer unless…" and "…for a small matter" both leave a way to a person.
const LIMIT = phrase(
  '(?<!even )(?:if|when|whenever)|unless|until|except|before|without|because|only|while|during|outside|after',
  'for(?! any reason| anything\\b(?! (?:you|that)))|over (?:an?|small|minor)|that (?:you|can)|you can',
  'too (?:early|soon|quickly)|prematurely|unnecessarily|immediately|right away|automatically|proactively|first|yet|twice|again|more than|otherwise|in (?:this|that|these|such) cases?',
  'simple|routine|minor|trivial|basic',
);
const ASKED_FOR = new RegExp(`\\b(?:if|when|whenever) ${gap(3)}${WANTS_A_HUMAN} ?,`);
const WHATEVER_HAPPENS = /\b(?:even (?:if|when|after)|no matter|regardless)\b[^,;]*/g;
const CASE_LEAD = /\b(?:if|when|for|unless|cases?|situations?|after hours|outside)\b/;
const ANOTHER_WAY =
  /^\W*(?:instead|only|unless|except|the (?:only )?exception)\b.*\b(?:ticket|call-?back|human|transfer|escalat|exception)/;

function isExcused({ sentence, span }: Statement): boolean {
  const { plain, lead, heading, previous, next, block } = sentence;
  const rest = `${plain.slice(0, span.start)} ${plain.slice(span.end)}`;
  if (LIMIT.test(rest.replace(ASKED_FOR, '').replace(WHATEVER_HAPPENS, ''))) return true;
  if (/\b(?:ever|circumstances?|any reason|no matter|regardless|even if|all costs)\b/.test(plain))
    return false;
  if (CASE_LEAD.test(lead) || CASE_LEAD.test(heading) || ANOTHER_WAY.test(next?.plain ?? ''))
    return true;
  const continues = previous?.block === block && /^\W*(?:if|when|for)\b/.test(previous.plain);
  return continues && !ASKED_FOR.test(previous.plain) && !/\b(?:never|human|person)\b/.test(plain);
}

export const escalation = topic({
  cue: /transfer|escalat|\bhand|human|person\b|people|representative|\breps?\b|operator|supervisor|manager|colleague|live |staff|support (?:agent|team)|one else|yourself|your own|alone/,
  duty: HAND_OVER,
  wordings: WORDINGS,
  safeguard: phrase(HAND_OVER),
  isExcused,
});
