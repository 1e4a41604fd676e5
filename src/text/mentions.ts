// Scripts that are written without spaces have no word edges, so each character is a token.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD_CHARACTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
const MINUS = String.raw`(?<!\S)[-−](?=\p{Sc}?\d)`;
// "4G" is one word, but "2.5GHz" is a number and its unit.
const NUMBER = String.raw`\d+(?:\.\d+|(?!${WORD_CHARACTER}))`;
const TOKEN = new RegExp(`%|${MINUS}|${NUMBER}|[${UNSPACED}]|${WORD_CHARACTER}+`, 'gu');
/** The same for ASCII, in which it is several times faster. */
const ASCII_TOKEN = /%|(?<!\S)-(?=\$?\d)|\d+(?:\.\d+|(?![a-z\d]))|[a-z\d]+/g;
const BEYOND_ASCII = /[^ -~\n]/;

const bare = (digits: string) => digits.replace(/\D/g, '');

/**
 * Other ways of writing a number, each turned into the plain one. The bounds keep a long row of
 * figures from taking quadratic time.
 */
const FORMATS: readonly (readonly [RegExp, (whole: string, ...parts: string[]) => string])[] = [
  [/\b(usd|eur|gbp)(?=\d)/g, (currency) => `${currency} `],
  [
    /\b([\d.,]{1,40})(usd|eur|gbp|[kcm]m|kg|lbs?|[mgt]b|mbps|[ap]m|min|hrs?)\b/g,
    (_, number, unit) => `${number} ${unit}`,
  ],
  [
    /(?<![\d.,])(\d{1,3}(?:[ .]\d{3}){1,9}|\d+),(\d\d)(?![\d]|,\d)/g,
    (_, whole = '', cents) => `${bare(whole)}.${cents}`,
  ],
  [/(?<![\d.])\d{1,3}(?:(?:,\d{3})+(?!\d)|(?: \d{3}){1,9}(?=\.\d))/g, bare],
  [/\.(?=\d)(?<=(?:^|[\s\p{Sc}])\.)/gu, () => '0.'],
  [/(\d) ?per ?cent\b/g, (_, digit) => `${digit}%`],
];

/** In lower case, with one form of each character. */
export function levelled(text: string): string {
  return (BEYOND_ASCII.test(text) ? text.normalize('NFKC') : text).toLowerCase();
}

/** Words and numbers, with case and number format levelled: `$1,084.50` is `1084.5`. */
export function tokens(text: string): string[] {
  let plain = levelled(text);
  if (/\d/.test(plain)) {
    for (const [format, rewrite] of FORMATS) {
      if (plain.search(format) >= 0) plain = plain.replace(format, rewrite);
    }
  }
  return (plain.match(BEYOND_ASCII.test(plain) ? TOKEN : ASCII_TOKEN) ?? []).map((token) => {
    if (token === '−') return '-';
    return token.includes('.') ? token.replace(/\.0+$|(?<=[1-9])0+$/, '') : token;
  });
}

/** Whether `text` holds `value` as whole tokens: 84.5 is in "$84.50", and 4 is not in "1042". */
export function mentions(text: string, value: string): boolean {
  return mentionsIn(text)(value);
}

/** `mentions` for many values, which reads the text once. */
export function mentionsIn(text: string): (value: string) => boolean {
  let own: string | undefined;
  return (value) => {
    const wanted = tokens(value);
    if (wanted.length === 0) return text.includes(value);
    own ??= ` ${tokens(text).join(' ')} `;
    return own.includes(` ${wanted.join(' ')} `);
  };
}
