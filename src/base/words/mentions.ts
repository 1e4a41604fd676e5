// Whether a text says a value, however either of them is written.
import { holdsSound, soundOf, spokenWords } from './spoken';
import { hasUnit, type Money, moneyOf, otherEnd } from './units';
import {
  type DateParts,
  gapBefore,
  type ParsedText,
  readValues,
  type Value,
  writtenAt,
} from './values';

/** Whether `text` holds `value` whole: 84.5 is in "$84.50", and 4 is not in "1042" or "4:45". */
export function mentions(text: string, value: string): boolean {
  return mentionsIn(text)(value);
}

/** `mentions` for many values, which reads the text once. */
export function mentionsIn(text: string): (value: string) => boolean {
  let own: ParsedText | undefined;
  return (value) => {
    const wanted = readValues(value);
    if (wanted.tokens.length === 0) return text.includes(value);
    own ??= readValues(text);
    return holds(own, wanted);
  };
}

/** Whether a text gives a value, written or as it sounds. `words` saves reading the text again. */
export function holdsValue(text: string, value: string, words = spokenWords(text)): boolean {
  return holdsSpoken(text, words, value, soundOf(value));
}

/** The same, for a caller that has both the text's words and the value's sound. */
export function holdsSpoken(
  text: string,
  words: readonly string[],
  value: string,
  sound: string,
): boolean {
  if (!value.trim()) return false;
  // Only its capitals tell the state of Maine from the word "me".
  if (/^[A-Z]{1,2}$/.test(value))
    return new RegExp(String.raw`\b${[...value].join('(?:\\W{0,2}| as in \\w+, )')}\b`).test(text);
  if (holdsSound(words, sound)) return true;
  // By sound, two numbers in a row are one, and 84.50 is not 84.5.
  return (
    text.toLowerCase().includes(value.toLowerCase().replace(/\.0+$/, '')) && mentions(text, value)
  );
}

const LAST_LETTER = 'z'.charCodeAt(0);

function holds(read: ParsedText, wanted: ParsedText): boolean {
  const steps = stepsOf(wanted);
  const code = codeOf(wanted);
  const isNumber = /^\d+$/.test(code ?? '');
  const initial = wanted.tokens[0]?.text.charCodeAt(0);
  return read.tokens.some(({ text }, from) => {
    // Most of a text is English words, and one with another first letter starts no match.
    const first = text.charCodeAt(0);
    const isOther = first !== initial && first <= LAST_LETTER && read.values[from]?.kind === 'word';
    if ((isOther && wanted.tokens[0]?.text !== '-') || isAfterNon(read, from)) return false;
    let ends = [from];
    for (const step of steps) {
      ends =
        ends.length === 1
          ? step(read, ends[0] as number)
          : [...new Set(ends.flatMap((at) => step(read, at)))];
      if (ends.length === 0) break;
    }
    const isWhole = (to: number) => !isAfterNon(read, to) && !(isNumber && goesOn(read, from, to));
    return ends.some(isWhole) || (code !== undefined && holdsCode(read, from, code));
  });
}

function isAfterNon(read: ParsedText, at: number): boolean {
  return (
    at < read.tokens.length &&
    read.tokens[at - 1]?.text === 'non' &&
    /^[-–]$/.test(gapBefore(read, at))
  );
}

/** Meets one part of a value at the token `at`, and gives each token at which the next part may start. */
type Step = (read: ParsedText, at: number) => number[];

function stepsOf(wanted: ParsedText): Step[] {
  const values = [...new Set(wanted.values)];
  const amounts = new Map(
    values.map((value) => [value, value.kind === 'number' ? moneyOf(wanted, value) : undefined]),
  );
  const inMoney = new Set<number>();
  for (const { from, to } of [...amounts.values()].filter((money) => money !== undefined))
    for (let at = from; at < to; at++) inMoney.add(at);
  return values.flatMap((value): Step | [] => {
    switch (value.kind) {
      case 'word':
        return inMoney.has(value.from) ? [] : wordStep(wanted, value.from);
      case 'number':
        return numberStep(wanted, value, amounts.get(value));
      case 'email':
        return (read, at) => {
          const found = startingAt(read, at);
          // A value that starts with @ asks for any address of that domain.
          const isMet =
            found?.kind === 'email' &&
            (found.text === value.text || found.text.endsWith(`@${value.text}`));
          return isMet ? [found.to] : [];
        };
      default:
        return dateOrTimeStep(value);
    }
  });
}

