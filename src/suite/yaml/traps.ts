// The places where YAML reads something other than what was meant.

import {
  error,
  type Finding,
  type Fix,
  type Location,
  type Locator,
  type Severity,
  type Span,
} from '../../base/text/finding';
import { endOfExpression } from '../../world/cel/scan';
import type { Marks } from './compose';

export interface LocatedText {
  text: string;
  locate: Locator;
}

/** The search for a trap takes far more than linear time, and nobody types a longer line. */
const MAX_TYPED_LINE_LENGTH = 5000;

const KEY = String.raw`(?:"[^"]*"|'[^']*'|[^\s"'{[!#](?:(?!\$\{\{|: | #).)*?)`;
const LEAD = new RegExp(String.raw`^\s*(?:- +)*(?:(?!\$\{\{)${KEY}:(?: +|$))?`);

export const COLON_IN_VALUE = 'YAML reads the colon in this value as the start of a map';

const CAUSES: readonly (readonly [RegExp, (value: string) => string])[] = [
  [/^!(?!!)/, (value) => `YAML reads "${value.split(' ')[0]}" as a tag, and drops it`],
  [/^\{\{/, () => 'YAML reads {{ as the start of a map'],
  [
    /^[^"'].*\{\{(?!.*: ).*\}\}/,
    () => 'Inside { } or [ ], YAML reads the braces of {{ }} as a map',
  ],
  [/^[^"'].*:( |$)/, () => COLON_IN_VALUE],
  [/^("[^"]*"|'[^']*'|\[[^\]]*\])\s*[^\s,#]/, () => 'YAML takes the first part as the whole value'],
  [/^[@`%*&|>]/, (value) => `YAML gives a leading ${value[0]} a meaning of its own`],
];

/** A line of a text that starts as a list's entry does. */
export const RUNS_ON = /\n[ \t]*-[ \t]+/g;

export function quotingFix(location: Location, typed: string): Fix {
  const text = /["\\]/.test(typed) && !typed.includes("'") ? `'${typed}'` : JSON.stringify(typed);
  return { title: 'Put the value in quotes', location, text };
}

export function needsQuotes(at: Location, typed: string, cause: string): Finding {
  return error(at, 'syntax', `${cause}. Put the value in quotes.`, quotingFix(at, typed));
}

/** At most one for each line that has a comment, a tag or one of the `suspects` offsets. */
export function findTraps(
  { text, locate }: LocatedText,
  marks: Marks,
  suspects: readonly number[],
): Finding[] {
  const byLine = new Map<number, Finding>();
  let span: Span = { start: -1, end: -1 };
  const inLine: Locator = (start, end) => locate(span.start + start, span.start + end);
  const look = (offset: number, find: (line: string) => Finding | undefined) => {
    if (offset < span.start || offset > span.end) span = lineAround(text, offset);
    if (span.end - span.start > MAX_TYPED_LINE_LENGTH) return;
    const trap = byLine.get(span.start) ?? find(text.slice(span.start, span.end));
    if (trap) byLine.set(span.start, trap);
  };
  for (const offset of marks.comments)
    look(offset, (line) =>
      trapInComment(line, offset - span.start, opensBlock(text, span), inLine),
    );
  let searched: Span | undefined;
  for (const offset of [...marks.tags, ...suspects]) {
    look(offset, (line) => (span === searched ? undefined : trapOnLine(line, inLine)));
    searched = span;
  }
  return [...byLine.values()];
}

export function lineAround(text: string, offset: number): Span {
  const end = text.indexOf('\n', offset);
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  return { start, end: end < 0 ? text.length : end };
}

function opensBlock(text: string, line: Span): boolean {
  const typed = text.slice(line.start, line.end);
  const [lead = ''] = /^ *(- +(?=\S.*:))*/.exec(typed) ?? [];
  const next = /\n( *)(- |[^\s#])/g;
  next.lastIndex = line.end;
  const [, indent = '', first] = next.exec(text) ?? [];
  const keyed = typed.includes(': ');
  return indent.length > lead.length || (keyed && indent.length === lead.length && first === '- ');
}

/** Explains a line that YAML has stumbled on, if it is one of the usual slips. */
function trapOnLine(line: string, locate: Locator): Finding | undefined {
  const slip = (location: Location, message: string, title: string, text: string) =>
    error(location, 'syntax', message, { title, location, text });
  const [indent = ''] = /^\s*/.exec(line) ?? [];
  if (indent.includes('\t')) {
    const message = 'YAML does not allow tabs in indentation. Indent with spaces.';
    const spaces = indent.replaceAll('\t', '  ');
    return slip(locate(0, indent.length), message, 'Indent with spaces', spaces);
  }
  const odd = line.indexOf('\u00A0');
  if (odd >= 0 && /^[\s\w-]*:?$/.test(line.slice(0, odd))) {
    const message = 'This is a no-break space, which YAML takes for text. Type a plain space.';
    return slip(locate(odd, odd + 1), message, 'Use a plain space', ' ');
  }
  if (line.startsWith('```')) {
    const message = 'This is a Markdown fence, which is no part of YAML. Delete the line.';
    return slip(locate(0, line.length), message, 'Delete the fence', '');
  }
  for (const [start, end] of valuesOn(line)) {
    const value = line.slice(start, end);
    const cause = CAUSES.find(([pattern]) => pattern.test(value))?.[1](value);
    if (cause) return needsQuotes(locate(start, end), value, cause);
  }
  return undefined;
}

/** Explains a comment that starts at `at` if it looks like part of the value, as `#W123` does. */
function trapInComment(line: string, at: number, opensBlock: boolean, locate: Locator) {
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
  const severity: Severity = isCode || (!before && !spaced) ? 'error' : 'warning';
  const cause = `YAML reads "${word}" and the rest of the line as a comment`;
  return { ...needsQuotes(locate(...span), line.slice(...span), cause), severity };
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
