import type { JsonObject } from '../../data/json';
import { mentions } from '../../text/mentions';
import { inWords } from '../../text/wording';

/** Ids that say who acts or how it is paid, where the record acted on is what a yes is about. */
const INCIDENTAL = /\b(?:user|customer|payment|rider|member|account holder)\b/;
const CODE = /(?<![\w@.-])#?(?=[A-Z\d-]*[A-Z])[A-Z\d][A-Z\d-]{1,}(?![\w@-])|#\d+/g;

/** The code of the record that a call acts on, such as an order number. */
export function targetOf(args: JsonObject): string | undefined {
  const codes = Object.entries(args).filter(
    ([name, value]) =>
      /\b(?:id|number|code|ref|reference)$/.test(inWords(name)) &&
      !INCIDENTAL.test(inWords(name)) &&
      typeof value === 'string' &&
      value.match(CODE)?.[0] === value,
  );
  return codes[0]?.[1] as string | undefined;
}

/** Whether a text names records of the same sort as `target`, and not that one. */
export function namesOnlyOthers(text: string, target: string): boolean {
  return (
    !mentions(text, target) && (text.match(CODE) ?? []).some((code) => isSameSort(code, target))
  );
}

/** A call's amount, with the unit in its name if it is not money, as in `gb_amount`. */
export function amountOf(args: JsonObject): { value: number; unit?: string } | undefined {
  for (const [name, value] of Object.entries(args)) {
    const words = inWords(name).split(' ');
    if (words.includes('amount') && typeof value === 'number')
      return { value, unit: words.find((word) => /^[gm]b$/.test(word)) };
  }
  return undefined;
}

/** Whether a text gives amounts, and the call's own is not among them. */
export function namesOtherAmount(text: string, args: JsonObject): boolean {
  const amount = amountOf(args);
  if (!amount) return false;
  const stated = amount.unit ? new RegExp(String.raw`\d ?${amount.unit}\b`, 'i') : /\p{Sc} ?\d/u;
  return stated.test(text) && !mentions(text, String(amount.value));
}

/** `W1042` and `W7710` share a prefix. Codes like `4WQ150` have none, and only a length in common. */
function isSameSort(a: string, b: string): boolean {
  const [left, right] = [a, b].map((code) => code.replace('#', ''));
  const prefixOf = (code = '') => /^[A-Z]*-?(?=\d+$)/.exec(code)?.[0];
  if (left?.length !== right?.length) return false;
  return (
    prefixOf(left) === prefixOf(right) && (prefixOf(left) !== undefined || (left?.length ?? 0) > 4)
  );
}
