// Where the tags of a Jinja template stand. This needs no engine, so the linter can afford it.

import type { Span } from '../../base/text/finding';

/** A `{{ }}`, a `{% %}` or a `{# #}`. One that nothing closes runs to the end of the text. */
export interface Piece extends Span {
  kind: 'print' | 'tag' | 'comment' | 'unclosed';
}

const RAW = /^\{%[-+]?\s*raw\s*-?%\}$/;

export function isTemplate(file: string): boolean {
  return /\.(j2|jinja2?|prompty)$/i.test(file);
}

/** The tags and comments. What a raw block holds is text. */
export function tagsIn(text: string): Span[] {
  return piecesIn(text).filter(({ kind }) => kind === 'tag' || kind === 'comment');
}

export function piecesIn(text: string, from = 0): Piece[] {
  const pieces: Piece[] = [];
  const find = (pattern: RegExp, at: number) =>
    Object.assign(pattern, { lastIndex: at }).exec(text);
  for (let open = find(/\{[{%#]/g, from); open; ) {
    const start = open.index;
    const kind = open[0] === '{#' ? 'comment' : open[0] === '{{' ? 'print' : 'tag';
    const close =
      kind === 'comment'
        ? text.indexOf('#}', start + 2)
        : closeOf(text, start + 2, kind === 'tag' ? '%}' : '}}');
    const end = close + 2;
    const isRaw = close >= 0 && RAW.test(text.slice(start, end));
    open = find(isRaw ? /\{%(?=[-+]?\s*endraw\s*[-+]?%\})/g : /\{[{%#]/g, end);
    if (close < 0 || (isRaw && !open))
      return [...pieces, { kind: 'unclosed', start, end: text.length }];
    pieces.push({ kind, start, end });
  }
  return pieces;
}

/** A closing mark does not count in a string or in a dict. */
function closeOf(text: string, from: number, mark: string): number {
  let quote = '';
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (quote) {
      if (character === '\\') at++;
      else if (character === quote) quote = '';
    } else if (depth <= 0 && text.startsWith(mark, at)) return at;
    else if (character === '"' || character === "'") quote = character;
    else if (character === '{') depth++;
    else if (character === '}') depth--;
  }
  return -1;
}
