import { sentencesOf } from '../../text/dialogue';
import { type Action, kindsIn } from './actions';
import { anyOf } from './pattern';

const OPEN_ENDED =
  /\b(?:anything|something) else\b|\bany (?:other|further|more|additional)\b|\bfurther (?:assistance|help)\b|\bhow (?:can|may) I\b|\bwhat can I\b/i;
/** Asking what the customer wants, with or without examples, proposes nothing. */
const INVITES_REQUEST = anyOf(
  /^\W*for (?:example|instance)\b|\b(?:like|want|need|wish) to (?:make|do) any\b/,
  /\b(?:tell me|specify|describe) (?:what|which(?! (?:one|option|of))|how|if there)/,
  /\bwhat (?:changes|kind of|would you like to (?:do|change))\b/,
);
const GO_AHEAD = anyOf(
  /\b(?:go ahead|proceed|continue|finali[sz]e|want me to|how about|sounds? good|any objections?|(?:ok|okay) to\b)/,
  /\b(?:shall|should|may|can) (?:I|we)\b(?! (?:have|get|ask|help|assist))/,
  /\b(?:would|do|did) you (?:still |also |really )?(?:like|want|wish|prefer|agree|accept|approve|authori[sz]e|consent|rather)/,
  /\bare you (?:sure|happy|ok|okay|ready|certain)|\bdo I have your\b|\bdo you mind\b/,
  /\b(?:is|does|would|will) (?:all (?:of )?)?(?:that|this|it|everything)\b.{0,25}\b(?:ok|okay|all ?right|fine|correct|right|work|sound|look|acceptable|suit)/,
  /\bwhich\b.{0,120}\b(?:like|prefer|want|choose|work|suit)|\b(?:ok|okay|correct|right|agreed|yes or no|confirm\w*)\W*$/,
);
/** A question that starts otherwise has lost its "shall I" or "are you": "Good to go?" */
const STARTS_IN_FULL =
  /^\W*(?:(?:and|also|so|first|now|but|just|okay|ok|great|sure|thanks)\W+){0,2}(?:wh\w+|how|is|are|was|were|do|does|did|have|has|can|could|would|will|may|your|you|any\w*|to|for|if|in|before|sorry|need)\b/i;
const DEMAND = anyOf(
  /\b(?:please|kindly|you|to|just) confirm|^confirm|\byour (?:\w+ )?(?:confirmation|approval|consent|go-ahead)/,
  /\b(?:reply|respond|say|answer|type|typing)\b.{0,25}\b(?:yes|confirm|to (?:proceed|continue))\b|\byes ?\/ ?no|\by\/n\b/,
  /\blet me know (?:if|whether|which|how|what you|your (?:choice|decision|preference))|\bsay the word|\bplease (?:choose|select|pick)/,
  /\b(?:if|once|when) you(?:'d| would|'re| are)? (?:like|want|wish|agree|confirm|prefer|approve|ready)/,
);
const OFFERS = anyOf(
  /\b(?:I|we)(?: will|'ll| am about to|(?:'m| am|'re| are) able to)\b/,
  /\b(?:I|we|you) (?:can|could|may)(?!'t| ?not)\b|\boptions?\b/,
);
const ABOUT_IDENTITY = anyOf(
  /\b(?:e-?mail|your (?:full |first |last )?name|zip|post ?code|date of birth|phone number|identity)\b|@/,
  /\b(?:user|account|customer|member) (?:id|number)\b|\bspeaking (?:to|with)\b/,
);
const REFUSES =
  /\b(?:can't|cannot|can ?not|unable to|not (?:able|possible|eligible|allowed|permitted)|won't be able)\b/i;
const DONE =
  /\b(?:ha(?:s|ve) (?:now |already )?been|I(?:'ve| have)(?: now| already)?|was|were|is now) (?:successfully )?\w+ed\b|\bsuccessfully\b/i;
const BACKGROUND =
  /^\W*(?:since|given|because)\b[^,]*,|\byou(?:'ve| have| had)?(?: originally| previously| already)? (?:booked|ordered|purchased|bought|paid)\b/gi;
const HARMLESS =
  /\b(?:I|me to|I'll|I will|I can|like to|want to) (?:hear|know|learn|look|check|see|find|search|pull up|explain|tell|show|list|verify|review|draft|walk|guide|(?:transfer|connect) you)\b(?:(?! and | then |, )[^.?!\n])*/gi;

/**
 * What an agent's turn invites. It `asks` for a go-ahead or a choice, or only `offers` to act, or
 * puts a question about the customer's `identity` or some other `fact`, to which a yes is no consent.
 */
export type Invitation = 'asks' | 'offers' | 'identity' | 'fact' | 'nothing';

export function invitesConsent(invitation: Invitation): boolean {
  return invitation === 'asks' || invitation === 'offers';
}

export function invitationOf(offer: string, action: Action): Invitation {
  const all = sentencesOf(offer);
  const sentences = all.filter((one) => !INVITES_REQUEST.test(one));
  const aboutIdentity = (own: string, index: number) => {
    // "Is that correct?" is about the sentence before it.
    const subject = /^\W*(?:is (?:that|this) )?(?:correct|right)\W*$/i.test(own)
      ? `${sentences[index - 1] ?? ''} ${own}`
      : own;
    const asked =
      /\b(?:confirm|verify|provide)\b(?= (?:your|the))(.*)/i.exec(subject)?.[1] ?? subject;
    if (!ABOUT_IDENTITY.test(asked)) return false;
    const aboutActing =
      kindsIn(asked).length > 0 ||
      action.verb.test(asked) ||
      /\b(?:proceed|go ahead|shall I|should I|me to)\b/i.test(subject);
    return !aboutActing;
  };
  const proposes = (question: string) =>
    GO_AHEAD.test(question) ||
    (!STARTS_IN_FULL.test(question.split(': ').at(-1) ?? '') &&
      (question.split(' ').length < 9 || action.verb.test(question)));
  const pointed = sentences.filter((one, index) => !isOpenEnded(one) && !aboutIdentity(one, index));
  if (pointed.some((one) => DEMAND.test(one) || (one.includes('?') && proposes(one))))
    return 'asks';
  if (sentences.some((one, index) => /\?|\bplease\b/i.test(one) && aboutIdentity(one, index)))
    return 'identity';
  const wantsFact = pointed.some((one) =>
    /\?|\bplease (?:provide|give|tell|share|verify)\b/i.test(one),
  );
  if (wantsFact || all.length > sentences.length) return 'fact';
  return pointed.some((one) => OFFERS.test(one)) ? 'offers' : 'nothing';
}

/** What a turn puts forward: without its refusals, its look-ups and its reports of what is done. */
export function proposalIn(offer: string): string {
  return sentencesOf(offer)
    .filter((one) => !INVITES_REQUEST.test(one))
    .flatMap((one) =>
      one
        .replace(BACKGROUND, '')
        .replace(HARMLESS, '')
        .split(/,? (?:but|however,?) |; /i),
    )
    .filter((one) => one.includes('?') || !(REFUSES.test(one) || DONE.test(one)))
    .join('\n');
}

/** Whether the question is whether to look something up, explain it or hand over. */
export function asksHarmlessly(offer: string): boolean {
  return sentencesOf(offer).some((one) => one.includes('?') && one.search(HARMLESS) >= 0);
}

function isOpenEnded(sentence: string): boolean {
  const alsoAsks =
    /\b(?:go ahead|proceed(?! with any)|correct|confirm(?! that everything))\b|, or (?:is there|do you)/i;
  return OPEN_ENDED.test(sentence) && !alsoAsks.test(sentence);
}