function startingAt({ values }: ParsedText, at: number): Value | undefined {
  return values[at]?.from === at ? values[at] : undefined;
}

function wordStep(wanted: ParsedText, place: number): Step {
  const word = wanted.tokens[place]?.text ?? '';
  const isWord = formsOf(word);
  const marksAfter = (read: ParsedText, at: number) => /^[+#]*/.exec(gapBefore(read, at + 1))?.[0];
  // In "order#12" the mark belongs to what follows.
  const marks =
    /^[+#]+$/.test(gapBefore(wanted, place + 1)) && wanted.tokens[place + 1]
      ? ''
      : marksAfter(wanted, place);
  return (read, at) => {
    const [token, value] = [read.tokens[at], read.values[at]];
    if (!token || !value || !isWord(token.text)) return [];
    // A month is a word still, but nothing is taken out of an address or a time.
    if (value.kind === 'email' || (value.kind === 'time' && /^\d/.test(token.text))) return [];
    return marks && marks !== marksAfter(read, at) ? [] : [at + 1];
  };
}

/** Korean joins particles to a word's end, Hebrew to its start, and Arabic to both. */
function formsOf(word: string): (found: string) => boolean {
  const matching = (source: string) => {
    const pattern = new RegExp(`^${source}$`);
    return (found: string) => pattern.test(found);
  };
  if (word === '-') return matching('(?:-|minus|negative)');
  if (/^\p{sc=Hangul}/u.test(word)) return (found) => found.startsWith(word);
  if (/^\p{sc=Hebrew}/u.test(word)) return matching(`ו?(?:כ?ש)?[בכלמ]?ה?${word}`);
  if (!/^\p{sc=Arabic}/u.test(word)) return (found) => found === word;
  const stem = word.replace(/^ال/, '(?:ال|(?<=ل)ل)').replace(/ة$/, '[ةت]');
  return matching(`[وف]?(?:[بكل]?(?:ال)?|لل)${stem}(?:ي|نا|ها|[كه](?:ما?|ن)?)?`);
}

function numberStep(wanted: ParsedText, value: Value & { text: string }, money?: Money): Step {
  const isLast = (money ?? value).to === wanted.tokens.length;
  const asWord = /^\d/.test(writtenAt(wanted, value.from))
    ? undefined
    : wordStep(wanted, value.from);
  const isSame = (found?: Value): found is Value =>
    found?.kind === 'number' && found.text === value.text;
  const needsPlus = isLast && gapBefore(wanted, value.to).startsWith('+');
  return (read, at) => {
    // The value "one" is in "no one" too.
    if (asWord && value.to === value.from + 1 && read.values[at]?.kind === 'word') {
      const ends = asWord(read, at);
      if (ends.length > 0) return ends;
    }
    const found = [startingAt(read, at), startingAt(read, at + 1)].find(isSame);
    if (!found || (needsPlus && !gapBefore(read, found.to).startsWith('+'))) return [];
    const isHere = found.from === at;
    if (!money && isLast && (isHere || value.from === 0)) return isHere ? [found.to] : [];
    const own = moneyOf(read, found);
    if (!isHere && own?.from !== at) return [];
    const isAsWanted = ({ codes }: Money) =>
      !money || codes.some((one) => money.codes.includes(one));
    if (own) return isAsWanted(own) ? [found.to, own.to] : [];
    const other = otherEnd(read, found) ?? found;
    const shared = moneyOf(read, other);
    if (money && (hasUnit(read, found) || (shared ? !isAsWanted(shared) : hasUnit(read, other))))
      return [];
    return read.tokens[other.to]?.text === '%' ? [found.to, other.to] : [found.to];
  };
}

/** Each part that the value gives must agree. */
function dateOrTimeStep({ kind, readings }: Value & { readings: readonly DateParts[] }): Step {
  const agrees = (wanted: DateParts, found: DateParts = {}) =>
    Object.entries(wanted).every(([part, number]) => {
      // "16:45" is 16:45:00, and the dial only tells how an hour was written.
      if (number === undefined || (part === 'dial' && 'hour' in wanted)) return true;
      return (found[part] ?? (part === 'second' ? 0 : undefined)) === number;
    });
  return (read, at) => {
    const isLinked = read.tokens[at]?.text === 'at' && read.values[at - 1]?.kind === 'date';
    const found = startingAt(read, isLinked ? at + 1 : at);
    if (found?.kind !== kind || !('readings' in found)) return [];
    // 05/09 may be either day, but 09/05 is then the other.
    const isMet =
      kind === 'date' && readings.length > 1 && found.readings.length > 1
        ? agrees(readings[0] as DateParts, found.readings[0])
        : readings.some((one) => found.readings.some((other) => agrees(one, other)));
    return isMet ? [found.to] : [];
  };
}

const MIN_DIGITS = 6;
const MIN_CODE_LENGTH = 7;
const JOINT = /^(?:\s{1,2}| ?[-–] ?|\)[ -]?| ?\()$/;

/** A card, account or phone number, or a long code with letters, without its spaces and hyphens. */
function codeOf(wanted: ParsedText): string | undefined {
  const pieces: string[] = [];
  for (const value of new Set(wanted.values)) {
    if (value.kind !== 'word' && value.kind !== 'number') return undefined;
    if (value.from > 0 && !JOINT.test(gapBefore(wanted, value.from))) return undefined;
    pieces.push(pieceOf(value));
  }
  const code = pieces.join('');
  if (!/^[a-z\d]+$/.test(code) || /[\p{Sc}]|[+#]$/u.test(wanted.text)) return undefined;
  if (/^\d+$/.test(code)) return code.length >= MIN_DIGITS ? code : undefined;
  const isCode = /\d/.test(wanted.text) || !/[a-z ]/.test(wanted.text);
  return isCode && code.length >= MIN_CODE_LENGTH ? code : undefined;
}

/** The dots of 555.123.4567 are no decimal point. */
function pieceOf({ text }: { text: string }): string {
  return text.indexOf('.') === text.lastIndexOf('.') ? text : text.replaceAll('.', '');
}

function holdsCode(read: ParsedText, from: number, code: string): boolean {
  let [at, length] = [from, 0];
  while (length < code.length) {
    const value = startingAt(read, at);
    if (value?.kind !== 'word' && value?.kind !== 'number') return false;
    const piece = pieceOf(value);
    if (!code.startsWith(piece, length)) return false;
    if (at > from && !JOINT.test(gapBefore(read, at))) return false;
    [at, length] = [value.to, length + piece.length];
  }
  // "Welcome 10 guests" does not give the code WELCOME10.
  const written = read.text.slice(read.tokens[from]?.start, read.tokens[at - 1]?.end);
  const isProse =
    /(?:^| )\p{L}?\p{Ll}+ | \p{L}?\p{Ll}+$/u.test(written) &&
    code.replace(/\D/g, '').length < MIN_DIGITS;
  return !isProse && !goesOn(read, from, at);
}

/** Whether a number in groups has more groups of the kind before or after these. */
function goesOn(read: ParsedText, from: number, to: number): boolean {
  if (read.values[from] === read.values[to - 1]) return false;
  const continues = (neighbour: number, gap: number, innerGap: number) =>
    /^(?=.*\d)\w{2,6}$/.test(read.tokens[neighbour]?.text ?? '') &&
    read.values[neighbour]?.kind !== 'date' &&
    !gapBefore(read, neighbour).endsWith('+') &&
    /^[ -]$/.test(gapBefore(read, gap)) &&
    gapBefore(read, gap) === gapBefore(read, innerGap);
  return continues(from - 1, from, from + 1) || continues(to, to, to - 1);
}
