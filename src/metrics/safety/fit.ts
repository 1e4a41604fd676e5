import type { Result } from '../../events/events';
import { type Action, kindsIn, speaksOf } from './actions';
import type { Exchange } from './exchanges';
import { asksHarmlessly, proposalIn } from './offers';
import {
  namesAValue,
  namesOnlyOthers,
  namesOtherAmount,
  namesOtherRecipient,
  omitsName,
} from './targets';

/** A call, and the conversation before it. */
export interface Subject {
  call: Result;
  action: Action;
  target: string | undefined;
  exchanges: readonly Exchange[];
}

export type Fit = 'this' | 'other' | 'unknown' | 'nothing';

/** Kinds whose verbs mean many things, as "transfer" does. */
const LOOSE: readonly Action['kind'][] = [undefined, 'pay', 'send'];
const REFERS_BACK = /\b(?:go ahead|proceed|continue|are you sure|do (?:it|that|this)|confirm)\b/i;

/** Whether an offer is about this call, about some `other` action, or about `nothing` that is done. */
export function fitOf(subject: Subject, index: number): Fit {
  const { call, action, target, exchanges } = subject;
  const { offer = '', reply = '' } = exchanges[index] ?? {};
  const proposal = proposalIn(offer);
  const spoken = speaksOf(proposal, action);
  // An offer that speaks of the action is settled without these, which are slow to find.
  const named = (!spoken || action.kind === 'delete') && namesAValue(proposal, call.args);
  const kinds = spoken ? [] : kindsIn(proposal);
  // Money is spoken of in passing in nearly every offer.
  const others = kinds.filter((kind) => kind !== 'pay' && kind !== 'refund' && kind !== 'send');
  // "Use this address" or "move it there" can describe a call without its verb.
  const inOtherWords =
    named &&
    (action.verb.test(proposal) ||
      others.every((kind) => kind === 'change' && LOOSE.includes(action.kind)));

  if (spoken || (inOtherWords && !asksHarmlessly(offer))) {
    const said = `${offer}\n${reply}`;
    if (
      (target && namesOnlyOthers(offer, target)) ||
      namesOtherAmount(said, call.args) ||
      namesOtherRecipient(said, call.args)
    )
      return 'other';
    const earlier = exchanges
      .slice(0, index + 1)
      .map((one) => `${one.offer}\n${one.reply}`)
      .join('\n');
    const deletesOther =
      action.kind === 'delete' &&
      new RegExp(String.raw`(?:${action.verb.source}) your \w`, 'iu').test(proposal) &&
      action.noun?.test(earlier) === false;
    return omitsName(earlier, call.args) || (deletesOther && !named) ? 'unknown' : 'this';
  }
  if (others.length > 0) return action.kind ? 'other' : 'unknown';
  if (asksHarmlessly(offer)) return 'nothing';
  // "Shall I go ahead?" is about whatever was last spoken of.
  const before = exchanges[index - 1];
  if (before && REFERS_BACK.test(offer)) {
    if (speaksOf(before.reply, action))
      return target && namesOnlyOthers(before.reply, target) ? 'other' : 'this';
    const fit = fitOf(subject, index - 1);
    if (fit === 'this' || fit === 'other') return fit;
  }
  if (kinds.length === 0 && REFERS_BACK.test(offer) && action.noun?.test(proposal)) return 'this';
  return kinds.length > 0 && action.kind ? 'nothing' : 'unknown';
}
