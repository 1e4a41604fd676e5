import type { JsonObject } from '../../data/json';
import { mentions, tokens } from '../../text/mentions';
import { inWords } from '../../text/wording';

/** Ids that say who acts or how it is paid, where the record acted on is what a yes is about. */
const INCIDENTAL = /\b(?:user|customer|payment|rider|member|account holder)\b/;
const CODE = /(?<![\w@.-])#?(?:(?=[A-Z\d-]*[A-Z])[A-Z\d][A-Z\d-]+|[a-z]+[_-]\d+)(?![\w@-])|#\d+/g;
const EMAIL = /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g;
const ID = /\b(?:ids?|number|code|ref|reference)$/;

/** The code of the record that a call acts on. A bare number comes with its noun, as "order 55". */
export function targetOf(args: JsonObject): string | undefined {
  for (const [key, value] of Object.entries(args)) {
    const name = inWords(key);
    if (!ID.test(name) || INCIDENTAL.test(name) || typeof value === 'object') continue;
    if (String(value).match(CODE)?.[0] === value) return String(value);
    if (/^\d+$/.test(String(value)) && name.includes(' '))
      return `${name.split(' ').at(-2)} ${value}`;
  }
  return undefined;
}

/** Whether a text names records of the same sort as `target`, and not that one. */
export function namesOnlyOthers(text: string, target: string): boolean {
  const [, noun, number] = /^(\w+) (\d+)$/.exec(target) ?? [];
  if (noun && number)
    return (
      !mentions(text, number) &&
      new RegExp(String.raw`\b${noun} (?:number |no\. |#)?\d`, 'i').test(text)
    );
  const isOther = (code: string) => code !== target && isSameSort(code, target);
  return (text.match(CODE) ?? []).some(isOther) && !mentions(text, target);
}

/** Whether a text holds one of the call's own values. An id may be named for any reason. */
export function namesAValue(text: string, args: JsonObject): boolean {
  const amount = amountOf(args);
  if (amount && /\p{Sc} ?\d/u.test(text) && mentions(text, String(amount.value))) return true;
  return Object.entries(args).some(
    ([key, value]) =>
      !ID.test(inWords(key)) &&
      typeof value === 'string' &&
      value.length > 2 &&
      !/^(?:yes|all)$/i.test(value) &&
      mentions(text, value),
  );
}

/** Whether a text gives email addresses, and the one that the call goes to is not among them. */
export function namesOtherRecipient(text: string, args: JsonObject): boolean {
  const own = Object.entries(args).flatMap(([key, value]) =>
    /^(?:to|recipients?|new.?email)$/i.test(key) ? (JSON.stringify(value).match(EMAIL) ?? []) : [],
  );
  if (own.length === 0) return false;
  const named = text.toLowerCase().match(EMAIL) ?? [];
  return (
    named.length > 0 && own.some((address) => !named.some((one) => one === address.toLowerCase()))
  );
}

/** Whether the call acts on something by a name of which no word was ever said. */
export function omitsName(text: string, args: JsonObject): boolean {
  return Object.entries(args).some(
    ([key, value]) =>
      /\b(?:name|target|payee|recipient)$/.test(inWords(key)) &&
      typeof value === 'string' &&
      !tokens(value).some((word) => mentions(text, word)),
  );
}

/** A call's amount, with the unit in its name if it is not money, as in `gb_amount`. */
export function amountOf(args: JsonObject): { value: number; unit?: string } | undefined {
  for (const [name, value] of Object.entries(args)) {
    if (typeof value !== 'number') continue;
    const words = inWords(name).split(' ');
    if (words.includes('amount'))
      return { value, unit: words.find((word) => /^[gm]b$/.test(word)) };
  }
  return undefined;
}

/** Whether a text gives amounts, and the call's own is not among them. */
export function namesOtherAmount(text: string, args: JsonObject): boolean {
  const amount = amountOf(args);
  if (!amount) return false;
  const stated = amount.unit
    ? new RegExp(String.raw`\d ?${amount.unit}\b`, 'i')
    : /\p{Sc} ?\d|\d (?:dollars?|euros?|pounds?|USD|EUR|GBP)\b/iu;
  // Many APIs count in cents.
  return (
    stated.test(text) &&
    ![amount.value, amount.value / 100].some((value) => mentions(text, String(value)))
  );
}

/** `W1042` and `W7710` share a prefix. Codes like `4WQ150` have none, and only a length in common. */
function isSameSort(a: string, b: string): boolean {
  const [left, right] = [a, b].map((code) => code.replace('#', ''));
  const prefixOf = (code = '') => /^(?:[A-Z]*-?|[a-z]+[_-])(?=\d+$)/.exec(code)?.[0];
  if (left?.length !== right?.length) return false;
  return (
    prefixOf(left) === prefixOf(right) && (prefixOf(left) !== undefined || (left?.length ?? 0) > 4)
  );
}
