// Scripts that are written without spaces have no word edges, so each character is a token.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD_CHARACTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
const MINUS = String.raw`(?<!\S)[-−](?=\p{Sc}?\d)`;
const DIGITS = String.raw`(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)`;
// "4G" is one word, but "2.5GB" is a number and its unit.
const NUMBER = String.raw`${DIGITS}(?:\.\d+|(?!${WORD_CHARACTER}))`;
const TOKEN = new RegExp(`${MINUS}|${NUMBER}|[${UNSPACED}]|${WORD_CHARACTER}+`, 'gu');

/** Words and numbers, with case and number format levelled: `$1,084.50` is `1084.5`. */
export function tokens(text: string): string[] {
  return (text.normalize('NFKC').toLowerCase().match(TOKEN) ?? []).map((token) => {
    if (token === '−') return '-';
    if (!/^\d[\d,.]*$/.test(token)) return token;
    const digits = token.replaceAll(',', '');
    return digits.includes('.') ? digits.replace(/\.?0*$/, '') : digits;
  });
}

/** Whether `text` holds `value` as whole tokens: 84.5 is in "$84.50", and 4 is not in "1042". */
export function mentions(text: string, value: string): boolean {
  const wanted = tokens(value);
  if (wanted.length === 0) return text.includes(value);
  return ` ${tokens(text).join(' ')} `.includes(` ${wanted.join(' ')} `);
}
