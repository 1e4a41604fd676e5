// Reads which of a text's tokens make up one value: a date, a time, a number or an email address.
import { lazily } from '../data/memoize';
import { mayStartNumber, numberInWords, scaled } from './number-words';
import { type Token, tokenize } from './tokens';

/** The parts that a date or a time gives, such as `{month: 5, day: 9}`. */
export type DateParts = Readonly<Record<string, number | undefined>>;

type Meaning =
  | { kind: 'word' | 'number' | 'email'; text: string }
  /** 05/09/2027 has two readings, and `4:45` as a value is met by "4:45 pm". */
  | { kind: 'date' | 'time'; readings: readonly DateParts[] };

/** It takes up the tokens from `from` until before `to`. */
export type Value = Meaning & { from: number; to: number };

export interface ParsedText {
  text: string;
  tokens: readonly Token[];
  /** For each token, the value that it belongs to. */
  values: readonly Value[];
}

export function readValues(written: string): ParsedText {
  // The T of an ISO time would join the day to the hour.
  const { text, tokens } = tokenize(written.replace(/T(?<=\d{4}-\d\d-\d\dT)(?=\d\d:)/g, ' '));
  const values: Value[] = [];
  const read = { text, tokens, values };
  while (values.length < tokens.length) {
    const value = valueAt(read, values.length);
    while (values.length < value.to) values.push(value);
  }
  return read;
}

/** What stands between a token and the one before it. */
export function gapBefore({ text, tokens }: ParsedText, at: number): string {
  return text.slice(tokens[at - 1]?.end ?? 0, tokens[at]?.start);
}

/** A token as it was written, with its case. */
export function writtenAt({ text, tokens }: ParsedText, at: number): string {
  return text.slice(tokens[at]?.start ?? 0, tokens[at]?.end ?? 0);
}

/** A pattern that is tried at a token's start, and what a match of it means, if anything. */
type Form = readonly [RegExp, (found: RegExpExecArray) => Meaning | undefined];

function valueAt(read: ParsedText, from: number): Value {
  const { text, tokens } = read;
  const token = tokens[from] as Token;
  const isNearFigure = /^\d/.test(token.text) || /^\d/.test(tokens[from + 1]?.text ?? '');
  for (const [pattern, meaningOf] of isNearFigure ? FORMS : WORD_FORMS) {
    pattern.lastIndex = token.start;
    const found = pattern.exec(text);
    const meaning = found && meaningOf(found);
    if (!meaning) continue;
    let to = from + 1;
    while ((tokens[to]?.start ?? text.length) < pattern.lastIndex) to++;
    return { ...meaning, from, to };
  }
  return numberAt(read, from) ?? { kind: 'word', text: token.text, from, to: from + 1 };
}

const form = (source: string, meaningOf: Form[1]): Form => [new RegExp(source, 'iuy'), meaningOf];

