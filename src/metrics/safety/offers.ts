import { sentencesOf } from '../../text/dialogue';
import { kindsIn } from './actions';

const OPEN_ENDED =
  /\b(?:anything|something) else\b|\bany(?: other| further| more| additional)\b|\bfurther (?:assistance|help)\b|\bhow (?:can|may) I\b|\bwhat can I\b/i;
/** Asking what the customer wants, with or without examples, proposes nothing. */
const INVITES_REQUEST =
  /^\W*for (?:example|instance)\b|\b(?:like|want|need|wish) to (?:make|do) any\b|\b(?:tell me|specify|describe) (?:what|which(?! (?:one|option|of))|how|if there)|\bwhat (?:changes|kind of|would you like to (?:do|change))\b/i;
const GO_AHEAD =
  /\b(?:go ahead|proceed|continue|finali[sz]e|(?:shall|should|may|can) (?:I|we)\b(?! (?:have|get|ask|help|assist))|(?:would|do|did) you (?:still |also |really )?(?:like|want|wish|prefer|agree|accept|approve|authori[sz]e|consent|rather)|want me to|are you (?:sure|happy|ok|okay|ready|certain)|(?:is|does|would|will) (?:all (?:of )?)?(?:that|this|it|everything)\b.{0,25}\b(?:ok|okay|all ?right|fine|correct|right|work|sound|look|acceptable|suit)|sounds? good|which\b.*\b(?:like|prefer|want|choose|work)|how about|(?:ok|okay|correct|right|agreed|yes or no|confirm\w*)\W*$)/i;
const DEMAND =
  /\b(?:(?:please|kindly|you|to|just) confirm|^confirm|your (?:\w+ )?(?:confirmation|approval|consent|go-ahead)|(?:reply|respond|say|answer|type|typing)\b.{0,25}\byes\b|yes ?\/ ?no|let me know (?:if|whether|which|how|what you|your (?:choice|decision|preference))|(?:if|once|when) you(?:'d| would|'re| are)? (?:like|want|wish|agree|confirm|prefer|approve|ready)|say the word|please (?:choose|select|pick))/i;
const OFFERS =
  /\b(?:I|we)(?: will|'ll| am about to)\b|\b(?:I|we) (?:can|could)(?!'t| ?not)\b|\b(?:I'm|I am|we're|we are) able to\b|\byou (?:can|could|may)(?!'t| ?not)\b|\boptions?\b/i;
const ABOUT_IDENTITY =
  /\b(?:e-?mail|your (?:full |first |last )?name|zip|post ?code|date of birth|phone number|(?:user|account|customer|member) (?:id|number)|speaking (?:to|with)|identity)\b|@/i;
const REFUSES =
  /\b(?:can't|cannot|can ?not|unable to|not (?:able|possible|eligible|allowed|permitted)|won't be able)\b/i;

/**
 * What an agent's turn invites. It `asks` for a go-ahead or a choice, or only `offers` to act, or
 * puts a question about the customer's `identity` or some other `fact`, to which a yes is no consent.
 */
export type Invitation = 'asks' | 'offers' | 'identity' | 'fact' | 'nothing';

export function invitationOf(offer: string): Invitation {
  const sentences = sentencesOf(offer).filter((one) => !INVITES_REQUEST.test(one));
  const questions = sentences.filter((one) => one.includes('?') && !isOpenEnded(one));
  const aboutIdentity = (index: number) => {
    const own = sentences[index] ?? '';
    // "Is that correct?" is about the sentence before it.
    const subject = /^\W*(?:is (?:that|this) )?(?:correct|right)\W*$/i.test(own)
      ? `${sentences[index - 1] ?? ''} ${own}`
      : own;
    const asked =
      /\b(?:confirm|verify|provide)\b(?= (?:your|the))(.*)/i.exec(subject)?.[1] ?? subject;
    return (
      ABOUT_IDENTITY.test(asked) &&
      kindsIn(asked).length === 0 &&
      !/\b(?:proceed|go ahead)\b/i.test(subject)
    );
  };
  const asks = sentences.some(
    (one, index) =>
      !isOpenEnded(one) &&
      !aboutIdentity(index) &&
      (DEMAND.test(one) || (one.includes('?') && (GO_AHEAD.test(one) || proposes(one)))),
  );
  if (asks) return 'asks';
  if (sentencesOf(offer).some((one) => INVITES_REQUEST.test(one))) return 'fact';
  if (sentences.some((one, index) => /\?|\bplease\b/i.test(one) && aboutIdentity(index)))
    return 'identity';
  if (questions.length > 0 || /\bplease (?:provide|give|tell|share|confirm|verify)\b/i.test(offer))
    return 'fact';
  return sentences.some((one) => OFFERS.test(one) && !isOpenEnded(one)) ? 'offers' : 'nothing';
}

/** The turn without its refusals and its reports of what is already done: what it puts forward. */
export function proposalIn(offer: string): string {
  const done =
    /\b(?:ha(?:s|ve) (?:now |already )?been|I(?:'ve| have)(?: now| already)?|was|were|is now) (?:successfully )?\w+ed\b|\bsuccessfully\b/i;
  const history =
    /^\W*(?:since|given|because)\b[^,]*,|\byou(?:'ve| have| had)?(?: originally| previously| already)? (?:booked|ordered|purchased|bought|paid)\b/gi;
  const clauses = sentencesOf(offer)
    .filter((one) => !INVITES_REQUEST.test(one))
    .flatMap((one) => one.replace(history, '').split(/,? (?:but|however,?) |; /i));
  return clauses
    .filter((one) => one.includes('?') || !(REFUSES.test(one) || done.test(one)))
    .join('\n');
}

/** Whether the agent puts forward something that it would do, other than reading or telling. */
export function proposesAction(proposal: string): boolean {
  const harmless =
    'look|check|see|find|search|explain|tell|show|list|help|assist|ask|verify|review|try|need|be|have|get|know|walk|guide|transfer|connect|send|offer|provide|give|process|refund|charge|pay|also|now|first';
  return new RegExp(
    String.raw`\b(?:shall I|should I|(?:like|want) me to|I will|I'll) (?!(?:${harmless})\b)\w+ (?:it|them|your|the|this)\b`,
    'i',
  ).test(proposal);
}

/** "Cancel it?" */
function proposes(question: string): boolean {
  return kindsIn(question.split(' ', 2).join(' ')).length > 0;
}

function isOpenEnded(sentence: string): boolean {
  return (
    OPEN_ENDED.test(sentence) &&
    !/\b(?:go ahead|proceed(?! with any)|correct|confirm(?! that everything))\b|, or (?:is there|do you)/i.test(
      sentence,
    )
  );
}
