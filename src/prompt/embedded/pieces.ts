// A prompt in a source file is a row of pieces, each of which knows where it was written.
import { lastUpTo } from '../../base/data/collections';
import { escapeRegExp } from '../../base/text/escapes';
import type { Location, Span } from '../../base/text/finding';
import { type Change, changesOf, type Step } from './steps';

/** `from` and `to` are offsets into the source. An empty piece marks a place to write at. */
export interface Piece {
  text: string;
  from: number;
  to: number;
  /** An index into `literals`. Without one, the piece cannot be edited where it stands. */
  literal?: number;
  /** Indexes into `steps`, of those that ran over it. */
  steps?: number[];
  /** Its text before they did, if they changed it. */
  was?: string;
  /** The name of the unknown value that it stands for. */
  hole?: string;
  /** How the hole is written in its literal. A `field` that has this must stay. */
  code?: string;
  /** Only its steps see it. A value took its place after they ran. */
  field?: true;
  /** Where the prompt names the short constant that this comes from. */
  via?: Span;
}

/** How one quoted string or scalar is written. */
export interface Literal {
  syntax: 'python' | 'js' | 'yaml' | 'json';
  /** With any prefix, as in `rf"""`. For YAML it is a quote, `|`, `>` or nothing. */
  open: string;
  /** Whatever stands between two literals of one run can be cut out, and the code stays valid. */
  run: number;
  /** `tag` is for the dedent package, which reads a few escapes itself. */
  raw?: true | 'tag';
  /** How many times its braces are halved. */
  braces: number;
  /** What each new line must begin with. */
  margin: string;
  /** It is not there yet. It would be added to a sum that ends with no literal. */
  isNew?: true;
  /** All of a scalar, and whether a block may stand in its place. */
  whole?: Span & { block: boolean };
}

/** One string in a file of code or data, as plain data that needs no parser to use. */
export interface Part {
  /** What follows the `#`. */
  name: string;
  /** Its variable or key. */
  declared: Location;
  /** The values that only the running program knows. The text has each as `{{NAME}}`. */
  holes: string[];
  /** The code itself fills the string, so that any braces but those of holes are literal. */
  formatted: boolean;
  /** The rules that a `rehearse-ignore` comment above the declaration names. */
  ignored: string[];
  /** Where one more rule's name goes, and what goes around it. */
  ignoreAt?: { location: Location; before: string; after: string };
  pieces: Piece[];
  literals: Literal[];
  steps: Step[];
  /** The offset and the number of each line that a piece touches. */
  lines: [number, number][];
}

export interface Embedded {
  file: string;
  text: string;
  part: Part;
}

export const textOf = (pieces: readonly Piece[]) => pieces.map(({ text }) => text).join('');

export const holesOf = (pieces: readonly Piece[]) => [
  ...new Set(pieces.flatMap(({ hole }) => hole ?? [])),
];

/** Each of its characters is one character of the source. */
export const isVerbatim = ({ text, from, to, hole }: Piece) => !hole && to - from === text.length;

/** No function of strings may take the name of a hole for text. */
export const seenOf = ({ hole, text }: Piece) => (hole ? '\ufffc' : text);

/** The same text, with a border between pieces at each of the ascending offsets. */
export function splitAt(pieces: readonly Piece[], offsets: number[], seen = seenOf): Piece[] {
  const split: Piece[] = [];
  let [at, next] = [0, 0];
  for (let piece of pieces) {
    const end = at + seen(piece).length;
    for (; (offsets[next] ?? end) < end; next++) {
      const length = (offsets[next] ?? 0) - at;
      if (length <= 0) continue;
      const { text, from, hole, code, ...rest } = piece;
      const [head, tail] = [text.slice(0, length), text.slice(length)];
      const exact = isVerbatim(piece);
      if (!exact) delete rest.literal;
      split.push({ ...rest, text: head, from, to: exact ? from + length : rest.to });
      piece = { ...rest, text: tail, from: exact ? from + length : from };
      if (rest.was !== undefined) piece.was = '';
      at += length;
    }
    split.push(piece);
    at = end;
  }
  return split;
}

/** Hands `replace` the pieces that each change covers. Changes ascend and do not overlap. */
export function changed<Kind extends Span>(
  pieces: readonly Piece[],
  changes: Kind[],
  replace: (covered: Piece[], change: Kind) => Piece[],
  seen = seenOf,
): Piece[] {
  const real = changes.filter(({ start, end }) => start < end);
  const borders = real.flatMap(({ start, end }) => [start, end]);
  const result: Piece[][] = [];
  let covered: Piece[] = [];
  let [at, next] = [0, 0];
  for (const piece of splitAt(pieces, borders, seen)) {
    const change = real[next];
    at += seen(piece).length;
    if (change && at > change.start) covered.push(piece);
    else result.push([piece]);
    if (!change || at < change.end) continue;
    result.push(replace(covered, change));
    covered = [];
    next++;
  }
  return result.flat();
}

/** Runs a step over the pieces that list it. Nothing if its result cannot be known. */
export function stepped(pieces: readonly Piece[], step: Step, index: number) {
  const seen = (piece: Piece) => (piece.steps?.includes(index) ? seenOf(piece) : '');
  const text = pieces.map(seen).join('');
  if (step.kind === 'without' && [...step.chars].some((char) => text.includes(char))) return;
  const { changes, margin = '' } = changesOf(step, text);
  const replace = (covered: Piece[], change: Change) =>
    covered.map((piece, at) =>
      seen(piece) ? { ...piece, was: piece.was ?? piece.text, text: at ? '' : change.text } : piece,
    );
  return { margin, pieces: changed(pieces, changes, replace, seen) };
}

/** Runs every step anew, after an edit or a filling. Gives the index of one that cannot run. */
export function replayed(pieces: readonly Piece[], steps: readonly Step[]): Piece[] | number {
  let now: Piece[] = pieces.map(({ was, ...piece }) => ({ ...piece, text: was ?? piece.text }));
  for (const [index, step] of steps.entries()) {
    const next = stepped(now, step, index);
    if (!next) return index;
    now = next.pieces;
  }
  return now.map((piece) =>
    piece.field ? { ...piece, text: '', was: piece.was ?? piece.text } : piece,
  );
}

/** A pattern for the holes of a prompt, as its text has them. It never matches if there is none. */
export function holePattern({ holes }: Part): string {
  return `\\{\\{(?:${holes.map(escapeRegExp).join('|') || '(?!)'})\\}\\}`;
}

/** New text at a place, in which `{{NAME}}` is again the hole of that name. */
export function piecesFor(part: Part, text: string, place: Omit<Piece, 'text'>): Piece[] {
  return text.split(RegExp(`(${holePattern(part)})`)).map((text, at) => {
    if (at % 2 === 0) return { ...place, text };
    return { ...place, text, hole: text.slice(2, -2) };
  });
}

export function placeOf({ file, part: { lines } }: Embedded, from: number, to: number): Location {
  const position = (offset: number) => {
    const [start, line] = lines[lastUpTo(lines.length, (at) => lines[at]?.[0] ?? 0, offset)] ?? [];
    return { line: line ?? 1, column: offset - (start ?? 0) + 1 };
  };
  const last = position(to);
  return { file, ...position(from), endLine: last.line, endColumn: last.column };
}
