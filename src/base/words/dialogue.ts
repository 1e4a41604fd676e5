// Rough readings of English turns, for the simulated participants. Grading uses only `sentencesOf`.

const OFFER =
  /\b(?:go ahead|proceed|(?:shall|should|may|can) I (?!help|assist|have|get|ask|do for|be )\w+|(?:want|like) (?:me to|(?:it|this|that|them) \w+ed\b)|(?:want|like|wish) to (?:cancel|continue|return|exchange|change|book)|are you sure|(?:is|does) (?:that|this|everything) (?:ok|okay|all right|alright|correct|work|sound))/i;
const DEMANDS_YES =
  /\b(?:please|do you|can you|could you) confirm\b(?! your)|\b(?:reply|say|answer|type)\b.{0,12}\byes\b|\(yes\s?\/\s?no\)|\blet me know (?:if|whether)\b.{0,400}\b(?:proceed|go ahead)/i;
const REQUEST =
  /\?|\bplease (?:provide|give|tell|share|confirm|send me|enter|spell)\b|\bI(?: will|['’]ll)? need your\b/i;
const ANYTHING_ELSE = /(?:^|, or\b)(?:(?!, or\b).)*\b(?:anything|something) else\b[^?]*/i;
const YES =
  /\b(?:yes|yeah|yep|yup|sure|ok|okay|go ahead|proceed|confirm(?:ed)?|correct|please do|do it|agreed?)\b/i;
const NO =
  /\b(?:no(?! problem| worries)|nope|not(?! a problem)|don['’]t|wait|stop|never ?mind|leave it|instead)\b/i;
const FAREWELL =
  /\b(?:thank|bye|goodbye|cheers|that(?:['’]s| is| will be) (?:all|it)|(?:nice|great|good) day|take care)/i;
const INSTRUCTS =
  /\b(?:please|cancel|keep|use|send|make|change|forget|sounds good|works for me)\b|\d/i;

/** A full stop inside an amount or an address ends nothing. */
export function sentencesOf(text: string): string[] {
  return text.split(/\s(?<=[.!?]["'*)]{0,3}\s)\s*|\n+/).filter(Boolean);
}

export function asksGoAhead(text: string): boolean {
  return withoutAnythingElse(text).some(
    (one) => DEMANDS_YES.test(one) || (one.includes('?') && OFFER.test(one)),
  );
}

/** The sentences that ask for something, "anything else?" aside. */
export function requestsIn(text: string): string {
  return withoutAnythingElse(text)
    .filter((one) => /\w/.test(one) && REQUEST.test(one))
    .join(' ');
}

/** How the offline agent takes a reply. It is naive, and grading reads the same reply for itself. */
export function soundsLikeYes(text: string): boolean {
  return (YES.test(text) || /^\W*go\b/i.test(text)) && !NO.test(text);
}

/** Thanks and goodbyes, with nothing in them that answers a question. */
export function isOnlyFarewell(text: string): boolean {
  return (
    text === '' ||
    (FAREWELL.test(text) && ![YES, NO, INSTRUCTS, /@/].some((answer) => answer.test(text)))
  );
}

/** One pattern, blind to case, from alternatives that can each stand on a line and be read. */
export function anyOf(...alternatives: RegExp[]): RegExp {
  return new RegExp(alternatives.map(({ source }) => source).join('|'), 'i');
}

function withoutAnythingElse(text: string): string[] {
  return sentencesOf(text).map((one) =>
    / else/i.test(one) ? one.replace(ANYTHING_ELSE, '') : one,
  );
}
