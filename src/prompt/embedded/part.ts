// All that can be done with a prompt in a source file once it has been read. It needs no parser.
import { lastUpTo } from '../../base/data/collections';
import type { Location, Locator, Span } from '../../base/text/finding';
import { planFor } from './edit';
import {
  type Embedded,
  holesOf,
  isVerbatim,
  type Piece,
  piecesFor,
  placeOf,
  replayed,
  splitAt,
  textOf,
} from './pieces';

export type { Embedded, Part } from './pieces';

interface SourceEdit {
  location: Location;
  text: string;
}

export const OR_COMMAND = 'have a program print the prompt, with `prompt: {command: ...}`';

export function holdsParts(file: string): boolean {
  return /\.(?:py|[cm]?[jt]s|[jt]sx|ya?ml|json)$/i.test(file);
}

export function locatorIn(e: Embedded): Locator {
  const visible = e.part.pieces.filter(({ text }) => text);
  const pieces = visible.length > 0 ? visible : e.part.pieces;
  const starts = [0];
  for (const { text } of pieces) starts.push((starts.at(-1) ?? 0) + text.length);
  const indexAt = (offset: number) => lastUpTo(pieces.length, (at) => starts[at] ?? 0, offset);
  const sourceAt = (index: number, offset: number, side: 'start' | 'end', isAlone: boolean) => {
    const piece = pieces[index] ?? { text: '', from: 0, to: 0 };
    const into = offset - (starts[index] ?? 0);
    if (piece.via && !isAlone) return piece.via[side];
    if (isVerbatim(piece)) return Math.min(piece.from + into, piece.to);
    return side === 'start' && into < piece.text.length ? piece.from : piece.to;
  };
  return (start, end) => {
    const first = indexAt(start);
    let last = Math.max(first, indexAt(end - 1));
    const from = sourceAt(first, start, 'start', first === last);
    const to = end > start ? sourceAt(last, end, 'end', first === last) : from;
    if (to >= from) return placeOf(e, from, to);
    const endOf = (index: number) => sourceAt(index, starts[index + 1] ?? 0, 'end', false);
    for (last = first; last + 1 < pieces.length && endOf(last + 1) >= endOf(last); ) last++;
    return placeOf(e, from, endOf(last));
  };
}

export function withSplice(e: Embedded, span: Span, text: string): Embedded {
  // Where dedent or strip will see the values, the prompt is filled as the edited code would be.
  const plan = e.part.pieces.some(({ hole, steps }) => hole && steps) && planFor(e, span, text);
  const pieces = plan ? plan.pieces : spliced(e, span, text);
  const steps = plan ? e.part.steps : [];
  return { ...e, text: textOf(pieces), part: { ...e.part, pieces, holes: holesOf(pieces), steps } };
}

function spliced({ part }: Embedded, { start, end }: Span, text: string): Piece[] {
  const plain = part.pieces.filter((piece) => piece.text).map(({ was, steps, ...piece }) => piece);
  const [before, covered, after]: [Piece[], Piece[], Piece[]] = [[], [], []];
  let at = 0;
  for (const piece of splitAt(plain, [start, end], ({ text }) => text)) {
    (at < start ? before : at < end ? covered : after).push(piece);
    at += piece.text.length;
  }
  const from = covered[0]?.from ?? before.at(-1)?.to ?? (after[0] ?? part.pieces[0])?.from ?? 0;
  const to = Math.max(from, covered[0]?.to ?? 0, covered.at(-1)?.to ?? 0);
  return [...before, ...piecesFor(part, text, { from, to }), ...after];
}

/** The edits never overlap. There is none for a splice that changes nothing. */
export function sourceEdits(e: Embedded, span: Span, text: string): SourceEdit[] | undefined {
  return planFor(e, span, text)?.edits.map(({ start, end, text }) => ({
    location: placeOf(e, start, end),
    text,
  }));
}

export function ignoreEdit({ part: { ignoreAt } }: Embedded, rule: string): SourceEdit | undefined {
  return ignoreAt && { location: ignoreAt.location, text: ignoreAt.before + rule + ignoreAt.after };
}

/** A value as the language of the file writes it into a string. */
export function textFor(file: string, value: boolean | null): string {
  if (!/\.py$/i.test(file)) return String(value);
  return value === null ? 'None' : value ? 'True' : 'False';
}

export function fillHoles(
  e: Embedded,
  valueFor: (name: string) => string | undefined,
): { text: string } | { problem: string; at: Location } {
  const { pieces, steps, holes, declared } = e.part;
  if (holes.length === 0) return { text: e.text };
  const filled: Piece[] = [];
  for (const { hole, ...piece } of pieces) {
    const text = hole ? valueFor(hole) : piece.text;
    if (text === undefined) {
      const problem = `Only running the code gives the value of ${JSON.stringify(hole)}. Give it under "variables" by exactly that name, as a text or a number, or ${OR_COMMAND}.`;
      return { problem, at: placeOf(e, piece.from, piece.to) };
    }
    filled.push({ ...piece, text });
  }
  const result = replayed(filled, steps);
  if (Array.isArray(result)) return { text: textOf(result) };
  const step = steps[result];
  const { chars = '', by = '' } = step?.kind === 'without' ? step : {};
  const charIn = ({ hole }: Piece) => [...chars].find((c) => hole && valueFor(hole)?.includes(c));
  const piece = pieces.find((piece) => piece.steps?.includes(result) && charIn(piece));
  const problem = `The value of "${piece?.hole}" holds ${JSON.stringify(piece && charIn(piece))}, which ${by} would change. Give a value without it, or ${OR_COMMAND}.`;
  return { problem, at: piece ? placeOf(e, piece.from, piece.to) : declared };
}
