// Splits a text into words and numbers, whatever its script, case, Markdown or number format.

export interface Token {
  /** A folded word, a plain number such as `1084.5`, a `%`, or a `-` that is a minus. */
  text: string;
  /** Where it stands in the cleaned text. */
  start: number;
  end: number;
}

const scripts = (names: string) => names.replace(/(\w+) ?/g, String.raw`\p{sc=$1}`);

/** These have no word edges, so each character is a token. A dictionary would split a value and a sentence differently. */
const UNSPACED = `${scripts('Han Hiragana Katakana Thai Lao Khmer Myanmar Tibetan Tai_Tham Tai_Le New_Tai_Lue Javanese Balinese Yi')}ー`;
/** These join particles on to numbers and foreign words too. */
const JOINING = scripts('Hangul Arabic Hebrew');
const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
const BEYOND_ASCII = /[^ -~\n]/;

/** The bounds keep a long row of figures from taking quadratic time. */
const GROUPED = [
  String.raw`\d{1,3}(?:,\d{3}){1,9}(?:\.\d+)?`,
  String.raw`\d{1,2}(?:,\d\d){1,9},\d{3}(?:\.\d+)?`,
  String.raw`\d{1,3}(?:['’]\d{3}){1,9}(?:[.,]\d+)?`,
  String.raw`\d{1,3}(?:\.\d{3}){1,9},\d+|\d{1,3}(?:\.\d{3}){2,9}`,
  // "Rooms 101 102" are two numbers, and so are the end of a time or a code and what follows it.
  String.raw`(?<!\d[ :/]|[a-z]-|-\d\d-)(?!\d{3}(?: [1-9]\d\d){1,9}(?![.,]\d| ?\p{Sc}| 0))[1-9]\d{0,2}(?: \d{3}){1,9}(?:[.,]\d+|(?! \d))`,
].join('|');
/** "8,10,12" and "options 1,2" are lists. */
const DECIMAL_COMMA = String.raw`(?<!\d,)\d+,(?:\d\d(?!,\d)|\d(?= ?(?:[%\p{Sc}]|(?:[kcm]m|kg|[mgt]b)\b)))`;
const CURRENCY = 'usd|eur|gbp|chf|jpy|inr';
const UNIT = `${CURRENCY}|[kcm]m|kg|lbs?|[mgt]b|mbps|[ap]m|min|hrs?`;

function tokenPattern(letter: string, otherWords = ''): RegExp {
  const number = [
    String.raw`(?<!\d\.)(?:${GROUPED}|${DECIMAL_COMMA})(?!\d)`,
    String.raw`\d+(?:\.\d+)+|(?<![^\s\p{Sc}])\.\d+`,
    // "4G" is one word, but "5kg" is a number and its unit.
    String.raw`\d+(?=(?:${UNIT})?(?!${letter}))`,
  ].join('|');
  // In "10€-15€" and "P-5" it is a hyphen.
  const minus = String.raw`[-−–](?=(?:(?:[a-z]{0,2}\p{Sc}|${CURRENCY}) ?)?\.?\d)(?<!(?:${letter}|[-–%)\]]|\d ?\p{Sc}).)`;
  const percent = String.raw`%|per ?cent\b`;
  const word = String.raw`(?:${CURRENCY})(?=\d)|${letter}+${otherWords}`;
  return new RegExp(String.raw`(?=[\d.])(${number})|(${minus})|(${percent})|${word}`, 'giu');
}

const TOKEN = tokenPattern(
  `(?:(?![${UNSPACED}${JOINING}])${LETTER})`,
  `|(?=${LETTER})[${UNSPACED}]|(?:(?=${LETTER})[${JOINING}])+`,
);
/** The same for ASCII, in which it is several times faster. */
const ASCII_TOKEN = tokenPattern(String.raw`[a-z\d]`);

