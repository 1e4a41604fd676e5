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

export function locatorFor(file: string, text: string): Locator {
  let lineStarts: number[] | undefined;
  const position = (offset: number) => {
    lineStarts ??= [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
    let low = 0;
    for (let high = lineStarts.length - 1; low < high; ) {
      const middle = Math.ceil((low + high) / 2);
      if ((lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (lineStarts[low] ?? 0) + 1 };
  };
  return (start, end) => {
    const last = position(end);
    return { file, ...position(start), endLine: last.line, endColumn: last.column };
  };
}

export function startOf(file: string, line = 1): Location {
  return { file, line, column: 1, endLine: line, endColumn: 1 };
}

export function byPosition(a: Location, b: Location): number {
  return a.file.localeCompare(b.file, 'en') || a.line - b.line || a.column - b.column;
}
