// What strip and the several dedents do to a string, as changes that can be traced to the source.
import type { Span } from '../../base/text/finding';

export type Step =
  | { kind: 'lstrip' | 'rstrip'; chars: string }
  /** Stands for a function whose result is known only if the text has none of `chars`. */
  | { kind: 'without'; chars: string; by: string }
  | { kind: 'textwrap' | 'cleandoc' | 'dedent' | 'unescape' | 'ts-dedent' };

export interface Change extends Span {
  text: string;
}

const SPACE =
  ' \t\n\v\f\r\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';
export const PYTHON_SPACE = `${SPACE}\x1c\x1d\x1e\x1f\x85`;
export const JS_SPACE = `${SPACE}\ufeff`;

export const CONTROLS: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  v: '\v',
  b: '\b',
  f: '\f',
};

const LATE_ESCAPE = /\\(?:[ntrvbf0]|x[\da-fA-F]{2}|u\{[\da-fA-F]{1,5}\}|u[\da-fA-F]{4})/g;

export function changesOf(step: Step, text: string): { changes: Change[]; margin?: string } {
  const cut = (start: number, end: number) => ({ start, end, text: '' });
  const cuts = (pattern: RegExp, within = text) =>
    Array.from(within.matchAll(pattern), (match) =>
      cut(match.index, match.index + match[0].length),
    );
  const indents = (pattern: RegExp, within = text) => Array.from(within.match(pattern) ?? []);
  const shortest = (all: string[]) => all.sort((a, b) => a.length - b.length)[0] ?? '';
  switch (step.kind) {
    case 'without':
      return { changes: [] };
    case 'lstrip': {
      let end = 0;
      while (end < text.length && step.chars.includes(text.charAt(end))) end++;
      return { changes: [cut(0, end)] };
    }
    case 'rstrip': {
      let start = text.length;
      while (start > 0 && step.chars.includes(text.charAt(start - 1))) start--;
      return { changes: [cut(start, text.length)] };
    }
    case 'textwrap': {
      const all = indents(/(?<![^\n])[ \t]*(?=[^ \t\n])/g).sort();
      const [first = '', last = ''] = [all[0], all.at(-1)];
      const differs = [...first].findIndex((char, at) => char !== last[at]);
      const margin = differs < 0 ? first : first.slice(0, differs);
      return { margin, changes: cuts(RegExp(`(?<![^\n])(?:[ \t]+(?![^\n])|${margin})`, 'g')) };
    }
    case 'cleandoc': {
      const margin = shortest(indents(/(?<=\n) *(?=[^ \n])/g));
      const most = /\n *[^ \n]/.test(text) ? margin.length : 0;
      return { margin, changes: cuts(RegExp(`^ +|(?<=\n) {0,${most}}`, 'g')) };
    }
    case 'dedent': {
      const margin = shortest(indents(/(?<![^\n])[^\S\n]+(?=\S)/g));
      const pattern = RegExp(`(?<![^\n])(?=[ \t])[^\n]{0,${margin.length}}`, 'g');
      return { margin, changes: cuts(pattern) };
    }
    case 'ts-dedent': {
      const body = text.replace(/\r?\n[\t ]*$/, '');
      const margin = shortest(indents(/(?<=\n)(?:[\t ]+|(?=\S))/g, body));
      const pattern = RegExp(`^\r?\n|(?<=\n)[\t ]{${margin.length}}`, 'g');
      return { margin, changes: [...cuts(pattern, body), cut(body.length, text.length)] };
    }
    case 'unescape':
      return {
        changes: cuts(LATE_ESCAPE).map(({ start, end }) => {
          const code = text.slice(start + 1, end);
          const point = Number.parseInt(code.replace(/[xu{}]/g, ''), 16);
          return { start, end, text: CONTROLS[code] ?? String.fromCodePoint(point) };
        }),
      };
  }
}

export function trimming(chars: string): Step[] {
  return [
    { kind: 'lstrip', chars },
    { kind: 'rstrip', chars },
  ];
}
