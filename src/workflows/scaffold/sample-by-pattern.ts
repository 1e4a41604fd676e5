const ATOM = /^(?:\\[pP]\{[^}]*\}|\\u[\da-fA-F]{4}|\\.|\[(?:\\.|[^\]\\])*\]|.)/su;
const QUANTIFIER = /^(?:[*+?]|\{(\d+)(?:,(\d*))?\})\??/;
const GROUP = /^\((\?(?::|<\w+>|(<?[=!])))?/;
const LETTERS = [...'4827A1BCXabcx03569DEFGHIJKLMNOPQRSTUVWYZdefghijklmnopqrstuvwyz-_.@+#/: '];
const MAX_REPEATS = 200;

/**
 * A text that a regular expression probably matches, with open counts made `stretch` long. It takes
 * the first of each choice and passes over look-arounds, so the caller has to test it.
 */
export function textMatching(pattern: string, stretch: number): string {
  let rest = pattern;
  const take = (shape: RegExp) => {
    const found = shape.exec(rest);
    rest = rest.slice(found?.[0].length ?? 0);
    return found;
  };

  function choice(): string {
    const first = sequence();
    while (take(/^\|/)) sequence();
    return first;
  }

  function sequence(): string {
    let text = '';
    while (rest && !/^[|)]/.test(rest)) {
      const group = take(GROUP);
      const piece = group ? choice() : letterFor(take(ATOM)?.[0] ?? '');
      if (group) take(/^\)/);
      const times = repeats(take(QUANTIFIER), group ? 1 : stretch);
      if (!group?.[2]) text = (text + piece.repeat(times)).slice(0, MAX_REPEATS);
    }
    return text;
  }

  return choice();
}

function repeats(quantifier: RegExpExecArray | null, stretch: number): number {
  if (!quantifier) return 1;
  const [written, least, most] = quantifier;
  if (least === undefined) return written.startsWith('?') ? 0 : stretch;
  const longest = most === undefined ? Number(least) : Number(most || MAX_REPEATS);
  return Math.min(Math.max(Number(least), stretch), longest, MAX_REPEATS);
}

function letterFor(atom: string): string {
  if (/^(?:[$^]|\\[bB])$/.test(atom)) return '';
  if (/^\\\W$/.test(atom)) return atom.slice(1);
  if (!/^[\\[.]/.test(atom)) return atom;
  try {
    const fits = new RegExp(atom, /\\p/i.test(atom) ? 'u' : '');
    return LETTERS.find((letter) => fits.test(letter)) ?? '';
  } catch {
    return '';
  }
}
