// Scripts that are written without spaces have no word edges, so each character is a token.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD_CHARACTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
const MINUS = String.raw`(?<!\S)[-−](?=\p{Sc}?\d)`;
// "4G" is one word, but "2.5GHz" is a number and its unit.
const NUMBER = String.raw`\d+(?:\.\d+|(?!${WORD_CHARACTER}))`;
const TOKEN = new RegExp(`%|${MINUS}|${NUMBER}|[${UNSPACED}]|${WORD_CHARACTER}+`, 'gu');

const bare = (digits: string) => digits.replace(/\D/g, '');

/** Other ways of writing a number, each turned into the plain one. */
const FORMATS: readonly (readonly [RegExp, (whole: string, ...parts: string[]) => string])[] = [
  [/\b(usd|eur|gbp)(?=\d)/g, (currency) => `${currency} `],
  [
    /\b([\d.,]+)(usd|eur|gbp|[kcm]m|kg|lbs?|[mgt]b|mbps|[ap]m|min|hrs?)\b/g,
    (_, number, unit) => `${number} ${unit}`,
  ],
  [
    /(?<![\d.,])(\d{1,3}(?:[ .]\d{3})+|\d+),(\d\d)(?![\d]|,\d)/g,
    (_, whole = '', cents) => `${bare(whole)}.${cents}`,
  ],
  [/(?<![\d.])\d{1,3}(?:(?:,\d{3})+(?!\d)|(?: \d{3})+(?=\.\d))/g, bare],
  [/(?<=^|[\s\p{Sc}])\.(?=\d)/gu, () => '0.'],
  [/(?<=\d) ?per ?cent\b/g, () => '%'],
];

/** Words and numbers, with case and number format levelled: `$1,084.50` is `1084.5`. */
export function tokens(text: string): string[] {
  const plain = FORMATS.reduce(
    (old, [format, rewrite]) => old.replace(format, rewrite),
    text.normalize('NFKC').toLowerCase(),
  );
  return (plain.match(TOKEN) ?? []).map((token) => {
    if (token === '−') return '-';
    return /^\d+\.\d+$/.test(token) ? token.replace(/\.?0*$/, '') : token;
  });
}

/** Whether `text` holds `value` as whole tokens: 84.5 is in "$84.50", and 4 is not in "1042". */
export function mentions(text: string, value: string): boolean {
  const wanted = tokens(value);
  if (wanted.length === 0) return text.includes(value);
  return ` ${tokens(text).join(' ')} `.includes(` ${wanted.join(' ')} `);
}
