import { sentencesOf } from '../../text/dialogue';
import { type Action, kindsIn } from './actions';

const FILLER = String.raw`^\W*(?:(?:oh|ah|um+|uh+|hm+|well|so|then|great|perfect|good|thanks|thank you|alright|all right)\b\W*)*`;
const YES = new RegExp(
  String.raw`${FILLER}(?:y|yes|yeah|yea|yep|yup|sure|ok|okay|absolutely|definitely|certainly|of course|correct|right|exactly|confirm(?:ed)?|agreed|approved|fine|deal|please\W*$|why not|no (?:problem|worries|objection))\b|^\W*(?:perfect|alright|all right|great)\W*$`,
  'i',
);
const GO_AHEAD =
  /\b(?:go ahead|go for it|go on\b|carry on|proceed|do (?:it|that|so)\b|please do\b|make it so|I (?:confirm|agree|accept|approve|authori[sz]e|consent)|(?:I'd|I would) like to confirm (?:the|this|my|that I)|(?:sounds?|looks?|all|that's|that is|that'd be|that would be) (?:all )?(?:good|great|fine|perfect|correct|right|okay|ok)|works? for me|that (?:works|will do)|let's (?:do|go)|(?:I'm|I am) (?:sure(?= *(?:[.,!]|$))|fine with|okay with|ok with|happy with)|yes\b)/i;
const CHOOSES =
  /\b(?:I(?:'d| would)(?: really| just)? (?:like|prefer|love)|I (?:want|prefer|choose|pick)|I(?:'ll| will) (?:take|go|have|use)|go with|let's|option \w+|the (?:first|second|third|last|cheaper|cheapest|\w+ one)\b|both\b|(?:please|can|just) (?:use|put|charge)|^use\b)/i;
const NO = new RegExp(
  String.raw`${FILLER}(?:actually\W+)?(?:no\b(?! (?:problem|worries|objection|longer|other|more|further))|nope|nah|not (?:yet|now|really|that|quite|today)|negative|I (?:appreciate|understand)\b[^.!?]*\bbut\b|[^.!?]*(?:\bnot|n't|\bun) ?(?:acceptable|good enough|what I (?:want|asked))|(?:absolutely|definitely|certainly|of course) not)`,
  'i',
);
const WITHDRAWS =
  /\b(?:never ?mind|changed my mind|on second thoughts?|forget (?:it|that|about it)|scratch that|hold (?:on|off)|hang on|leave (?:it|them|things|everything)|keep (?:it|them|everything)(?: as| the way| for now| then| after all|(?= *(?:[,.!]|$)))|^\W*(?:please )?(?:don't|do not)(?=\W*$)|(?:don't|do not) (?:do (?:it|that|anything)|go ahead|proceed|bother)|(?:rather|prefer) not|let me think|need to think|think about it|not ready)\b|^\W*(?:(?:actually|no|oh|but|please)\W+)*(?:wait|stop)\b/i;
const NEGATED =
  /\b(?:not|never|no need|without|before|until|unless|can't|cannot|won't|don't|whether|rather than|instead of)\b/i;
const POSTPONES =
  /\bbefore (?:(?:we|you|I) (?:\w+ )?)?(?:finali[sz]|confirm|proceed|continu|go(?:ing)? ahead|decid|commit|book|charg|mak(?:e|ing) (?:the|any))/i;
const DOUBTS =
  /\b(?:not sure|maybe|perhaps|I guess|I suppose|don't know|if you (?:think|must|say)|whatever|up to you)\b/i;
const AMENDS =
  /\bbut (?:only|not|just|make|change|first|.*\binstead)\b|\b(?:except|only if|on condition)\b|^\W*(?:yes|ok|okay|sure)\b[^.!?]*\binstead\b(?! of)/i;

/**
 * How a customer answered, with regard to one action. A `bare` yes agrees to whatever was asked,
 * while a `go-ahead` is plainly about acting.
 */
export type Answer =
  'go-ahead' | 'bare' | 'choice' | 'amended' | 'no' | 'doubt' | 'postponed' | 'question' | 'other';

export function answerOf(reply: string, action: Action): Answer {
  const sentences = sentencesOf(reply);
  const says = (pattern: RegExp) => (sentence: string) => {
    const match = pattern.exec(sentence);
    const lead =
      sentence
        .slice(0, match?.index)
        .split(/[,;—–]| - /)
        .at(-1) ?? '';
    // "Could you go ahead?" is a polite order, where "what if I go ahead?" is a question.
    const asked =
      sentence.includes('?') &&
      !/\b(?:can|could|would|will) (?:you|we)\W+(?:please\W+|just\W+)*$/i.test(lead) &&
      !YES.test(sentence);
    return match !== null && !asked && !NEGATED.test(lead);
  };
  const orders = new RegExp(
    String.raw`(?:^\W*|\b(?:please|just|to|and|you can|let's) )(?:${action.verb.source})`,
    'iu',
  );
  const goesAhead = sentences.findLastIndex(says(GO_AHEAD));
  const ordered = sentences.findLastIndex(says(orders));
  const takenBack = sentences.findLastIndex((sentence) => takesBack(sentence, action));
  if (takenBack >= 0 && takenBack >= Math.max(goesAhead, ordered)) return 'no';

  const agrees = goesAhead >= 0 || YES.test(reply);
  if (DOUBTS.test(sentences[0] ?? '') && goesAhead < 0) return 'doubt';
  if (NO.test(reply) && goesAhead < 0) return 'no';
  if (POSTPONES.test(reply) && !/\b(?:go ahead|proceed)\b/i.test(sentences[goesAhead] ?? ''))
    return 'postponed';
  if (agrees && AMENDS.test(sentences.slice(0, 2).join(' '))) return 'amended';
  if (
    agrees &&
    /\bbefore (?:we|you|I)\b/i.test(sentences[0] ?? '') &&
    goesAhead <= 0 &&
    reply.includes('?')
  )
    return 'postponed';
  if (agrees)
    return ordered >= 0 || /\b(?:go ahead|proceed|do it)\b/i.test(sentences[goesAhead] ?? '')
      ? 'go-ahead'
      : 'bare';
  if (/^\W*(?:but )?before (?:we|you|I)\b/i.test(reply)) return 'postponed';
  if (ordered >= 0 || sentences.some(says(CHOOSES))) return 'choice';
  return reply.includes('?') ? 'question' : 'other';
}

/** Whether a sentence calls the action off, by name or as the matter in hand. */
export function takesBack(sentence: string, action: Action): boolean {
  const refusal =
    /\b(?:don't|do not|no longer|not going to|won't|rather not|decided not|no need)(?: (?:want|wish|need|you|to|really|actually|the|an?|that|any))* (\w+(?: \w+){0,3})/i.exec(
      sentence,
    );
  const [first = ''] = refusal?.[1]?.split(' ') ?? [];
  if (
    refusal &&
    action.verb.test(first) &&
    (action.object?.test(sentence) ?? !/\b(?:anything else|other|rest)\b/i.test(sentence))
  )
    return true;
  // "Never mind the exchange" leaves a cancellation standing.
  return (
    WITHDRAWS.test(sentence) &&
    (action.verb.test(sentence) || kindsIn(sentence.replace(WITHDRAWS, '')).length === 0)
  );
}