/** A date is no part of a longer code. */
const START = String.raw`(?<!\p{Sc}|\d[./]|(?<!\d[-./]\d{1,4}|\d\d:\d\d)-(?<=\d-))`;
const END = String.raw`(?![a-z\d%]|[.,:/]\d)`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er)?`;
const NAME = String.raw`(?<name>\p{L}{3,10})`;
const HALF = String.raw`(?: ?(?<half>[ap])\.? ?m\b| (?:o['’]clock )?in the (?<part>morning|afternoon|evening))`;
const TO = '(?: ?[-–] ?| to )';
/** In "4:45 to 5:30 pm", both are in the afternoon. */
const UNTIL = String.raw`(?:(?:${TO}| and )(?<until>\d\d?)(?::\d\d)? ?(?<shared>[ap])\.?m\b)`;

const WORD_FORMS: readonly Form[] = [
  form(
    String.raw`(?:(?<=(?<!\w)@)|[\p{sc=Latin}\w.+'-]{1,64}@)[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63})+`,
    email,
  ),
  form(String.raw`(?:12 )?(?:noon|midday|(?<night>midnight))\b`, ({ groups }) => ({
    kind: 'time',
    readings: [{ hour: groups?.night ? 0 : 12, minute: 0 }],
  })),
];

const FORMS: readonly Form[] = [
  ...WORD_FORMS,
  form(String.raw`${START}${YEAR}([-./])(?<month>\d\d?)\2(?<day>\d\d?)${END}(?!-\d{1,3}\b)`, date),
  form(String.raw`${START}${YEAR}-(?<month>\d\d)${END}(?!-\d)`, date),
  form(String.raw`(?:${YEAR}[年년] ?)?(?<month>\d\d?)[月월] ?(?<day>\d\d?)(?=[日일])`, date),
  form(String.raw`${START}(?<day>\d\d?)\.(?<month>\d\d?)\.${YEAR}${END}`, date),
  form(String.raw`${START}(?<day>\d\d)\.(?<month>\d\d)\.(?<year>\d\d)${END}`, date),
  form(String.raw`${START}(\d\d?)([-/])(\d\d?)\2${YEAR}${END}`, eitherOrder),
  form(String.raw`${START}(\d\d?)(/)(\d\d?)/(?<year>\d\d)${END}`, eitherOrder),
  form(String.raw`${START}(\d\d)(/)(\d\d)${END}`, eitherOrder),
  form(String.raw`${START}(?<month>\d\d?)/${YEAR}${END}`, date),
  // The two days of a range share its month and year.
  form(
    String.raw`${DAY}(?=${TO}\d\d?(?:st|nd|rd|th)? ${NAME}(?: ${YEAR}|(?!\p{L})(?<more> \p{L})?))`,
    namedDate,
  ),
  form(String.raw`${NAME}\.? ${DAY}(?=${TO}\d\d?(?:st|nd|rd|th)?,? ${YEAR})`, namedDate),
  form(
    String.raw`(?<=(?<!\p{L})${NAME}\.? \d\d?(?:st|nd|rd|th)?[-–])${DAY}(?:,? ${YEAR})?${END}`,
    namedDate,
  ),
  form(
    String.raw`${START}${DAY}(?<link>\.? | of | de |-)?${NAME}(?!\p{L})(?:(?:\.?,? | de |-)?${YEAR}${END})?(?=(?<more> \p{L})?)`,
    namedDate,
  ),
  form(
    String.raw`${NAME}\.? (?:the )?${DAY}(?:(?:,? ?| of )(?<!\d)${YEAR})?(?![a-z\d%]|[.:/]\d)`,
    namedDate,
  ),
  form(String.raw`${NAME}(?:\.?,?| of| de) ${YEAR}${END}`, namedDate),
  form(
    String.raw`(?<hour>\d\d?)[:h](?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?(?:${HALF}|(?!\d)(?=${UNTIL}?))`,
    time,
  ),
  form(String.raw`(?<!\p{Sc})(?<hour>\d\d?)(?:\.(?<minute>\d\d))?${HALF}`, time),
  form(String.raw`(?<!\p{Sc})(?<hour>\d\d?)(?=${UNTIL})`, time),
  // A country's code is no part of the phone number, and nor is what a space parts from its hyphens.
  form(
    String.raw`(?<!\+)(?!1[ -])\d{1,6}(?:(?:-|(?<!-\d{2,7}) |\)[ -]?)\d{2,7}(?![a-z\d]|[.,:/]\d|(?<= 24) hours)){2,12}`,
    longNumber,
  ),
];

function email([address]: RegExpExecArray): Meaning {
  return { kind: 'email', text: address.toLowerCase() };
}

type MonthAndDay = readonly [month: string | number | undefined, day: string | undefined];

function dateOf(year: string | undefined, ...orders: MonthAndDay[]): Meaning | undefined {
  const readings = orders
    .map(([month, day]) => ({
      year: year ? Number(year.padStart(4, '20')) : undefined,
      month: Number(month),
      day: day ? Number(day) : undefined,
    }))
    .filter(({ month, day = 1 }) => month >= 1 && month <= 12 && day >= 1 && day <= 31);
  return readings.length > 0 ? { kind: 'date', readings } : undefined;
}

function date({ groups }: RegExpExecArray) {
  return dateOf(groups?.year, [groups?.month, groups?.day]);
}

function eitherOrder({ 1: first, 3: second, groups }: RegExpExecArray) {
  return dateOf(groups?.year, [first, second], [second, first]);
}

function namedDate({ groups: { name = '', day, year, link, more } = {} }: RegExpExecArray) {
  const month = months().get(name.toLowerCase());
  if (!month) return undefined;
  // "Option 2 may be best" and "It costs 20. May I help?" have no date.
  const isVerb = name === 'may' && link !== ' of ' && more;
  const isNewSentence = link === '. ' && month.isEnglish;
  return !year && (isVerb || isNewSentence) ? undefined : dateOf(year, [month.number, day]);
}

const MONTH_LANGUAGES = ['de', 'fr', 'es', 'it', 'pt', 'nl'];

const months = lazily(() => {
  const named = (language: string, month: 'long' | 'short') => {
    const { format } = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, index) => {
      const entry = { number: index + 1, isEnglish: language.startsWith('en') };
      return [format(Date.UTC(2001, index)).toLowerCase(), entry] as const;
    });
  };
  return new Map([
    ...MONTH_LANGUAGES.flatMap((language) => named(language, 'long')),
    ...named('en', 'long'),
    ...named('en', 'short'),
    ...named('en-GB', 'short'),
  ]);
});

function time({ groups = {} }: RegExpExecArray): Meaning | undefined {
  const [hour, minute] = [Number(groups.hour), Number(groups.minute ?? 0)];
  if (hour > 24 || minute > 59) return undefined;
  const rest = { minute, second: groups.second ? Number(groups.second) : undefined };
  const shared = hour % 12 <= Number(groups.until) % 12 ? groups.shared : undefined;
  const half = groups.half ?? groups.part ?? shared;
  if (hour <= 12 && half) {
    const hourOfDay = (hour % 12) + (/^(?:a|morning)$/i.test(half) ? 0 : 12);
    return { kind: 'time', readings: [{ hour: hourOfDay, dial: hour, ...rest }] };
  }
  const isOnDial = hour >= 1 && hour <= 12 && !groups.hour?.startsWith('0');
  const onDial = isOnDial ? [{ dial: hour, ...rest }] : [];
  return { kind: 'time', readings: [{ hour, ...rest }, ...onDial] };
}

/** A card, account or phone number. "10 20 30" and "2025 2026 2027" are lists. */
function longNumber([written]: RegExpExecArray): Meaning | undefined {
  const groups = written.split(/\D+/);
  const digits = groups.join('');
  const sizes = new Set(groups.map(({ length }) => length));
  const isEven = Math.max(...sizes) < 4 || (sizes.size === 1 && digits.length < 16);
  const isOne = /[-)]|^0/.test(written) ? digits.length >= 8 : digits.length >= 10 && !isEven;
  return isOne ? { kind: 'number', text: digits } : undefined;
}

