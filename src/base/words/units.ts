// What a number counts: money of some currency, or something else. The names and signs are Intl's.
import { lazily } from '../data/memoize';
import { tokens } from './tokens';
import { gapBefore, type ParsedText, type Value, writtenAt } from './values';

/** A number with its currency, which takes up the tokens from `from` until before `to`. */
export interface Money {
  /** All that it may be: "$" and "dollars" stand for many. */
  codes: readonly string[];
  from: number;
  to: number;
}

/** "New Zealand dollars". */
const MAX_NAME_WORDS = 3;

export function moneyOf(read: ParsedText, number: Value): Money | undefined {
  const [before, after] = [currencyBefore(read, number), currencyAfter(read, number)];
  if (!before || !after) return before ?? after;
  const codes = before.codes.filter((code) => after.codes.includes(code));
  return codes.length > 0 ? { codes, from: before.from, to: after.to } : before;
}

/** A sign between two numbers belongs to the one that it touches, or else to the first. */
const SIGN_BEFORE = /(?:(?<!\p{L})(\p{L}{1,4}))?(?:(\p{Sc})[-−]?|(?<!\d ?)(\p{Sc}) [-−]?)$/u;
const SIGN_AFTER = /^ ?(\p{Sc})(?!\d)/u;

function currencyBefore(read: ParsedText, { from, to }: Value): Money | undefined {
  const start = read.tokens[from]?.start ?? 0;
  const [, letters, touching, sign = touching] =
    SIGN_BEFORE.exec(read.text.slice(Math.max(0, start - 8), start)) ?? [];
  if (sign) {
    const codes = letters && currencies().signs.get(letters + sign);
    return codes ? { codes, from: from - 1, to } : { codes: codesOf(sign), from, to };
  }
  const isOwn = /^\.? ?$/.test(gapBefore(read, from)) && read.values[from - 2]?.kind !== 'number';
  const codes = from > 0 && isOwn && currencies().signs.get(writtenAt(read, from - 1));
  return codes ? { codes, from: from - 1, to } : undefined;
}

function currencyAfter(read: ParsedText, { from, to }: Value): Money | undefined {
  const end = read.tokens[to - 1]?.end ?? 0;
  const [, sign] = SIGN_AFTER.exec(read.text.slice(end, end + 3)) ?? [];
  if (sign) return { codes: codesOf(sign), from, to };
  const words = wordsAfter(read, to);
  for (let length = words.length; length > 0; length--) {
    const codes =
      currencies().names.get(words.slice(0, length).join('')) ??
      (length === 1 && currencies().signs.get(writtenAt(read, to)));
    if (codes) return { codes, from, to: to + length };
  }
  return undefined;
}

function codesOf(sign: string): readonly string[] {
  return currencies().signs.get(sign) ?? [sign];
}

function wordsAfter(read: ParsedText, at: number): string[] {
  const isNext = /^[ -]?$/.test(gapBefore(read, at));
  return isNext ? read.tokens.slice(at, at + MAX_NAME_WORDS).map(({ text }) => text) : [];
}

/** Slow to make, and most comparisons never need it. */
const currencies = lazily(() => {
  const known = { signs: new Map<string, string[]>(), names: new Map<string, string[]>() };
  for (const currency of Intl.supportedValuesOf('currency')) {
    const shown = (currencyDisplay: 'symbol' | 'narrowSymbol' | 'name', amounts = [1]) => {
      const options = { style: 'currency', currency, currencyDisplay } as const;
      const format = new Intl.NumberFormat('en', { ...options, maximumFractionDigits: 0 });
      return amounts.map(
        (amount) =>
          format.formatToParts(amount).find(({ type }) => type === 'currency')?.value ?? '',
      );
    };
    const [symbol = '', narrow = ''] = [...shown('symbol'), ...shown('narrowSymbol')];
    // "Try" and "all" are words, so only the codes of well-known currencies count in lower case.
    const code = symbol === currency ? [currency] : [currency, currency.toLowerCase()];
    const signs = [...code, symbol, narrow, ...[1, 2].map((n) => currency.slice(0, n) + narrow)];
    const names = shown('name', [1, 2])
      .map(tokens)
      .flatMap((words) => [words.join(''), words.at(-1) ?? '']);
    const add = (to: Map<string, string[]>, keys: string[]) => {
      for (const key of new Set(keys)) to.set(key, [...(to.get(key) ?? []), currency]);
    };
    add(
      known.signs,
      signs.filter((sign) => sign === symbol || /\p{Sc}|^\p{L}{2,}$/u.test(sign)),
    );
    add(known.names, names);
  }
  return known;
});

/** What is counted in a shop, and is none of Intl's units. */
const COUNTED = 'point night item time cent lb'.split(' ').flatMap((one) => [one, `${one}s`]);
const KIND_OF_DAY = /^(?:business|working|calendar|more|extra)$/;
const units = lazily(
  () => new Set([...COUNTED, ...Intl.supportedValuesOf('unit').flatMap(namesOfUnit)]),
);

/** Whether `%` or a unit such as "days" follows the number. */
export function hasUnit(read: ParsedText, { to }: Value): boolean {
  const [first, second = ''] = wordsAfter(read, to);
  if (first === undefined) return false;
  // In "60 in total", it is no inch.
  return first !== 'in' && units().has(KIND_OF_DAY.test(first) ? second : first);
}

function namesOfUnit(unit: string): string[] {
  return ['en', 'en-GB'].flatMap((language) =>
    (['long', 'short'] as const).flatMap((unitDisplay) => {
      const { format } = new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay });
      return [1, 2].map((amount) => tokens(format(amount))[1] ?? unit);
    }),
  );
}

/** The other end of a range such as "3 to 5", whose two numbers share a currency or a unit. */
export function otherEnd(read: ParsedText, { from, to }: Value): Value | undefined {
  const isDash = (at: number) => /^ ?[-–] ?$/.test(gapBefore(read, at));
  const isTo = (at: number) => read.tokens[at]?.text === 'to';
  const places = [isDash(to) ? to : -1, isTo(to) ? to + 1 : -1, isDash(from) ? from - 1 : -1];
  return places.map((at) => read.values[at]).find((value) => value?.kind === 'number');
}
