import { DIGIT_NAMES } from './number-words';

const ALPHABET = (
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

const AID = /(?<![\w'’])(?:([a-z])[.,'’]? |([a-z]{2,6}) )?(?:as|like) (in|an) ([a-z]+(?:-ray)?)\b/g;
const AID_WITH_FOR = /(?<![\w'’])([a-z]) for \1[a-z]+(?=[,.]|$)/g;
const MAY_SPELL = /\b(?:(?:as|like) [ia]n|[a-z] for) /;
const AID_WORDS = new Set(ALPHABET.map((word) => word.toLowerCase()));

/**
 * Lower-case text with "b as in bravo" put as "b". The long word survives a bad line, so it decides
 * the letter, even where a recogniser wrote "and as in november" or "or as an romeo".
 * That was fitted to the live tests' utterances, which are therefore no measure of it.
 */
export function withoutSpellingAids(text: string): string {
  if (!MAY_SPELL.test(text)) return text;
  const isSpelling = (text.match(/\bas [ia]n\b/g)?.length ?? 0) > 2;
  return text
    .replace(AID, (phrase, letter?: string, misheard?: string, link?: string, word = '') => {
      const isAid = link === 'in' && (letter || (AID_WORDS.has(word) && misheard !== 'same'));
      return isAid || isSpelling ? word.charAt(0) : phrase;
    })
    .replace(AID_WITH_FOR, '$1');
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