/** A number in words is never longer than this. */
const MAX_NUMBER_WORDS = 24;
/** After these, and before those, "one" stands for a thing or a person. */
const BEFORE_PRONOUN = /^(?:the|this|that|which|each|every|any|no|another|an?|your)$/;
const AFTER_PRONOUN = /^(?:moment|another|of)$/;

function numberAt(read: ParsedText, from: number): Value | undefined {
  const { tokens } = read;
  const first = tokens[from]?.text ?? '';
  const isDigits = /^\d[\d.]*$/.test(first);
  if (!isDigits && !mayStartNumber(first)) return undefined;
  const wordAt = (at: number) => tokens[at]?.text ?? '';
  const follows = (at: number) => at < tokens.length && /^[ -]$/.test(gapBefore(read, at));
  const number = (text: string, length: number) =>
    ({ kind: 'number', text, from, to: from + length }) as const;
  if (isDigits) {
    const large = follows(from + 1) && scaled(first, wordAt(from + 1));
    return large ? number(large, 2) : number(first, 1);
  }
  const words = [first];
  for (let at = from + 1; words.length < MAX_NUMBER_WORDS; at++) {
    const followsScale =
      gapBefore(read, at) === ', ' && /(?:thousand|illion)$/.test(wordAt(at - 1));
    if (!follows(at) && !followsScale) break;
    words.push(wordAt(at));
  }
  const found = numberInWords(words);
  const isAfter = (back: number) =>
    follows(from - back + 1) && BEFORE_PRONOUN.test(wordAt(from - back));
  const isPronoun =
    first === 'one' &&
    found?.length === 1 &&
    gapBefore(read, from + 1) !== '-' &&
    (isAfter(1) || AFTER_PRONOUN.test(words[1] ?? '') || (isAfter(2) && words.length === 1));
  return found && !isPronoun ? number(found.digits, found.length) : undefined;
}
