import { type JsonObject, leaves } from '../../base/data/json';
import { inWords } from '../../base/text/wording';
import { mentionsIn } from '../../base/words/mentions';
import { tokens } from '../../base/words/tokens';

interface Value {
  /** Its argument's name, in words. */
  label: string;
  text: string;
  /** It is an amount or a count, and not an id that happens to be digits. */
  isQuantity: boolean;
}

export function valuesOf(args: JsonObject): Value[] {
  return leaves(args)
    .map(([path, value]) => {
      const label = inWords(path.findLast((key) => typeof key === 'string') ?? '');
      const isQuantity = typeof value === 'number' && !/\b(?:ids?|number)$/.test(label);
      return { label, text: String(value), isQuantity };
    })
    .filter(({ text }) => text.trim() !== '');
}

/** Each value under its argument's name, whole and word by word. */
export function keysOf(args: JsonObject): string[] {
  return valuesOf(args).flatMap(({ label, text }) =>
    [text, ...tokens(text)].map((part) => keyOf(label, part)),
  );
}

function keyOf(label: string, text: string): string {
  return `${label}: ${tokens(text).join(' ')}`;
}

/**
 * Whether an offer names each of a call's values, so that it can be about no other record, amount
 * or recipient. `isUsed` knows the keys of the calls that follow the offer, this one among them.
 */
export function namesValues(
  offer: string,
  args: JsonObject,
  isUsed: (key: string) => boolean,
): boolean {
  const isNamed = mentionsIn(offer);
  const unlabelled = valuesOf(args).filter(
    ({ label, text }) => !(isNamed(`${label} ${text}`) && isNamed(text)),
  );
  // Two plain words may have changed places, as "from savings" and "to checking" can.
  if (unlabelled.filter(({ text }) => kindOf(text) === 'words').length > 1) return false;
  const named = offer.match(/[\p{L}\p{N}](?:[\p{L}\p{N}_@.,+-]*[\p{L}\p{N}])?/gu) ?? [];
  return unlabelled.every(({ label, text, isQuantity }) => {
    const kind = kindOf(text);
    const looksAlike = (other: string) =>
      kindOf(other) === kind && (kind !== 'number' || isQuantity || other.length === text.length);
    const isRival = (other: string) => looksAlike(other) && !isUsed(keyOf(label, other));
    return isNamed(text) && (kind === 'words' || !named.some(isRival));
  });
}

function kindOf(value: string): string {
  if (value.includes('@')) return 'address';
  if (/^[\d.,]+$/.test(value)) return 'number';
  if (/^\d{4}-\d\d-\d\d/.test(value)) return 'date';
  return /^(?:\S*\d\S*|[A-Z]{5,})$/.test(value) ? 'code' : 'words';
}
