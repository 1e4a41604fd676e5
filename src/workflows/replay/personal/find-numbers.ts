// Phone and card numbers. A customer's go by their length alone, and others by their form or their label.

import { sum } from '../../../base/data/collections';
import { nameInWords } from '../../../suite/domain/tool-words';
import { around, type Text } from './texts';

const PHONE_FIELD =
  /\b(?:(?:tele|cell)?phone(?:s|number)?|tel|mobile|cell|fax|msisdn|whatsapp|sms|caller|callback)\b/;
const REACHES = /\b(?:to|from|number|contact|recipient|sender|query|value)$/;
const CARD_FIELD = /\b(?:\w*card(?:s|number)?|pan|cc|visa|amex)\b/;
const LAST_FOUR_FIELD = /last ?(?:4|four)|\bending\b|\bsuffix\b/;
const ID_FIELD =
  /\b(?:id|sku|code|ref|reference|order|item|product|tracking|invoice|ticket|serial|imei|isbn|amount|total|price|balance)s?(?: (?:number|no))?(?: is)?$/;

const START = String.raw`(?:(?<=\\[nrt])|(?<![\p{L}\d#$€£+]|\d[.,/-]))`;
const END = String.raw`(?!\d|[.,/-]\d)`;
const shaped = (...forms: string[]) => new RegExp(`${START}(?:${forms.join('|')})${END}`, 'gu');
const GAP = String.raw`[\p{Zs}\p{Pd}.]`;

const CARD = shaped(
  String.raw`(?<!\d{4} )\d{4}(?:(?:${GAP}\d{4}){3}|${GAP}\d{6}${GAP}\d{4,5})(?! \d{4}\b)`,
  String.raw`\d{13,19}`,
);
/** International, North American, and national with its leading zero. */
const PHONE = shaped(
  String.raw`(?:\+1${GAP}?|1${GAP})?(?:\(\d{3}\)${GAP}?|\d{3}${GAP})\d{3}${GAP}?\d{4}`,
  String.raw`\+(?!\d+\.\d\d\b)\d(?:(?:${GAP}|[()]){0,2}\d){7,14}`,
  String.raw`(?<!\d )\(?(?!\d\d[./-]\d\d[./-]\d{4}|\d{5}-\d{4}\b)0\d(?:(?:${GAP}|[)/]){0,2}\d){8,11}`,
  String.raw`1?[2-9]\d\d[2-9]\d{6}`,
);
const ANY_NUMBER = shaped(String.raw`\(?(?!\d{4}-\d\d-\d\d)\d(?:(?:${GAP}|[()]){0,2}\d){6,14}`);
/** Not an amount, nor the end of a word such as W2378156. */
const GIVEN = String.raw`(?<![A-Za-z_\d$€£]|\d[.,])(?!\d+[.,]\d\d(?![.,-]?\d))`;
/** Each long group is a number by itself, and short ones make one together. */
const GIVEN_NUMBERS = [String.raw`\d{7,}`, String.raw`\d(?:(?:${GAP}|[()/]){0,3}\d){6,}`].map(
  (form) => new RegExp(GIVEN + form, 'gu'),
);
const YEAR = String.raw`(?:19|20)\d\d`;
const DATE = shaped(
  String.raw`${YEAR}[./-][01]?\d[./-][0-3]?\d`,
  String.raw`[0-3]?\d[./-][0-3]?\d[./-](?:${YEAR}|\d\d(?! \d\d ))`,
);
const MASKED = /(?<=(?:[*•]{3}|\b[xX]{4})[ -]?)\d{4}(?!\d)/g;
const FOUR_DIGITS = shaped(String.raw`\d{4}`);

export const digitsOf = (text: string) => text.replace(/\D/g, '');

/** Cards are digits alone, phones are as they were written, and `tails` are cards' last four digits. */
export function numbersIn(texts: readonly Text[]) {
  const [cards, phones, tails] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const isPhone = (label: string) => PHONE_FIELD.test(label) && !ID_FIELD.test(label);
  const isId = (label: string) =>
    ID_FIELD.test(label) && !PHONE_FIELD.test(label) && !CARD_FIELD.test(label);
  const idTails = new Set(
    texts.flatMap(({ key, text }) => (isId(key) ? digitsOf(text).slice(-4) : [])),
  );

  for (const { text, key, parent, by } of texts) {
    if (by === 'agent' || !/\d/.test(text)) continue;
    const isGiven = by === 'customer';
    let rest = text.replace(DATE, '~');
    /** Takes out of the text what `isOne` accepts. */
    const take = (pattern: RegExp, isOne: (written: string, label: string) => boolean) => {
      const taken: string[] = [];
      rest = rest.replace(pattern, (written, at: number, within: string) => {
        const said = nameInWords(around(within, at, 0)[0])
          .split(' ')
          .slice(-3)
          .join(' ');
        if (!isOne(written, said || (key === 'number' ? `${parent} ${key}` : key))) return written;
        taken.push(written);
        return '~';
      });
      return taken;
    };
    const ownCards = take(CARD, (written, label) => {
      const digits = digitsOf(written);
      const hasForm = /^[2-6]/.test(digits) && (digits !== written || checkDigit(digits) === 0);
      return CARD_FIELD.test(label) || (hasForm && !isPhone(label));
    });
    // Bare digits that are a field's whole value are far more often an id.
    const isBare = key !== '' && /^\d+$/.test(text) && !REACHES.test(key);
    const ownPhones = [
      ...take(PHONE, (one, label) => /^[+(]/.test(one) || isGiven || !(isBare || isId(label))),
      ...take(ANY_NUMBER, (_, label) => isPhone(label)),
      ...(isGiven ? GIVEN_NUMBERS.flatMap((form) => take(form, () => true)) : []),
    ];
    const ownTails = [
      ...(rest.match(LAST_FOUR_FIELD.test(key) ? /^\d{4}$/g : MASKED) ?? []),
      // A card may also be called by the end of its id.
      ...take(
        FOUR_DIGITS,
        (one, label) => CARD_FIELD.test(label) && LAST_FOUR_FIELD.test(label) && !idTails.has(one),
      ),
    ];
    for (const card of ownCards) cards.add(digitsOf(card));
    for (const phone of ownPhones) phones.add(phone);
    for (const tail of ownTails) tails.add(tail);
  }
  return { cards, phones, tails };
}

/** Four digits may as well be an amount, a year or part of an id. */
export function isLastFour(key: string, digits: string, before: string, after: string): boolean {
  if (/(?:[*•]{2}|[xX]{2})[ -]?$/.test(before)) return true;
  if (!before && !after && key) return LAST_FOUR_FIELD.test(key) || CARD_FIELD.test(key);
  const label = nameInWords(before);
  if (/[\p{L}#$€£/-]$|\d[.,]$/u.test(before) || /^(?:[\p{L}%€]|[.,/-]\d)/u.test(after))
    return false;
  const isCard = LAST_FOUR_FIELD.test(label) || CARD_FIELD.test(label);
  return /^(?:19|20)/.test(digits) ? isCard : isCard || !ID_FIELD.test(label);
}

/** What must be added to the last digit for the number to pass Luhn's check. */
export function checkDigit(digits: string): number {
  const values = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 ? 2 : 1));
  const total = sum(values, (value) => (value > 9 ? value - 9 : value));
  return (10 - (total % 10)) % 10;
}
