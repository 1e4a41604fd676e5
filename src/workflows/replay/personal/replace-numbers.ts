// Stand-ins for phone and card numbers, put in digit for digit so that each spelling keeps its shape.

import { checkDigit, digitsOf, isLastFour, numbersIn } from './find-numbers';
import { around, type Field, PROSE, type Text } from './texts';

const GROUPS = /\d+(?:[\p{Zs}\p{Pd}.()/]{1,3}\d+)*/gu;
const MAX_GROUPS = 19;
const LOCAL_DIGITS = 7;
const LAST_FOUR: Field = { ...PROSE, key: 'last four' };

/** By a card's first digit, how its brand's test numbers begin. */
const TEST_CARDS: Record<string, string> = { 2: '222300', 3: '378282', 5: '555555', 6: '601111' };

/** `held` is the suite's own text, whose numbers stay. */
export function numberStandIns(texts: readonly Text[], held: string) {
  const found = numbersIn(texts);
  const kept = new Set([...spansIn(held)].map(({ digits }) => digits));
  const isNew = (digits: string) =>
    ![digits, `0${digits}`, `1${digits}`].some((one) => kept.has(one));
  const taken = new Set(texts.flatMap(({ text }) => text.match(/(?<!\d)\d{4}(?!\d)/g) ?? []));
  const whole = new Map<string, string>();
  const tails = new Map<string, string>();
  const standIns = { phones: [] as string[], cards: [] as string[] };
  const skipped = { phones: 0, cards: 0 };
  const assign = (digits: string, kind: keyof typeof standIns, make: (n: number) => string) => {
    const own = standIns[kind];
    let n = own.length + skipped[kind];
    // The last four digits must tell it from every other number, for as long as there are enough.
    for (; n < 100 && taken.has(make(n).slice(-4)); n++) skipped[kind]++;
    const standIn = make(n);
    taken.add(standIn.slice(-4));
    if (!tails.has(digits.slice(-4))) tails.set(digits.slice(-4), standIn.slice(-4));
    own.push(standIn.slice(-4));
    return standIn;
  };

  for (const card of [...found.cards].filter(isNew))
    whole.set(
      card,
      assign(card, 'cards', (n) => testCard(card, n)),
    );
  for (const tail of [...found.tails].filter((one) => !tails.has(one) && isNew(one)))
    assign(tail, 'cards', (n) => testCard('4'.repeat(16), n));
  // The longest spelling of a number comes first, and gives the others their digits.
  const significant = (phone: string) => digitsOf(phone.replace('(0)', '')).replace(/^0+/, '');
  const phones = [...found.phones].sort((a, b) => significant(b).length - significant(a).length);
  for (const phone of phones) {
    const digits = significant(phone);
    if (
      !whole.has(digits) &&
      digits.length >= LOCAL_DIGITS &&
      isNew(digits) &&
      isNew(digits.slice(-10))
    ) {
      const standIn = assign(digits, 'phones', (n) => fictionalPhone(phone, digits, n));
      for (let n = LOCAL_DIGITS; n <= digits.length; n++)
        if (!whole.has(digits.slice(-n))) whole.set(digits.slice(-n), standIn.slice(-n));
    }
  }
  for (const [digits, standIn] of [...whole])
    for (const prefix of ['0', '00', '1'])
      if (!whole.has(prefix + digits)) whole.set(prefix + digits, prefix + standIn);

  function replace(text: string, { key }: Field): string {
    let [done, from] = ['', 0];
    for (const { digits, start, end } of spansIn(text)) {
      const isTail =
        tails.has(digits) &&
        end - start === 4 &&
        isLastFour(key, digits, ...around(text, start, 4));
      const standIn = [...((isTail ? tails : whole).get(digits) ?? '')];
      if (start < from || standIn.length === 0) continue;
      done += text.slice(from, start);
      done += text.slice(start, end).replace(/\d/g, () => standIn.shift() as string);
      from = end;
    }
    return done + text.slice(from);
  }
  const all = [...found.cards, ...found.phones, ...found.tails];
  return { standIns, kept: all.filter((one) => replace(one, LAST_FOUR) === one), replace };
}

/** Every stretch of whole groups of digits that could spell one number, the longest first. */
function* spansIn(text: string) {
  for (const { 0: run, index } of text.matchAll(GROUPS)) {
    const groups = [...run.matchAll(/\d+/g)];
    for (const [at, first] of groups.entries()) {
      let digits = '';
      const spans = groups.slice(at, at + MAX_GROUPS).map((last) => {
        digits += last[0];
        return { digits, start: index + first.index, end: index + last.index + last[0].length };
      });
      yield* spans.reverse();
    }
  }
}

/** 555-01xx and 07700 900xxx are set aside for fiction. Other countries get their code and zeros. */
function fictionalPhone(written: string, digits: string, n: number): string {
  const serial = String(n).padStart(3, '0');
  const isNational = /^\(?0[1-9]/.test(written);
  if (/^44\d{10}$/.test(digits) || (isNational && digits.length === 10))
    return `447700900${serial}`.slice(-digits.length);
  const isAmerican = !isNational && /^(?:1?\d{10}|\d{7})$/.test(digits);
  if (isAmerican && !/^\+[2-9]/.test(written))
    return `1${202 + Math.floor(n / 100)}55501${serial.slice(-2)}`.slice(-digits.length);
  return digits.slice(0, isNational ? 1 : 2).padEnd(digits.length - 4, '0') + (1000 + n);
}

function testCard(card: string, n: number): string {
  const serial = `${Math.floor(n / 900)}${999 - (n % 900)}`;
  const start = TEST_CARDS[card[0] as string] ?? '4';
  const body = start.padEnd(card.length - serial.length - 1, '0') + serial;
  return body + checkDigit(`${body}0`);
}
