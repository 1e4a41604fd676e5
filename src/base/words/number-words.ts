const numbered = (words: string, first: number, step: number) =>
  words.split(' ').map((word, index) => [word, first + index * step] as const);

const SMALL = new Map([
  ...numbered('zero one two three four five six seven eight nine ten eleven twelve', 0, 1),
  ...numbered('thirteen fourteen fifteen sixteen seventeen eighteen nineteen', 13, 1),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
]);
const SCALES = new Map([
  ['hundred', 100],
  ['thousand', 1000],
  ['million', 1_000_000],
  ['billion', 1_000_000_000],
]);
/** "Twenty-first" is not twenty. "Second" is left out, since it is a unit too. */
const ORDINAL = /^(?:first|third|(?:four|fif|six|seven|eigh|nin)th)$/;
const TIMES = new Map(numbered('double triple', 2, 1));

export const DIGIT_NAMES: readonly string[] = [...SMALL.keys()].slice(0, 10);

/** Lower-case words with English numbers put into digits: "two hundred and five" is "205". */
export function numbersAsDigits(words: readonly string[]): string[] {
  const written: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const next = words[at + 1] ?? '';
    if (SMALL.has(word)) {
      const { value, end } = readNumber(words, at);
      written.push(String(value));
      at = end - 1;
    } else if (TIMES.has(word) && digitOf(next)) {
      written.push(digitOf(next).repeat(TIMES.get(word) ?? 1));
      at++;
    } else {
      const amongDigits = word === 'oh' && (/^\d/.test(written.at(-1) ?? '') || digitOf(next));
      written.push(amongDigits ? '0' : word);
    }
  }
  return written;
}

export function mayStartNumber(word: string): boolean {
  return word === 'a' || SMALL.has(word);
}

/** The number that `words` start with, and how many of them it takes: "a hundred", "two point five". */
export function numberInWords(words: string[]): { digits: string; length: number } | undefined {
  const [first = '', ...rest] = words;
  const isOne = first === 'a' && SCALES.has(rest[0] ?? '');
  if (!isOne && !SMALL.has(first)) return undefined;
  const { value, end } = readNumber(isOne ? ['one', ...rest] : words, 0);
  if (ORDINAL.test(words[end] ?? '') && value >= 20 && value % 10 === 0) return undefined;
  let length = end + 1;
  while (words[end] === 'point' && digitOf(words[length] ?? '')) length++;
  if (length === end + 1) return { digits: String(value), length: end };
  const fraction = words.slice(end + 1, length).map(digitOf);
  const digits = String(Number(`${value}.${fraction.join('')}`));
  const large = scaled(digits, words[length] ?? '');
  return large ? { digits: large, length: length + 1 } : { digits, length };
}

/** "1.5" and "million" are 1500000. */
export function scaled(digits: string, word: string): string | undefined {
  const value = Number(digits) * (SCALES.get(word) ?? Number.NaN);
  return Number.isNaN(value) ? undefined : String(Number(value.toPrecision(15)));
}

function digitOf(word: string): string {
  const value = word === 'oh' ? 0 : (SMALL.get(word) ?? word);
  return /^\d$/.test(String(value)) ? String(value) : '';
}

/** The longest number that starts at `start`. In "five five", each is a number of its own. */
function readNumber(words: readonly string[], start: number): { value: number; end: number } {
  let [total, group, end] = [0, 0, start];
  // A word can join the number only if it is worth less than this.
  let room = Number.POSITIVE_INFINITY;
  for (; end < words.length; end++) {
    const word = words[end] ?? '';
    const small = SMALL.get(word);
    const scale = SCALES.get(word);
    // In "one hundred, two hundred", the "two" starts the next number.
    if (group >= 100 && words[end + 1] === 'hundred') break;
    // So it does in "one thousand and two thousand".
    if (total % 1_000_000 > 0 && words[end + 1] === 'thousand') break;
    if (small !== undefined && small < room && (small > 0 || end === start)) {
      group += small;
      room = small >= 20 ? 10 : 0;
    } else if (scale === 100 && group > 0 && group < 100) {
      [group, room] = [group * scale, scale];
    } else if (scale && scale > 100 && group > 0) {
      [total, group, room] = [total + group * scale, 0, scale];
    } else if (!(word === 'and' && room >= 100 && SMALL.has(words[end + 1] ?? ''))) break;
  }
  return { value: total + group, end };
}
