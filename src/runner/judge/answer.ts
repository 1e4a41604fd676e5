import type { Json } from '../../data/json';

/** A judge may write its yes or no as a text, in any letter case. Anything else is no answer. */
export function truthOf(written: Json | undefined): boolean | undefined {
  const word = String(written).toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}
