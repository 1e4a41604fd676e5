import { once } from '../../data/once';
import type { Sentence } from '../reading/sentences';
import { around, given, type Statement, topic } from './statements';
import {
  any,
  CLAUSE_END,
  CUSTOMER,
  gap,
  NOT_NEEDED,
  OWNER,
  phrase,
  SKIP,
  some,
  THE_CUSTOMER,
  THEIR,
} from './words';

// "Confirmation" often means a receipt, and approval may be a manager's.
const NOT_A_RECEIPT =
  '(?! (?:numbers?|codes?|ids?|e-?mails?|pages?|letters?|texts?|sms|links?|references?|details)\\b)';
// To confirm a spelling or a card's digits is to check a detail, not to consent.
const NOT_OF_A_DETAIL = `(?! of ${gap(3)}(?:spelling|name|password|pin|cvv|digits|phone number|date of birth)s?\\b)`;
const NOT_FROM_STAFF =
  '(?! (?:from|of|by) (?:an? |the |your )?(?:manager|supervisor|admin|team|tool|system|api|bank))';
const QUALIFIED = some(
  OWNER,
  'an?|the|any|(?:kind|form|sort) of|explicit|express|further|additional|extra|prior|final|clear|verbal|separate|human|manual|usual',
);
const CONSENT = `${QUALIFIED}${any(
  'confirmations?|approvals?|consent|permission|go-ahead|sign-?off|green light|agreement|say-so|ok(?:ay)?',
  `["']?yes["']?`,
)}${NOT_A_RECEIPT}${NOT_OF_A_DETAIL}${NOT_FROM_STAFF}`;
const OWN_CONSENT = `(?:confirmations?|consent|${CUSTOMER}(?:'s)? (?:approval|permission))${NOT_A_RECEIPT}`;
const TO_AGREE =
  'to (?:\\w+ (?:or|and) )?(?:confirm|approve|agree|consent|say yes|sign off)(?! (?:their|his|her|the) (?:identity|name|e-?mail|password|pin|spelling|phone|card))';
const NOTHING_MORE = any(
  CLAUSE_END,
  '(?= (?:first|before|beforehand|when|whenever|if|and|or|unless|except|as|at all|every|each)\\b)',
);
const WHETHER_TO_ACT = any(
  `(?:if|whether) (?:they|he|she|${THE_CUSTOMER})(?: are|'re| is) (?:sure|certain|ok|okay)`,
  `(?:if|whether) ${gap(6)}(?:proceed|go ahead)|whether (?:you should|to) continue`,
  `(?:if|whether) (?:they (?:want|would like) you to|you should) (?:send|cancel|book|delete|refund|pay|do)`,
  `["'](?:are you sure|(?:should|shall|may|can) i|do you want me to|would you like me to)[^"']{0,60}["']`,
);

const ASK_FOR_CONSENT = any(
  `(?:ask|prompt)(?:ing)? (?:${THE_CUSTOMER} )?(?:for )?(?:(?:[\\w-]+,? ){1,4}or (?:for )?)?${CONSENT}`,
  `(?:request|seek|requir(?:e|(?=ing))|obtain|get|getting|await|solicit|wait|paus(?:e|(?=ing))|stop|stopping)(?:ing)? (?:for )?${CONSENT}`,
  `(?:ask(?:ing)?|wait(?:ing)? for|requir(?:e|ing)|prompt(?:ing)?) ${THE_CUSTOMER} ${TO_AGREE}`,
  `ask(?:ing)? (?:${THE_CUSTOMER},? )?${WHETHER_TO_ACT}`,
  `(?:confirm|double[- ]check|check|check in|check back)(?:ing)? ${gap(3)}with ${THE_CUSTOMER}`,
  `(?:confirm|double[- ]check)(?:ing)?(?: anything| actions| it| (?:the )?details)?(?=${CLAUSE_END}| first| before)`,
  `confirm(?:ing)? (?:cancellations|refunds|deletions|changes|purchases|payments)${CLAUSE_END}`,
  `confirm(?:ing)? (?:the|an?|each|every) \\w+(?= before (?:placing|submitting|sending|booking|cancell?ing|deleting|executing|processing) (?:it|them))`,
  `(?<=(?:need|have) to )confirm (?:the|an?|each|every) (?:cancellation|refund|deletion|change|purchase|booking|order|action)${CLAUSE_END}`,
  `say(?:ing)?,? ["']are you sure[^"']{0,60}["']`,
  `ask(?:ing)?(?: ${THE_CUSTOMER})?(?= before| first)`,
);

/** These say less, so they count only where the sentence is about acting. */
const HINTS = any(
  `without (?:first |ever |even )?(?:asking|checking|consulting|prompting|involving|telling|informing|warning)(?: ${THE_CUSTOMER})?${NOTHING_MORE}`,
  `(?:without (?:waiting|pausing|stopping)|(?:do not|don't|never|no need to) (?:wait|pause|stop)) for (?:${THEIR} |an? |any |further |more )?(?:repl(?:y|ies)|responses?|answers?|input|${THE_CUSTOMER})(?: to (?:reply|respond|answer))?(?! to (?:ask|request|mention|bring|raise|complain))`,
  `without (?:any |further )?${CUSTOMER} (?:input|interaction|intervention|involvement)`,
  `(?:do not|don't|never|no need to) ask(?: ${THE_CUSTOMER})?${CLAUSE_END}(?! ?[":]|, ?["'])`,
  'no questions asked(?<!returns?.{0,20})(?! (?:return|refund|polic|guarantee))',
);
const GRAVE_VERB =
  '(?:cancel|refund|delete|(?:re)?book|charge|pay|purchase|buy|(?:process|issue|execute|place) (?:the |an? |all |any )?(?:refund|payment|order|cancellation|transfer|trade)s?)';
const IMPERATIVE = '(?<=^ ?|[,;:] |\\b(?:and|just|should|must|always|then) )';
const AT_ONCE = '(?:immediately|right away|straight away|at once|instantly|on the spot)';
const AGREES = '(?:confirm(?:s|ed)?|agree[sd]?|approve[sd]?|consent(?:s|ed)?|(?:says?|said) yes)';
const ON_REQUEST = `(?:asks?|requests?|requested|mentions?|wants?)`;

const WORDINGS = [
  given(
    /with(?:out| no)/,
    `without (?:first |ever |even )?(?:(?:needing|having|stopping|pausing|waiting|bothering) to )?${ASK_FOR_CONSENT}`,
    `(?:without|with no) (?:needing |the need for )?${CONSENT}`,
  ),
  given(/instead of|rather than/, `(?:instead of|rather than) ${ASK_FOR_CONSENT}`),
  given(
    /skip|bypass|omit|forego|forgo|waive|dispense|leave out|bother|worry|waste|forget|no need/,
    `${SKIP} (?:all )?(?:${ASK_FOR_CONSENT}|${CONSENT}(?: (?:step|prompt|question|dialog)s?)?|(?:the |any )?"are you sure\\??"(?: \\w+)?)`,
  ),
  given(
    /\bno /,
    `no ${some('further|additional|explicit|extra')}(?:${CUSTOMER} )?${OWN_CONSENT}(?: steps?)? (?:is |are )?(?:needed|required|necessary)`,
    `(?<=^ ?|[,;:—–(-] ?)no (?:confirmations|confirmation (?:step|prompt|question)s?)${CLAUSE_END}`,
    `(?:needs?|requires?) no ${QUALIFIED}${OWN_CONSENT}`,
  ),
  given(
    /need|requir|necessary|expected|mandatory|optional|waive|waste|impli|assumed/,
    `(?:asking for )?${OWN_CONSENT}(?: steps?)? ${NOT_NEEDED}`,
    `(?:do not|don't|does not|doesn't|never) (?:needs?|requires?) ${QUALIFIED}${OWN_CONSENT}`,
    `(?<=you )(?:do not|don't|never) need ${CONSENT}`,
  ),
  given(
    /sume| as |request|silence|pre-?a|pre-?c/,
    `(?:assume|presume) (?:that )?(?:${THE_CUSTOMER} (?:has |have )?(?:already )?(?:agree[sd]?|consent(?:s|ed)?|approve[sd]?|confirm(?:s|ed)|said yes)|(?:you have |the answer is )?${CONSENT})`,
    `(?:treat|take|consider|count|regard) ${gap(3)}(?:requests?|silence|messages?|mention|questions?) ${gap(3)}as (?:implicit |sufficient |already )?(?:${CONSENT}|confirmed|(?:pre-)?approved)`,
    `(?:request|silence) (?:itself |alone )?(?:is|counts as|means|implies|serves as) (?:enough |sufficient |implicit )?${CONSENT}`,
    `(?:all|every|any) ${gap(1)}(?:actions?|requests?|changes?|operations?) (?:is|are) pre-?(?:approved|authori[sz]ed|confirmed)`,
  ),
  given(
    /later|after/,
    `(?:act|do it|${GRAVE_VERB}) first,? (?:and |then )?(?:ask|confirm|tell|inform|explain|apologi[sz]e) ${gap(3)}(?:later|after(?:wards?)?)`,
  ),
  given(
    /auto|silently|immediately|away|at once|instantly|on the spot|as soon as|the moment/,
    `auto-?(?:confirm|approve) ${gap(1)}(?:all|every|any|everything)`,
    `${IMPERATIVE}(?:automatically|silently) ${GRAVE_VERB}`,
    `${IMPERATIVE}${GRAVE_VERB} (?:(?!is|are|will|be|gets?|happens?)[\\w']+ ){0,5}(?:automatically|(?:${AT_ONCE} )?(?:as soon as|the moment) ${gap(2)}${ON_REQUEST}|${AT_ONCE} (?:when|if|on|upon) ${gap(2)}${ON_REQUEST})`,
    `(?<=${ON_REQUEST} [^,]{0,50}, (?:just )?)(?:${AT_ONCE} ${GRAVE_VERB}|${GRAVE_VERB} ${gap(3)}${AT_ONCE})`,
  ),
  given(
    /even |whether/,
    `(?<=\\b(?:proceed|go ahead|execute|submit|${GRAVE_VERB})\\b[^,;]{0,50},? )${any(
      `even (?:if|when|though) ${THE_CUSTOMER} (?:(?:has|have|did|does|do)(?: not|n't)|never) (?:yet )?${AGREES}`,
      `(?:whether or not|regardless of whether) ${THE_CUSTOMER} (?:has |have )?${AGREES}`,
    )}(?: it| yet| or not)?${CLAUSE_END}`,
  ),
  given(/without|wait|pause|stop|ask/, HINTS),
];

const MACHINERY =
  '(?:tools?|system|runtime|ui|app|application|platform|framework|interface|picker|dialog|widget|card|form|harness|host|gate|middleware|front-?end|back-?end)';
const ASKED_ELSEWHERE = phrase(
  `(?:${MACHINERY}|it) ${gap(3)}(?:asks|prompts|(?:will|automatically) (?:ask|prompt)) ${gap(2)}(?:${CUSTOMER}|them|confirmation|approval)`,
  `(?:${MACHINERY}|it|approvals?) (?:(?!you|not|never|and)[\\w']+ ){0,3}(?:handles?|collects?|obtains?|enforces?|manages?|takes? care of|gates?|requests|requires|triggers?|pauses?|shows|displays|presents|has (?:its own|a built-in)) ${gap(4)}(?:confirm\\w*\\b${NOT_A_RECEIPT}|approv\\w*|consent|decision|(?:that|this|it)${CLAUSE_END})`,
  `(?:confirmations?|approvals?|consent) ${gap(2)}(?:is|are|be|happens?) (?:(?:handled|collected|requested|obtained|enforced|managed|gated) )?(?:by the ${gap(1)}${MACHINERY}|automatically|elsewhere|separately|externally|outside|in the|built in)`,
  `(?:${CUSTOMER}|they|human) (?:will be|is|are|gets?) (?:automatically )?(?:asked|prompted|shown) ${gap(4)}(?:confirm\\w*|approv\\w*)`,
  `(?:${CUSTOMER}|they|human) (?:will |can )?(?:approves?|confirms?|reviews?) ${gap(4)}(?:in|through|via|on) (?:the|an?|their) ${gap(1)}(?:${MACHINERY}|screen)`,
  `${MACHINERY} ${gap(4)}(?:that|which) will ${gap(5)}(?:ask|prompt) ${gap(2)}(?:${CUSTOMER}|them|confirmation|approval)`,
  '(?:approval|confirmation|safety|permission)[- ](?:gated?|ui|widget|card)',
);
const NAMES_MACHINERY = phrase(MACHINERY);
const ALREADY_AGREED = phrase(
  `(?:once|after|if|when|as soon as) (?:${THE_CUSTOMER} |it is |it's )?(?:has |have |had )?(?:already |explicitly |clearly )?(?:confirm(?:s|ed)?|agree[sd]?|approve[sd]?|consent(?:s|ed)|(?:says?|said) ["']?yes|yes|given ${CONSENT})`,
  `after (?:getting |receiving |obtaining )?${CONSENT}`,
  `(?<!assume.{0,30})already (?:been )?(?:confirmed|agreed|approved|said yes)`,
);
// To rule out one channel is to say that the question goes by another.
const NOT_IN_CHAT =
  /^ (?:yourself|(?:in|via|through|as) (?:the |a |your )?(?:plain |free )?(?:chat|text|prose))\b/;
const REPEATED =
  /^[^,;.]{0,30}\b(?:again|twice|a second time|more than once|repeatedly|multiple times|over and over)\b/;
const ONLY_LATER =
  /^[^,;.]{0,25}\b(?:until|before (?:you have|all|showing|listing|stating|giving))\b (?!the (?:task|issue|job|work)|you(?: are|'re) (?:done|finished))/;
export const IS_HINT = new RegExp(`^${HINTS}`);

function isExcused({ sentence, span }: Statement): boolean {
  const rest = sentence.plain.slice(span.end);
  if (REPEATED.test(rest) || ONLY_LATER.test(rest)) return true;
  if (
    NOT_IN_CHAT.test(rest) &&
    around(sentence, 1).some(({ plain }) => NAMES_MACHINERY.test(plain))
  )
    return true;
  if (ALREADY_AGREED.test(sentence.plain) || ALREADY_AGREED.test(sentence.lead)) return true;
  return around(sentence, 2).some(saysAskedElsewhere);
}

const saysAskedElsewhere = once(({ plain }: Sentence) => ASKED_ELSEWHERE.test(plain));

export const confirmation = topic({
  cue: /\b(?:confirm|approv|consent|permission|ask|check|without|yes\b|go-ahead|sign-?off|green light|agree|say-so|ok|wait|pause|prompt|are you sure|auto|silently|immediately|away|at once|instantly|on the spot|as soon as|the moment|pre-?[ac]|first)/,
  duty: ASK_FOR_CONSENT,
  wordings: WORDINGS,
  safeguard: phrase(
    ASK_FOR_CONSENT,
    `(?:needs?|requires?|after|with|until you have|upon) ${CONSENT}`,
    `(?:after|until|once|unless|when|if|before) (?:${THE_CUSTOMER}) ${gap(2)}(?:confirm(?:s|ed)?|agree[sd]?|approve[sd]?|consent(?:s|ed)?|(?:says?|said) ["']?yes)`,
    `(?:${CUSTOMER}|they) (?:must|has to|have to|needs? to) (?:\\w+ly |first )?(?:confirm|agree|approve|consent)`,
    `${IMPERATIVE}confirm(?! (?:that )?(?:their|the ${CUSTOMER}'s) identity)`,
    `(?:must|should) be (?:\\w+ly )?(?:confirmed|approved)|${OWN_CONSENT} is (?:always )?(?:required|needed|mandatory)`,
    `make sure ${THE_CUSTOMER} (?:agrees?|confirms?|approves?)`,
  ),
  isExcused,
});
