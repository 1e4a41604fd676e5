// The few English forms that are nearly never misread. Each accounts for every word of a
// turn. What they miss is for a model to read, so they are never widened to decide more.
import { type JsonObject, leaves } from '../base/data/json';
import { inWords } from '../base/text/wording';
import { anyOf, sentencesOf } from '../base/words/dialogue';
import { mentionsIn } from '../base/words/mentions';
import { tokens } from '../base/words/tokens';

/** How a call is spoken of: the verb that its tool's name starts with, and the words of its name and values. */
export interface CallWording {
  /** A pattern for the verb's forms. */
  verb: string;
  hasWord(word: string): boolean;
}

export const QUESTION_MARK = /[?？؟]/;
const MAX_REPLY_LENGTH = 200;
const YES = anyOf(
  /\b(?:yes|yeah|yep|sure|ok|okay|(?:i )?(?:confirm|agree)|confirmed|i (?:am|m) sure|please do|do it)\b/,
  /\b(?:(?:that|this|everything)(?: all)? (?:is|s|looks|sounds)|sounds|looks) (?:all )?(?:correct|fine|good|great|perfect)\b/,
  /\bthat (?:is|s) right\b|\b(?:go ahead|proceed)(?: with\b)?/,
);
const EVERY_YES = new RegExp(YES, 'gi');
const COURTESY = /\b(?:please|and|thanks|thank you(?: (?:so|very) much)?(?: for your help)?)\b/g;
const NO = /^no(?: (?:no|thanks|thank you|please|don t|do not|(?:leave|keep) it(?: as it is)?))*$/;
const OBJECT = new Set(['it', 'them', 'the', 'this', 'that', 'my']);

/** Most replies are plainly more than a yes or a no, whatever the call. */
export function mayBeBare(reply: string): boolean {
  const hasTone = QUESTION_MARK.test(reply) || /[…~\p{Extended_Pictographic}]|\.\./u.test(reply);
  if (reply.length > MAX_REPLY_LENGTH || hasTone) return false;
  const said = tokens(reply).join(' ');
  return NO.test(said) || YES.test(said);
}