export function tokenize(written: string): { text: string; tokens: Token[] } {
  const text = withoutEmphasis(BEYOND_ASCII.test(written) ? plainCharacters(written) : written);
  const isAscii = !BEYOND_ASCII.test(text);
  const pattern = isAscii ? ASCII_TOKEN : TOKEN;
  const tokens: Token[] = [];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [whole, number, minus, percent] = found;
    const word = isAscii ? whole.toLowerCase() : folded(whole);
    tokens.push({
      text: number ? plainNumber(number) : minus ? '-' : percent ? '%' : word,
      start: found.index,
      end: pattern.lastIndex,
    });
  }
  return { text, tokens };
}

/** The words and numbers alone: `Pay $1,084.50` is `pay` and `1084.5`. */
export function tokens(text: string): string[] {
  return tokenize(text).tokens.map((token) => token.text);
}

/** The F1 of the words that two texts share, each word counted as often as both have it. */
export function wordSimilarity(predicted: string, truth: string): number {
  const [mine, theirs] = [tokens(predicted), tokens(truth)];
  const total = mine.length + theirs.length;
  if (total === 0) return Number(predicted.trim() === truth.trim());
  let shared = 0;
  for (const word of mine) {
    const at = theirs.indexOf(word);
    if (at >= 0) shared += theirs.splice(at, 1).length;
  }
  return (2 * shared) / total;
}

/** With its case folded, and one form of each character. */
export function foldText(text: string): string {
  return BEYOND_ASCII.test(text) ? folded(plainCharacters(text)) : text.toLowerCase();
}

/** By way of capitals, ß is ss and ı is i. */
function folded(text: string): string {
  return text.toLowerCase().toUpperCase().toLowerCase().replaceAll('i\u0307', 'i');
}

/** What shows nothing, and the vowel points and the stretching that Arabic and Hebrew mostly leave out. */
const UNSEEN = /[\p{Cf}\p{DI}\u0640]|[\u0591-\u05c7\u064b-\u0652](?<=\p{Mn})/gu;
const SIGNS: Record<string, string> = { '٫': '.', '٬': ',', '٪': '%', '‐': '-', '‒': '-' };

function plainCharacters(text: string): string {
  return text
    .replace(UNSEEN, '')
    .normalize('NFKC')
    .replace(/[٫٬٪‐‒]|(?!\d)\p{Nd}/gu, (one) => SIGNS[one] ?? digitOf(one));
}

/** Unicode keeps each script's digits in a row, from zero to nine. */
function digitOf(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** The stars of "2*3*4" and of a masked card are no emphasis. */
const EMPHASIS = /(\*{2,3}|(?<!\d)\*|\*(?!\d)|~~|`)(?![\s*])(.{1,200}?)(?<![\s*])\1/g;
/** Nor are the underscores of ada_lovelace_12. */
const UNDERSCORED = /^(?:_+[^_]+_+[^_]*|[^_]+_+[^_]+_+)$/;

function withoutEmphasis(text: string): string {
  if (!/[*_~`]/.test(text)) return text;
  return text
    .replace(EMPHASIS, (_, _mark, inner: string) => withoutEmphasis(inner))
    .replace(/[\p{L}\p{M}\p{N}_]+/gu, (word) =>
      word.includes('_')
        ? word.replace(UNDERSCORED.test(word) ? /_/g : /^_+|(?<!_)_+$/g, '')
        : word,
    );
}

/** A leading zero stays, as 02134 is not 2134. So do the dots of a version or a date. */
function plainNumber(written: string): string {
  if (/^\d+$|^(?!\d{1,3}(?:\.\d{3})+(?:,|$))\d+\.\d+\./.test(written)) return written;
  const isWhole = /^\d+(?:(?:,\d+)*,\d{3}|(?:\.\d{3}){2,}|(?:[ '’]\d+)+)$/.test(written);
  const point = isWhole
    ? written.length
    : Math.max(...['.', ','].map((mark) => written.lastIndexOf(mark)));
  const whole = written.slice(0, point).replace(/\D/g, '') || '0';
  const fraction = written.slice(point + 1).replace(/(?<!0)0+$/, '');
  return fraction ? `${whole}.${fraction}` : whole;
}
