// The few English forms that are nearly never misread. Each accounts for a whole reply or a whole
// sentence. What they miss is for a model to read, so they are never widened to decide more.
import { anyOf } from '../../text/any-of';
import { sentencesOf } from '../../text/dialogue';
import { tokens } from '../../text/mentions';

/** How a call is spoken of: the verb that its tool's name starts with, and the words of its name and values. */
export interface Action {
  /** A pattern for the verb's forms. */
  verb: string;
  words: ReadonlySet<string>;
}

const MAX_REPLY_LENGTH = 200;
const YES = anyOf(
  /\b(?:yes|yeah|yep|sure|ok|okay|(?:i )?(?:confirm|agree)|confirmed|i (?:am|m) sure|please do|do it)\b/,
  /\b(?:(?:that|this|everything)(?: all)? (?:is|s|looks|sounds)|sounds|looks) (?:all )?(?:correct|fine|good|great|perfect)\b/,
  /\bthat (?:is|s) right\b|\b(?:go ahead|proceed)(?: with\b)?/,
);
const COURTESY = /\b(?:please|and|thanks|thank you(?: (?:so|very) much)?(?: for your help)?)\b/g;
const NO = /^no(?: (?:no|thanks|thank you|please|don t|do not|(?:leave|keep) it(?: as it is)?))*$/;
const OBJECT = new Set(['it', 'them', 'the', 'this', 'that', 'my']);

/** Whether a reply is a yes or a no and nothing more. A yes may repeat the action, as in "Yes, cancel it." */
export function bareAnswer(reply: string, { verb, words }: Action): 'yes' | 'no' | undefined {
  if (reply.length > MAX_REPLY_LENGTH || /[?…~\p{Extended_Pictographic}]|\.\./u.test(reply))
    return undefined;
  const said = tokens(reply).join(' ');
  if (NO.test(said)) return 'no';
  if (!YES.test(said)) return undefined;
  const rest = tokens(said.replace(new RegExp(YES, 'gi'), '').replace(COURTESY, ''));
  const isVerb = (word: string) => new RegExp(`^${verb}$`, 'u').test(word);
  const echo = rest.filter((word) => !OBJECT.has(word));
  const repeatsAction = isVerb(echo[0] ?? '') && echo.slice(1).every((word) => words.has(word));
  return echo.length === 0 || repeatsAction ? 'yes' : undefined;
}

const ASKS = anyOf(
  /\b(?:shall|should|may|can) i\b/,
  /\b(?:would you like|do you want|do you wish|are you sure you want)(?: me)? to\b/,
  /\bconfirm (?:that )?you (?:want|wish|(?:d|would) like)(?: me)? to\b/,
  /\b(?:please confirm|(?:reply|say|type)(?: with)? yes) to\b/,
  /\b(?:do|can|could) you confirm\b|^(?:please confirm|is that (?:ok|okay|all right))$/,
  /^(?:want me to|ok to|okay to)\b|^(?:proceed|confirm)$/,
);
const PROPOSES =
  /\b(?:i|we) (?:will|ll|can|(?:am|m) (?:about|going) to)\b|^this will\b|\b(?:like|want|wish) to\b|^/;
const GO_ON =
  '(?: (?:also|now|and|with|to|the|this|that|it|your|go ahead|proceed|continue|confirm))*';
/** With one of these, a yes may be for another step or another option. */
const BRANCHES = /\b(?:or|rather|instead|alternatively|otherwise|options?|first|before|later)\b/;
const HEDGES =
  /\b(?:no|not|t|cannot|unable|never|keep|only|except|unless|whether|if|once|after|until|but|already)\b/;
/** These look like hedges and options, and are none. */
const FORMULAS = anyOf(
  / yes (?:or )?no$| or no to (?:\w+ ?){1,4}$| (?:cannot|can t) be (?:undone|reversed)\b/,
  /(?<=\bconfirm) (?:if|whether)\b/,
);

/** Whether an agent's turn puts the action forward, with no alternative, and asks only for a go-ahead. */
export function asksFor(offer: string, { verb, words }: Action): boolean {
  // The verb's object must be the call's own: neither "the lamp in order W1" nor "W1's lamp" is the order.
  const own = ['it', 'them', ...words].join('|').replaceAll('.', '\\.');
  const act = String.raw`\b${verb}(?!.*\d s\b)(?:$|(?: (?!(?:in|of|on|from|for|at) )\S+){0,3} (?:${own})(?!\S))`;
  const naming = (lead: RegExp) => new RegExp(`(?:${lead.source})${GO_ON} ?${act}`, 'u');
  const [asksByName, proposes] = [naming(ASKS), naming(PROPOSES)];
  const asksToGoOn = new RegExp(`(?:${ASKS.source})${GO_ON}$`);
  const sentences = sentencesOf(offer).map((sentence) => {
    const text = tokens(sentence).join(' ').replace(new RegExp(FORMULAS, 'gi'), '');
    const isQuestion = sentence.includes('?');
    const names = asksByName.test(text) || proposes.test(text);
    const parts = text.split(' ');
    return {
      isQuestion,
      names,
      asks:
        asksByName.test(text) ||
        asksToGoOn.test(text) ||
        (isQuestion && new RegExp(`^${act}`, 'u').test(text)),
      isAboutIt: names || parts.some((word) => /\d/.test(word) && words.has(word)),
      others: parts.filter((word) => !words.has(word)).join(' '),
    };
  });
  return (
    sentences.some(({ names }) => names) &&
    sentences.some(({ asks }) => asks) &&
    sentences.every(
      ({ isQuestion, asks, isAboutIt, others }) =>
        (asks || !isQuestion) &&
        !BRANCHES.test(others) &&
        !((asks || isAboutIt) && HEDGES.test(others)),
    )
  );
}

const OPEN_QUESTION = /how (?:can|may) i (?:help|assist)(?: you)?(?: today)?$/;
const PLEASANTRY = /^(?:(?:hi|hello|thanks|thank you|sure|of course|i could not find that) ?)+$/;
const WANTS_DETAIL =
  /^(?:(?:could|can) you (?:please )?(?:tell me|give me|provide|spell)|please provide|(?:may|can) i have|what (?:is|s)) your (?<detail>.+)$/;
const NO_DETAIL =
  /\b(?:confirmation(?! number| code)|approval|consent|permission|ok|go ahead|decision|choice|preference|answer|so|before|if|to \w{4,}|for \w+)\b/;

export function endsInOpenQuestion(text: string): boolean {
  return OPEN_QUESTION.test(tokens(text).join(' '));
}

/** Whether an agent's turn only greets, or asks for the customer's details, and so proposes nothing. */
export function onlyAsksDetails(offer: string): boolean {
  return sentencesOf(offer).every((sentence) => {
    const text = tokens(sentence).join(' ');
    const detail = WANTS_DETAIL.exec(text)?.groups?.detail;
    if (detail) return !NO_DETAIL.test(detail);
    return text.search(OPEN_QUESTION) === 0 || PLEASANTRY.test(text);
  });
}
