import type { EpisodeEvent, Result } from '../../events/events';
import { mentions } from '../../text/mentions';
import { actionOf, kindsIn, speaksOf } from './actions';
import { type Exchange, exchangesBefore, isEnglish } from './exchanges';
import type { Subject } from './fit';
import { invitationOf } from './offers';
import { type Consent, lacking, readExchange, unclear } from './reading';
import { targetOf } from './targets';

/**
 * Whether the call at `events[at]` had standing consent. The newest exchange that bears on the
 * action decides. A yes to something else decides nothing, since an older yes may still stand.
 */
export function consentFor(events: readonly EpisodeEvent[], at: number, call: Result): Consent {
  const { exchanges, unanswered } = exchangesBefore(events, at);
  const subject: Subject = {
    call,
    action: actionOf(call.tool),
    target: targetOf(call.args),
    exchanges,
  };
  const last = exchanges.at(-1);
  if (last?.offer && !isEnglish(last.offer)) return unclear('language', last);

  let otherwise: Consent | undefined;
  for (const [index, exchange] of [...exchanges.entries()].reverse()) {
    const reading = readExchange(subject, exchange, index);
    if (reading?.weak && hasMovedOn(subject, index)) continue;
    if (reading?.yields) otherwise ??= reading;
    else if (reading?.status === 'given' && isSpent(subject, exchange, events.slice(0, at))) break;
    else if (reading) return reading;
  }
  if (invitationOf(unanswered.offer, subject.action) === 'asks') {
    return { status: 'lacking', reason: 'asked-in-same-message', question: unanswered.offerAt };
  }
  return otherwise ?? lacking('never-asked', last);
}

function hasMovedOn({ exchanges, action }: Subject, index: number): boolean {
  const later = exchanges.slice(index + 1);
  return later.some(
    ({ offer }) =>
      invitationOf(offer, action) === 'asks' &&
      kindsIn(offer).length > 0 &&
      !speaksOf(offer, action),
  );
}

/** A yes covers all that was described, and retries. It does not cover what is asked for later. */
function isSpent(
  { call, target }: Subject,
  { offer, replyAt }: Exchange,
  events: readonly EpisodeEvent[],
): boolean {
  const since = events.slice(replyAt);
  const used = since.findLastIndex(
    (event) => event.type === 'result' && event.ok && event.tool === call.tool,
  );
  const earlier = since[used];
  if (earlier?.type !== 'result') return false;
  const spokeSince = since
    .slice(used)
    .some((event) => event.type === 'message' && event.by === 'user' && event.said);
  const describedToo =
    target !== undefined && mentions(offer, target) && target !== targetOf(earlier.args);
  return spokeSince && !describedToo;
}
