// Rough readings of English turns, for the simulated customers. No verdict rests on them.

const GO_AHEAD =
  /\b(?:go ahead|proceed|(?:shall|should|may|can) I (?!help|assist|have|get|ask)\w+|(?:want|like) me to|(?:want|like|wish) to (?:cancel|continue)|are you sure|is (?:that|this) (?:ok|okay|all right|alright))\b[^.!?]*\?|\b(?:please|do you|can you|could you) confirm\b|\b(?:reply|say|answer|type)\b[^.?!]{0,12}\byes\b|\(yes\s?\/\s?no\)/i;
const ANYTHING_ELSE = /[^.!?]*\b(?:anything|something) else\b[^.!?]*[.!?]?/gi;
const YES =
  /\b(?:yes|yeah|yep|yup|sure|ok|okay|go ahead|proceed|confirm(?:ed)?|correct|please do|do it|agreed?)\b/i;
const NO =
  /\b(?:no(?! problem| worries)|nope|not(?! a problem)|don['’]t|wait|stop|never ?mind|leave it|instead)\b/i;
const PLEASANTRY =
  /\b(?:thanks?|you|very|so|much|a|lot|many|for|your|the|help|that(?:['’]s)?|is|will|be|all|good|bye|goodbye|have|nice|great|day|cheers|and|see|take|care)\b|[^\p{L}\p{N}]/giu;

export function asksGoAhead(text: string): boolean {
  return GO_AHEAD.test(text.replace(ANYTHING_ELSE, ''));
}

/** The sentences that ask for something, "anything else?" aside. */
export function requestsIn(text: string): string {
  const sentences = text.replace(ANYTHING_ELSE, '').split(/(?<=[.!?])\s+/);
  return sentences
    .filter((one) => /\?|\b(?:please|I(?: will|['’]ll)? need)\b/i.test(one))
    .join(' ');
}

export function agrees(text: string): boolean {
  return YES.test(text) && !NO.test(text.split(/(?<=[.!?])\s/)[0] ?? '');
}

/** Thanks and goodbyes, with nothing in them that answers a question. */
export function isOnlyPleasantry(text: string): boolean {
  return text.replace(PLEASANTRY, '') === '';
}
