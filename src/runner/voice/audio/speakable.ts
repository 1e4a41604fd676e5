const SIGNS = new Map(Object.entries({ '@': 'at', '.': 'dot', _: 'underscore', '+': 'plus' }));
const VALUE = /[#$]?[\p{L}\d]+(?:(?:[@._+-]|(?<=\d)[,:](?=\d))[\p{L}\d]+)*/gu;
const SPELT = /(?<![\w'’-])[A-Z\d](?:[ -][A-Z\d]){2,}(?![\w'’-])/g;
const HOUSE_NUMBER = /(?<![\w$.,-])\d{3,4}(?= [A-Z][a-z])/g;
/** Amounts, years, dates, times and the like, which a synthesiser reads as people do. */
const QUANTITY =
  /^(?:\d{1,4}(?:[a-z]{1,4}|[KMGT]B)?|\d+[.,:][\d.,:]+[a-z]*|\d{4}-\d\d-\d\d|\d{1,2}-(?:\d{1,2}|[a-z]+))$/;

/** A text as a person would read it aloud. Signs are named in English only. */
export function speakable(text: string, language: string): string {
  const plain = withoutMarkdown(text);
  if (language !== 'en') return plain;
  return plain
    .replace(SPELT, (run) => run.split(/[ -]/).join(', '))
    .replace(HOUSE_NUMBER, (number) => [...number].join(' '))
    .replace(VALUE, sayValue);
}

function withoutMarkdown(text: string): string {
  return text
    .replace(/^[ \t]*(?:```.*|[-*_=|: \t]{3,})$/gm, '')
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/^[ \t]*(?:#{1,6}|[-*+•>])[ \t]+/gm, '')
    .replace(/[*`~[\]]|(?<![\p{L}\d])_+|_+(?![\p{L}\d])|\p{Extended_Pictographic}|\uFE0F/gu, '')
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()))
    .map((cells) => cells.filter(Boolean).join(', '))
    .filter(Boolean)
    .map((line, at, lines) =>
      at < lines.length - 1 && /[\p{L}\d]$/u.test(line) ? `${line}.` : line,
    )
    .join(' ')
    .replace(/[\s\p{Cc}]+/gu, ' ');
}

/** Left alone, a synthesiser reads "W2378156" as two million and more. A caller gives the digits. */
function sayValue(value: string): string {
  const [, dollars, cents] = /^\$([\d,]+)(?:\.(\d\d))?$/.exec(value) ?? [];
  if (dollars) return `${dollars} dollars${Number(cents) ? ` ${cents}` : ''}`;
  if (!/[\d@_]/.test(value) || QUANTITY.test(value)) return value;
  const parts = value.match(/\d|[A-Z](?!\p{Ll})|\p{L}\p{Ll}*|[@._+]|(?<=\d)-/gu) ?? [];
  return parts
    .map((part) => SIGNS.get(part) ?? part)
    .join(' ')
    .replaceAll(' -', ',');
}
