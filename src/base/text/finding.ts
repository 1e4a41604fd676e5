// Places in files, and what is wrong at them.

import { lastUpTo } from '../data/collections';
import { lazily } from '../data/memoize';

/** Lines and columns count from 1, and the end is exclusive. `file` is relative to the suite. */
export interface Location {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A pair of offsets into a text. */
export interface Span {
  start: number;
  end: number;
}

/** Turns a pair of offsets into a location. */
export type Locator = (start: number, end: number) => Location;

export type Severity = 'error' | 'warning' | 'info';

/** Something wrong with a file, at the place where it can be put right. */
export interface Finding extends Location {
  rule: string;
  severity: Severity;
  message: string;
  fix?: Fix;
}

/** Replaces the text at `location`. */
export interface Fix {
  title: string;
  location: Location;
  text: string;
}

export function error(at: Location, rule: string, message: string, fix?: Fix): Finding {
  return { ...at, rule, severity: 'error', message, ...(fix && { fix }) };
}

export function warning(at: Location, rule: string, message: string, fix?: Fix): Finding {
  return { ...error(at, rule, message, fix), severity: 'warning' };
}

export function isError(finding: Finding): boolean {
  return finding.severity === 'error';
}

export function byPosition(a: Location, b: Location): number {
  return a.file.localeCompare(b.file, 'en') || a.line - b.line || a.column - b.column;
}

export function locatorFor(file: string, text: string, lineNumbers?: readonly number[]): Locator {
  const lineStarts = lazily(() => [
    0,
    ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
  ]);
  const position = (offset: number) => {
    const starts = lineStarts();
    const at = lastUpTo(starts.length, (index) => starts[index] ?? 0, offset);
    return { line: lineNumbers?.[at] ?? at + 1, column: offset - (starts[at] ?? 0) + 1 };
  };
  return (start, end) => {
    const last = position(end);
    return { file, ...position(start), endLine: last.line, endColumn: last.column };
  };
}

export function startOf(file: string, line = 1): Location {
  return { file, line, column: 1, endLine: line, endColumn: 1 };
}

/** A place or a finding, once the text around it has moved down by some lines. */
export function movedDown<Place extends Location & { fix?: Fix }>(at: Place, lines: number): Place {
  if (lines === 0) return at;
  const fix = at.fix && { ...at.fix, location: movedDown(at.fix.location, lines) };
  return { ...at, line: at.line + lines, endLine: at.endLine + lines, ...(fix && { fix }) };
}

export function overlaps(a: Location, b: Location): boolean {
  const startsBeforeEnd = (one: Location, other: Location) =>
    (one.line - other.endLine || one.column - other.endColumn) < 0;
  return a.file === b.file && startsBeforeEnd(a, b) && startsBeforeEnd(b, a);
}
