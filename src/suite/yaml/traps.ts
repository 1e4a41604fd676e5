import type { Severity } from '../../base/text/finding';
import { endOfExpression } from '../../world/cel/scan';

/** A place where YAML reads something other than what was meant. Offsets are within the line. */
export interface Trap {
  start: number;
  end: number;
  severity: Severity;
  message: string;
  fix: { title: string; text: string };
}

const KEY = String.raw`(?:"[^"]*"|'[^']*'|[^\s"'{[!#](?:(?!\$\{\{|: | #).)*?)`;
const LEAD = new RegExp(String.raw`^\s*(?:- +)*(?:(?!\$\{\{)${KEY}:(?: +|$))?`);

const CAUSES: readonly (readonly [RegExp, (value: string) => string])[] = [
  [/^!(?!!)/, (value) => `YAML reads "${value.split(' ')[0]}" as a tag, and drops it`],
  [/^\{\{/, () => 'YAML reads {{ as the start of a map'],
  [
    /^[^"'].*\{\{(?!.*: ).*\}\}/,
    () => 'Inside { } or [ ], YAML reads the braces of {{ }} as a map',
  ],
  [/^[^"'].*:( |$)/, () => 'YAML reads the colon in this value as the start of a map'],
  [/^("[^"]*"|'[^']*'|\[[^\]]*\])\s*[^\s,#]/, () => 'YAML takes the first part as the whole value'],
  [/^[@`%*&|>]/, (value) => `YAML gives a leading ${value[0]} a meaning of its own`],
];

/** A line of a text that starts as a list's entry does. */
export const RUNS_ON = /\n[ \t]*-[ \t]+/g;

export function quoted(text: string): string {
  return /["\\]/.test(text) && !text.includes("'") ? `'${text}'` : JSON.stringify(text);
}

/** Explains a line that YAML has stumbled on, if it is one of the usual slips. */
export function trapOnLine(line: string): Trap | undefined {
  const [indent = ''] = /^\s*/.exec(line) ?? [];
  if (indent.includes('\t')) {
    const message = 'YAML does not allow tabs in indentation. Indent with spaces.';
    const fix = { title: 'Indent with spaces', text: indent.replaceAll('\t', '  ') };
    return { start: 0, end: indent.length, severity: 'error', message, fix };
  }
  const odd = line.indexOf('\u00A0');
  if (odd >= 0 && /^[\s\w-]*:?$/.test(line.slice(0, odd))) {
    const message = 'This is a no-break space, which YAML takes for text. Type a plain space.';
    return {
      start: odd,
      end: odd + 1,
      severity: 'error',
      message,
      fix: { title: 'Use a plain space', text: ' ' },
    };
  }
  if (line.startsWith('```')) {
    const message = 'This is a Markdown fence, which is no part of YAML. Delete the line.';
    return {
      start: 0,
      end: line.length,
      severity: 'error',
      message,
      fix: { title: 'Delete the fence', text: '' },
    };
  }
  for (const [start, end] of valuesOn(line)) {
    const value = line.slice(start, end);
    const cause = CAUSES.find(([pattern]) => pattern.test(value))?.[1](value);
    if (cause) return quoting(line, start, end, 'error', cause);
  }
  return undefined;
}

/** Explains a comment that starts at `at` if it looks like part of the value, as `#W123` does. */
export function trapInComment(line: string, at: number, opensBlock: boolean): Trap | undefined {
  const comment = line.slice(at).trimEnd();
  const [word] = /^#(?:[^\s#,}\]]+| \d{3,}\S*| \d\w*$)/.exec(comment) ?? [];
  const span = valuesOn(line, at).find(([start, end]) => start <= at && at < end);
  if (!word || !span || !line.slice(0, at).trim()) return undefined;
  const before = line.slice(span[0], at).trim();
  const spaced = word.startsWith('# ');
  const isCode = !spaced && /\d/.test(word) && (word === comment || /\d{3}/.test(word));
  const closed = before
    ? /^(["'|>&*]|(true|false|null)$)/.test(before)
    : opensBlock || /[\]}"']\s*$/.test(line.slice(0, at));
  if (closed || (/^-?[\d.]+$/.test(before) && !isCode)) return undefined;
  const severity = isCode || (!before && !spaced) ? 'error' : 'warning';
  const cause = `YAML reads "${word}" and the rest of the line as a comment`;
  return quoting(line, ...span, severity, cause);
}

function quoting(line: string, start: number, end: number, severity: Severity, cause: string) {
  const fix = { title: 'Put the value in quotes', text: quoted(line.slice(start, end)) };
  return { start, end, severity, message: `${cause}. Put the value in quotes.`, fix };
}

/** The spans that the writer meant as values: one after the key, or several inside { } and [ ]. */
function valuesOn(line: string, suspect = -1): [start: number, end: number][] {
  const start = LEAD.exec(line)?.[0].length ?? 0;
  const remark = [...line.matchAll(/(?<=\s)#(\s|$)/g)].find(({ index }) => index > suspect);
  const written = line.slice(0, remark?.index).trimEnd();
  const value = written.slice(start);
  if (/^(\{(?!\{)|\[(?![^\]]*\]\.))/.test(value)) return flowValues(written, start);
  return [[start, value.endsWith('}},') ? written.length - 1 : written.length]];
}

function flowValues(line: string, from: number): [start: number, end: number][] {
  const structure = /[\s,[\]}]+|\{(?!\{)|"(?:[^"\\]|\\.)*":?|'[^']*':?|[\w.-]+:\s/y;
  const spans: [number, number][] = [];
  for (let at = from; at < line.length; ) {
    structure.lastIndex = at;
    if (structure.test(line)) {
      at = structure.lastIndex;
      continue;
    }
    const start = at;
    while (at < line.length && !',]}'.includes(line.charAt(at))) {
      const nested = '{[('.includes(line.charAt(at));
      at = Math.max(at, nested ? endOfExpression(line, at + 1) : at) + 1;
    }
    spans.push([start, line.slice(0, at).trimEnd().length]);
  }
  return spans;
}
