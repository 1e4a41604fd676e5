import { DIGIT_NAMES } from './number-words';

export const ALPHABET = (
  'Alpha Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliet Kilo Lima Mike November ' +
  'Oscar Papa Quebec Romeo Sierra Tango Uniform Victor Whiskey X-ray Yankee Zulu'
).split(' ');
const SIGNS: Record<string, string> = { '@': 'at', '.': 'dot', '-': 'dash', _: 'underscore' };

/** "P as in Papa, dash, five, three". An email's domain is said whole, as people do. */
export function spellOut(value: string): string {
  const [, spelt = value, domain] = /^(.+@)([^@]+)$/.exec(value) ?? [];
  const names = [...spelt].flatMap((character) => {
    if (/\d/.test(character)) return DIGIT_NAMES[Number(character)] ?? [];
    const word = ALPHABET.find((one) => one[0] === character.toUpperCase());
    if (word) return `${word[0]} as in ${word}`;
    return SIGNS[character] ?? (/\p{L}/u.test(character) ? character : []);
  });
  return [...names, ...(domain ? [domain.replaceAll('.', ' dot ')] : [])].join(', ');
}

/** Whether a text gives something letter by letter or digit by digit. */
export function spellsOut(text: string): boolean {
  return SPELLING.test(text);
}

const SYMBOL = `(?:[a-z\\d]|${DIGIT_NAMES.join('|')}|oh)`;
const SPELLING = new RegExp(
  String.raw`\b[a-z] as in \w|\bspel(?:t|led)\b|(?<![\w'’])(?:${SYMBOL}[ ,.-]+){3,}${SYMBOL}(?![\w'’])`,
  'i',
);