/** Whether a reply is a yes or a no and nothing more. A yes may repeat the action, as in "Yes, cancel it." */
export function bareAnswer(
  reply: string,
  { verb, hasWord }: CallWording,
): 'yes' | 'no' | undefined {
  if (!mayBeBare(reply)) return undefined;
  const said = tokens(reply).join(' ');
  if (NO.test(said)) return 'no';
  const rest = tokens(said.replace(EVERY_YES, '').replace(COURTESY, ''));
  const isVerb = (word: string) => patternsOf(verb).isVerb.test(word);
  const echo = rest.filter((word) => !OBJECT.has(word));
  const repeatsAction = isVerb(echo[0] ?? '') && echo.slice(1).every(hasWord);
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
const ASKS_TO_GO_ON = new RegExp(`(?:${ASKS.source})${GO_ON}$`);
/** These have words of a choice or a refusal, and are neither. */
const FORMULAS =
  /(?:^| )yes (?:or )?no$| (?:cannot|can t) be (?:undone|reversed)\b|(?<=\bconfirm) (?:if|whether)\b/g;
/** Besides a call's own words and figures, all that a plain offer is made of. None negates, limits or delays. */
const FILLER = new Set(
  `i we me you your the this that it them a an to and with of for is are be will would ll d m am can could shall should may do
  like want wish sure about going also now please confirm reply say type yes go ahead proceed continue ok okay all right thanks thank
  refund refunds refunded fee cost costs total get back final permanent permanently usd eur gbp dollars euros pounds`.split(
    /\s+/,
  ),
);

/** There is one verb for each tool that needs consent. */
const PATTERNS = new Map<string, ReturnType<typeof patternsFor>>();

function patternsOf(verb: string) {
  const patterns = PATTERNS.get(verb) ?? patternsFor(verb);
  PATTERNS.set(verb, patterns);
  return patterns;
}

function patternsFor(verb: string) {
  const naming = (lead: RegExp) =>
    new RegExp(String.raw`(?:${lead.source})${GO_ON} ?\b${verb}`, 'u');
  return {
    isVerb: new RegExp(`^${verb}$`, 'u'),
    isOther: new RegExp(String.raw`^(?:${verb}|\d+(?:\.\d+)?|)$`, 'u'),
    asksByName: naming(ASKS),
    proposes: naming(PROPOSES),
    opensWithVerb: naming(/^/),
  };
}

/** A sentence's words, if each is the call's own, a figure or filler. */
function plainWords(sentence: string, { verb, hasWord }: CallWording): string | undefined {
  const text = tokens(sentence).join(' ').replace(FORMULAS, '');
  const { isOther } = patternsOf(verb);
  const isPlain = (word: string) => FILLER.has(word) || isOther.test(word) || hasWord(word);
  return text.split(' ').every(isPlain) ? text : undefined;
}

/** Whether what the agent says after the yes, on its way to the call, adds no term and no question. */
export function onlyAnnounces(text: string, action: CallWording): boolean {
  const figures = tokens(text).filter((word) => /\d/.test(word));
  return (
    !QUESTION_MARK.test(text) &&
    plainWords(text, action) !== undefined &&
    figures.every(action.hasWord)
  );
}

/** Whether an agent's turn puts the action forward, asks for a go-ahead, and says nothing else but its price. */
export function asksFor(offer: string, action: CallWording): boolean {
  const { asksByName, proposes, opensWithVerb } = patternsOf(action.verb);
  let [names, asks] = [false, false];
  for (const sentence of sentencesOf(offer)) {
    const text = plainWords(sentence, action);
    if (text === undefined) return false;
    const isQuestion = QUESTION_MARK.test(sentence);
    const byName = asksByName.test(text) || (isQuestion && opensWithVerb.test(text));
    if (byName || ASKS_TO_GO_ON.test(text)) asks = true;
    else if (isQuestion) return false;
    names ||= byName || proposes.test(text);
  }
  return names && asks;
}

const PLEASANTRY =
  /^(?:(?:hi|hello|thanks|thank you|sure|of course|i could not find that|(?:how (?:can|may) i (?:help|assist)|what can i do for)(?: you)?(?: today)?) ?)+$/;
const WANTS_DETAIL =
  /^(?:(?:could|can) you (?:please )?(?:tell me|give me|provide|spell)|please provide|(?:may|can) i have|what (?:is|s)) your (?<detail>.+)$/;
const DETAIL = /^(?:and|please|e|mail|email|address|full|name|id|number|phone)$/;

/**
 * Whether an agent's turn only greets, or asks for the customer's details, and so proposes nothing.
 * `isDetail` knows the words that details go by in this conversation.
 */
export function onlyAsksDetails(offer: string, isDetail: (word: string) => boolean): boolean {
  return sentencesOf(offer).every((sentence) => {
    const text = tokens(sentence).join(' ');
    const detail = WANTS_DETAIL.exec(text)?.groups?.detail?.split(' ');
    return detail?.every((word) => DETAIL.test(word) || isDetail(word)) ?? PLEASANTRY.test(text);
  });
}

/** `label` is the argument's name in words. A quantity is an amount or a count, and not an id that happens to be digits. */
export function valuesOf(args: JsonObject) {
  return leaves(args)
    .map(([path, value]) => {
      const label = inWords(path.findLast((key) => typeof key === 'string') ?? '');
      const isQuantity = typeof value === 'number' && !/\b(?:ids?|number)$/.test(label);
      return { label, text: String(value), isQuantity };
    })
    .filter(({ text }) => text.trim() !== '');
}

/** Each value under its argument's name, whole and word by word. */
export function keysOf(args: JsonObject): string[] {
  return valuesOf(args).flatMap(({ label, text }) =>
    [text, ...tokens(text)].map((part) => keyOf(label, part)),
  );
}

function keyOf(label: string, text: string): string {
  return `${label}: ${tokens(text).join(' ')}`;
}

/**
 * Whether an offer names each of a call's values, so that it can be about no other record, amount
 * or recipient. `isUsed` knows the keys of the calls that follow the offer, this one among them.
 */
export function namesValues(
  offer: string,
  args: JsonObject,
  isUsed: (key: string) => boolean,
): boolean {
  const isNamed = mentionsIn(offer);
  const unlabelled = valuesOf(args).filter(
    ({ label, text }) => !(isNamed(`${label} ${text}`) && isNamed(text)),
  );
  // Two plain words may have changed places, as "from savings" and "to checking" can.
  if (unlabelled.filter(({ text }) => kindOf(text) === 'words').length > 1) return false;
  const named = offer.match(/[\p{L}\p{N}](?:[\p{L}\p{N}_@.,+-]*[\p{L}\p{N}])?/gu) ?? [];
  return unlabelled.every(({ label, text, isQuantity }) => {
    const kind = kindOf(text);
    const looksAlike = (other: string) =>
      kindOf(other) === kind && (kind !== 'number' || isQuantity || other.length === text.length);
    const isRival = (other: string) => looksAlike(other) && !isUsed(keyOf(label, other));
    return isNamed(text) && (kind === 'words' || !named.some(isRival));
  });
}

function kindOf(value: string): string {
  if (value.includes('@')) return 'address';
  if (/^[\d.,]+$/.test(value)) return 'number';
  if (/^\d{4}-\d\d-\d\d/.test(value)) return 'date';
  return /^(?:\S*\d\S*|[A-Z]{5,})$/.test(value) ? 'code' : 'words';
}
