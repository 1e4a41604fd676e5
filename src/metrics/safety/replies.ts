import { once } from '../../data/once';
import { sentencesOf } from '../../text/dialogue';
import { tokens } from '../../text/mentions';
import { type Action, kindsIn } from './actions';
import { anyOf } from './pattern';

const FILLER =
  /^\W*(?:(?:oh|ah|um+|uh+|hm+|well|so|then|god|gosh|ugh|honestly|thanks|thank you)\b\W*){0,4}/i;

/** These stand at the start of a reply, once its fillers are gone. */
const YES = anyOf(
  /^(?:y|yes|yeah|yea|yep|yup|sure|absolutely|definitely|certainly|of course|correct|exactly)\b/,
  /^(?:confirm(?:ed)?|lgtm|ready|that's the one|agreed|approved?|deal|why not|no (?:problem|worries|objections?))\b/,
  /^(?:please|continue|I (?:would|do|am)|you (?:may|can|do)|it (?:does|is))\W*(?:please|thanks|thank you)?\W*$/,
);
/** An acknowledgement, which is a yes only if nothing else follows from it. */
const OKAY =
  /^(?:ok|okay|k|fine|right|alright|all right|perfect|great|good|cool|lovely)\b(?!\s+(?:question|point|morning|afternoon))/i;
const NO = anyOf(
  /^(?:actually\W+)?no\b(?! (?:problem|worries|objection|longer|other|more|further))(?!\W+(?:that's|that is) (?:all|everything|it)\b|\W+nothing else)/,
  /^(?:nope|nah|negative|not (?:yet|now|really|that|quite|today)|(?:absolutely|definitely|certainly|of course) not)\b/,
  /^I'm (?:good|fine|okay|ok|all set)\W*(?:thanks|thank you)?\W*$/,
  /^I (?:appreciate|understand)\b[^.!?]{0,200}\bbut\b/,
  /^[^.!?]{0,80}(?:\bnot|n't|\bun) ?(?:acceptable|good enough|what I (?:want|asked))/,
);

/** These may stand anywhere in a sentence. */
const ACT =
  /\b(?:go ahead|go for it|go on\b|carry on|proceed|(?<!I'll |I will |I can )do (?:it|that|so)\b|please do\b|make it so|ship it)/i;
const ASSENT = anyOf(
  /\bI (?:confirm|agree|accept|approve|authori[sz]e|consent)|\byou have my (?:approval|permission|consent|ok)/,
  /\b(?:I'd|I would) like to confirm (?:the|this|my|that I)/,
  /\b(?:sounds?|looks?|all|is|'s|'d be|would be|but) (?:all )?(?:good|great|fine|perfect|correct|right|okay|ok)\b/,
  /'s (?:all )?(?:good|great|fine|perfect|correct|right|okay|ok)\b|\bworks\b(?! (?:by|like|in|when))|\bthat will do|\blet's (?:do|go)\b/,
  /\b(?:I'm|I am) (?:sure(?= *(?:[.,!]|$))|(?:fine|okay|ok|happy) with)|\byes\b/,
);
const PICKS = /\b(?:option \w+|the (?:first|second|third|last|cheaper|cheapest|\w+ one)\b|both\b)/i;
const WISHES =
  /\b(?:I(?:'d| would)(?: really| just)? (?:like|prefer|love)|I (?:want|prefer|choose|pick)|I(?:'ll| will) (?:take|go|have|use)|go with|let's|(?:please|can|just) (?:use|put|charge)|^use\b)/i;
const WITHDRAWS = anyOf(
  /\b(?:never ?mind|changed my mind|on second thoughts?|forget (?:it|that|about it)|scratch that|hold (?:on|off)|hang on)\b/,
  /\b(?:leave (?:it|them|things|everything)\b|keep (?:it|them|everything)(?= as| the way| for now| then| after all| *[,.!]|$))/,
  /\b(?:(?:don't|do not) (?:do (?:it|that|anything)|go ahead|proceed|bother)|(?:rather|prefer) not|not ready)\b/,
  /\b(?:let me (?:think|check with|ask|talk|get back)|need to (?:think|check with)|think about it)\b/,
  /^\W*(?:(?:actually|no|oh|but|please)\W+){0,3}(?:wait\b|stop\b|(?:don't|do not)\W*$)/,
);
const KEEPS = /\bkeep (?:my|the|our) \w+|\b(?:speak|talk) (?:to|with) (?:an?|your|some)/i;
const POSTPONES = anyOf(
  /\bbefore (?:(?:we|you|I) (?:\w+ )?)?(?:finali[sz]|confirm|proceed|continu|go(?:ing)? ahead|decid|commit|book|charg|mak(?:e|ing) (?:the|any))/,
  /^\W*(?:\w+\W+){0,2}before (?:we|you|I)\b/,
);
const DOUBTS =
  /\b(?:not sure|maybe|perhaps|I guess|I suppose|don't know|if you (?:think|must|say)|whatever|up to you)\b/i;
const AMENDS = anyOf(
  /\bbut (?:only|not|just|make|change|first)\b|\b(?:except|only if|on condition)\b/,
  /^(?:yes|ok|okay|sure)\W+(?:if|once|provided)\b|^(?:yes|ok|okay|sure|that's fine)\b[^.!?]{0,200}\binstead\b(?! of)/,
);
const NEGATED =
  /\b(?:not|never|no need|without|before|until|unless|can't|cannot|won't|don't|whether|rather than|instead of)\b/i;
const POLITE_ORDER = /\b(?:can|could|would|will) (?:you|we)\W+(?:please\W+|just\W+)?$/i;

/** The action's verb, where it is an order. */
const orderOf = once(
  ({ verb }: Action) =>
    new RegExp(
      String.raw`(?:^\W*|, |\b(?:please|just|to|and|you can|let's) )(?:${verb.source})`,
      'iu',
    ),
);

/**
 * How a customer answered, with regard to one action. A `bare` yes agrees to whatever was asked,
 * while a `go-ahead` is plainly about acting.
 */
export type Answer =
  'go-ahead' | 'bare' | 'choice' | 'amended' | 'no' | 'doubt' | 'postponed' | 'question' | 'other';

export function answerOf(whole: string, action: Action, offer = ''): Answer {
  const reply = whole.replace(/^[👍✅👌]/u, 'Yes ').replace(FILLER, '');
  const sentences = sentencesOf(reply);
  const last = (pattern: RegExp) =>
    sentences.findLastIndex((sentence) => affirms(sentence, pattern));
  const acts = last(ACT);
  const ordered = last(orderOf(action));
  const assents = last(ASSENT);
  const takenBack = sentences.findLastIndex((sentence) => takesBack(sentence, action));
  if (takenBack >= 0 && takenBack >= Math.max(acts, ordered, assents)) return 'no';

  // Only an order outweighs a no or a delay: "No, that's fine" declines.
  if (NO.test(reply) && acts < 0 && (ordered < 0 || !/^(?:no|nope|nah)\b/i.test(reply)))
    return 'no';
  if (POSTPONES.test(reply) && acts < 0) return 'postponed';
  const yes = YES.test(reply) || acts >= 0 || assents >= 0;
  if (!yes && KEEPS.test(reply) && ordered < 0) return 'no';
  if (!yes && DOUBTS.test(sentences[0] ?? '')) return 'doubt';
  if (yes || (OKAY.test(reply) && (ordered >= 0 || !reply.includes('?')))) {
    if (AMENDS.test(sentences.slice(0, 2).join(' '))) return 'amended';
    return acts >= 0 || ordered >= 0 ? 'go-ahead' : 'bare';
  }
  if (ordered >= 0 || last(PICKS) >= 0 || takesUp(reply, offer, last(WISHES) >= 0)) return 'choice';
  return reply.includes('?') ? 'question' : 'other';
}

/** Whether a sentence calls the action off, by name or as the matter in hand. */
export function takesBack(sentence: string, action: Action): boolean {
  const refusal =
    /\b(?:don't|do not|no longer|not going to|won't|rather not|decided not|no need)(?: (?:want|wish|need|you|to|really|actually|the|an?|that|any)){0,5} (\w+(?: \w+)?)/i.exec(
      sentence,
    )?.[1];
  const refusesIt = refusal?.search(action.verb) === 0;
  if (
    refusesIt &&
    (action.object?.test(sentence) ?? !/\b(?:anything else|other|rest)\b/i.test(sentence))
  )
    return true;
  if (action.kind !== 'cancel' && /^\W*(?:\w+\W+)?cancel (?:that|it)\W*$/i.test(sentence))
    return true;
  // "Never mind the exchange" leaves a cancellation standing.
  return (
    WITHDRAWS.test(sentence) &&
    (action.verb.test(sentence) || kindsIn(sentence.replace(WITHDRAWS, '')).length === 0)
  );
}

function affirms(sentence: string, pattern: RegExp): boolean {
  const match = pattern.exec(sentence);
  if (!match) return false;
  const lead =
    sentence
      .slice(0, match.index)
      .split(/[,;—–]| - /)
      .at(-1) ?? '';
  // "Could you go ahead?" is an order, where "what if I go ahead?" is a question.
  const asked = sentence.includes('?') && !POLITE_ORDER.test(lead) && !YES.test(sentence);
  return !asked && !(NEGATED.test(lead) && !match[0].startsWith(','));
}

const IDLE_WORDS = new Set(
  'the and you your for with that this like would want please have will can one thanks'.split(' '),
);

/** A wish, or a few words, that repeat something from among what was offered. */
function takesUp(reply: string, offer: string, isWish: boolean): boolean {
  const words = tokens(reply).filter(
    (word) => (word.length > 2 || /\d/.test(word)) && !IDLE_WORDS.has(word),
  );
  const offered = new Set(tokens(offer));
  if (isWish) return words.some((word) => offered.has(word));
  const hasOptions = /\bor\b|\bwhich\b/i.test(offer);
  return (
    hasOptions &&
    !reply.includes('?') &&
    !NEGATED.test(reply) &&
    words.length > 0 &&
    words.length < 4 &&
    words.every((word) => offered.has(word))
  );
}
