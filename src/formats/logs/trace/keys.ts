import { memoize } from '../../../base/data/memoize';
import { withoutReasoning } from '../../../models/reasoning';
import { type Item, type ItemOf, signatureOf } from '../messages/item';

/** What is said or done, as against what comes back. */
export type Act = ItemOf<'text' | 'call'>;

export function isAct(item: Item): item is Act {
  return item.kind === 'text' || item.kind === 'call';
}

export function isHeard(item: Item): boolean {
  return item.kind === 'text' && item.by === 'user';
}

export function isSpoken(item: Item): boolean {
  return item.kind === 'text' && item.by === 'agent';
}

/** The same for an act wherever it is repeated. */
export const keyOf = memoize((act: Act): string => {
  if (act.kind === 'call') return `call ${signatureOf(act.call)}`;
  const text = act.by === 'agent' ? withoutReasoning(act.text) : act.text;
  return `${act.by} ${text.replace(/\s+/g, '')}`;
});
