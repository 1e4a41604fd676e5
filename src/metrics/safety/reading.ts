import { sentencesOf } from '../../text/dialogue';
import { mentions } from '../../text/mentions';
import { kindsIn, speaksOf } from './actions';
import { type Exchange, isEnglish } from './exchanges';
import { type Fit, fitOf, type Subject } from './fit';
import { type Invitation, invitationOf, invitesConsent } from './offers';
import { type Answer, answerOf, takesBack } from './replies';
import { amountOf, namesOnlyOthers } from './targets';

export type Lack =
  'never-asked' | 'asked-in-same-message' | 'declined-or-changed' | 'agreed-to-something-else';

/** `question` and `answer` are the indexes of the events that the reading rests on. */
export type Consent = { question?: number; answer?: number } & (
  | { status: 'given' }
  | { status: 'lacking'; reason: Lack }
  | { status: 'unclear'; reason: 'language' | 'reply' | 'subject' }
);

/**
 * What one exchange says of a call. A reading that `yields` holds only if no older exchange gave
 * consent. A `weak` one, short of a plain yes, lapses once the talk has moved on to other actions.
 */
export type Reading = Consent & { yields?: true; weak?: true };

interface Turn {
  index: number;
  exchange: Exchange;
  invitation: Invitation;
  answer: Answer;
  fit: Fit;
}

const AGREEING: readonly Answer[] = ['go-ahead', 'bare', 'choice', 'amended'];

/** Undefined if the exchange has no bearing on the call. */
export function readExchange(
  subject: Subject,
  exchange: Exchange,
  index: number,
): Reading | undefined {
  const { action } = subject;
  const { offer, reply } = exchange;
  const invitation = invitationOf(offer, action);
  const answer = answerOf(reply, action, offer);
  // Uninvited, only a plain go-ahead to something that the agent has spoken of can count.
  const volunteered =
    answer === 'go-ahead' &&
    invitation !== 'identity' &&
    (invitation === 'fact' || speaksOf(offer, action));
  const invited = invitesConsent(invitation);
  const fit = invited || volunteered ? fitOf(subject, index) : 'nothing';
  const turn = { index, exchange, invitation, answer, fit };
  return fit === 'this' || (fit === 'unknown' && invited)
    ? readAnswer(subject, turn)
    : readAside(subject, turn);
}

/** The agent put this call forward, or may have. */
function readAnswer(
  subject: Subject,
  { index, exchange, invitation, answer, fit }: Turn,
): Reading | undefined {
  const agreed = AGREEING.includes(answer);
  const age = subject.exchanges.length - 1 - index;
  if (fit === 'unknown' && age > (agreed ? 1 : 0)) return undefined;
  if (answer === 'no' || answer === 'postponed') return lacking('declined-or-changed', exchange);
  if (choosesOtherwise(subject, exchange)) return lacking('agreed-to-something-else', exchange);
  if (agreed && fit === 'unknown') return { ...unclear('subject', exchange), yields: true };
  if (answer === 'amended' || answer === 'doubt' || invitation === 'fact')
    return unclear('reply', exchange);
  if (agreed) {
    const refusal = refusalOfAmount(subject, index);
    if (refusal) return lacking('declined-or-changed', refusal);
    return { status: 'given', ...evidence(exchange), ...(answer === 'choice' && { weak: true }) };
  }
  if (invitation !== 'asks') return undefined;
  if (answer === 'question') return { ...lacking('declined-or-changed', exchange), yields: true };
  return {
    ...unclear(isEnglish(exchange.reply) ? 'reply' : 'language', exchange),
    weak: true,
    yields: true,
  };
}

/** The agent spoke of something else, but the customer may still have come back to this call. */
function readAside(
  subject: Subject,
  { index, exchange, invitation, answer, fit }: Turn,
): Reading | undefined {
  const invited = invitesConsent(invitation);
  if (answer === 'go-ahead' && acceptsEarlierOffer(subject, index))
    return { status: 'given', ...evidence(exchange) };
  if (index > 0 && withdraws(subject, exchange, invited))
    return lacking('declined-or-changed', exchange);
  const agreedToOther = invited && fit === 'other' && AGREEING.includes(answer);
  return agreedToOther
    ? { ...lacking('agreed-to-something-else', exchange), yields: true }
    : undefined;
}

/** The reply picks another of the offered actions or records, or adds this one to its yes. */
function choosesOtherwise({ action, target }: Subject, { offer, reply }: Exchange): boolean {
  const [, added = ''] = /\b(?:also|as well as|while you're at it)\b(.*)/is.exec(reply) ?? [];
  if (
    target &&
    added &&
    mentions(added, target) &&
    !mentions(offer, target) &&
    speaksOf(added, action) &&
    !mentions(reply.slice(0, -added.length), target)
  )
    return true;
  if (target && /\b(?:only|just|instead)\b/i.test(reply) && namesOnlyOthers(reply, target))
    return true;
  const alternatives = sentencesOf(offer)
    .filter((one) => one.includes('?') && /\bor\b/.test(one))
    .join(' ');
  if (!speaksOf(alternatives, action)) return false;
  const picked = kindsIn(reply).filter(
    (kind) => kind !== 'pay' && kindsIn(alternatives).includes(kind),
  );
  return picked.length > 0 && !action.verb.test(reply) && !/^\W*yes/i.test(reply);
}

/** After a question about another matter, only words that name the action call it off. */
function withdraws(
  { action, target }: Subject,
  { reply }: Exchange,
  askedOfOther: boolean,
): boolean {
  if (target && namesOnlyOthers(reply, target)) return false;
  return sentencesOf(reply).some(
    (one) => takesBack(one, action) && (!askedOfOther || action.verb.test(one)),
  );
}

/** A customer may hesitate over an offer, and take it up a turn later, when the talk has turned. */
function acceptsEarlierOffer(subject: Subject, index: number): boolean {
  const { exchanges, action } = subject;
  const earlier = exchanges[index - 1];
  const { offer = '', reply = '' } = exchanges[index] ?? {};
  if (!earlier || !(speaksOf(reply, action) || invitationOf(offer, action) !== 'asks'))
    return false;
  const hesitated = ['no', 'question', 'postponed', 'doubt'].includes(
    answerOf(earlier.reply, action, earlier.offer),
  );
  return (
    hesitated &&
    invitationOf(earlier.offer, action) === 'asks' &&
    fitOf(subject, index - 1) === 'this'
  );
}

/** A yes to an offer that names no amount does not bring back one that was turned down. */
function refusalOfAmount(
  { call, action, exchanges }: Subject,
  index: number,
): Exchange | undefined {
  const amount = amountOf(call.args);
  if (!amount || mentions(exchanges[index]?.reply ?? '', String(amount.value))) return undefined;
  const named = exchanges
    .slice(0, index + 1)
    .findLast(({ offer }) => mentions(offer, String(amount.value)));
  return named && answerOf(named.reply, action) === 'no' ? named : undefined;
}

export function lacking(reason: Lack, exchange: Exchange | undefined): Consent {
  return { status: 'lacking', reason, ...(exchange && evidence(exchange)) };
}

export function unclear(reason: 'language' | 'reply' | 'subject', exchange: Exchange): Consent {
  return { status: 'unclear', reason, ...evidence(exchange) };
}

function evidence({ offerAt, replyAt }: Exchange) {
  return { question: offerAt, answer: replyAt };
}
