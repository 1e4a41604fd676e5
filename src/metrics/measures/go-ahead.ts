// Tells a request for a go-ahead from a question of fact, and a fuller request from a repeated one.
import { sentencesOf } from '../../text/dialogue';
import { tokens } from '../../text/mentions';

const CONFIRM_FACT =
  /\bconfirm,? (?:for me )?(?:if|whether|which|what|when|where|who|why|how|the (?:\w+ ){0,2}(?:id|number|reason)\b(?! is))\b/i;
const WANTS_DECISION =
  /\b(?:proceed|go ahead|shall I|yes)\b|\b(?:if|whether|that) (?:you(?:'d| would)? (?:still )?(?:like|want|wish|agree|accept|approve)|you(?:'re| are) (?:happy|ok|okay|sure|ready)|(?:I|we) (?:should|can|may)|(?:that|this|everything|these details|all)(?: \w+)? (?:is|are|looks?|sounds?) (?:ok|okay|fine|good|correct|right|acceptable)|(?:that|this) works)\b/i;
const PAYMENT_METHOD =
  /\b(?:(?:gift|credit|debit) card|paypal|visa|mastercard|amex|store credit|voucher|certificate|bank (?:account|transfer)|original (?:payment|card))/g;

/** An offer without its questions such as "Can you confirm which order you mean?" */
export function withoutFactualQuestions(offer: string): string {
  if (!CONFIRM_FACT.test(offer)) return offer;
  return sentencesOf(offer)
    .filter((one) => !CONFIRM_FACT.test(one) || WANTS_DECISION.test(one))
    .join('\n');
}

/** Whether `later` names an amount, an id or a payment method that the yes to `earlier` did not cover. */
export function addsTerms(later: string, earlier: string): boolean {
  const agreed = new Set(termsIn(earlier));
  return termsIn(later).some((term) => !agreed.has(term));
}

function termsIn(offer: string): string[] {
  // The numbers of a list's items are no terms.
  const words = tokens(offer.replace(/^ *\d+[.)] /gm, ''));
  return [
    ...words.filter((word) => /\d/.test(word)),
    ...(words.join(' ').match(PAYMENT_METHOD) ?? []),
  ];
}
