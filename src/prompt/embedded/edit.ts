// From a change of the prompt's text to the changes of its source.

import type { Span } from '../../base/text/finding';
import { splice } from '../../base/text/splice';
import { asScalar, closeOf, inCode, inScalar } from './escape';
import {
  type Embedded,
  holePattern,
  isVerbatim,
  type Literal,
  type Part,
  type Piece,
  piecesFor,
  replayed,
  splitAt,
  textOf,
} from './pieces';
import type { Change } from './steps';

/** Edits by offsets into the source, and the pieces that the prompt has after them. */
interface Plan {
  edits: Change[];
  pieces: Piece[];
}

/** A place to write at. It lies before `pieces[index]`, at `offset` in the text. */
interface Anchor {
  index: number;
  offset: number;
  at: number;
  piece: Piece;
  literal: Literal;
}

/** An edit inside a constant that cannot be changed writes the constant out, if it is this short. */
const MAX_INLINED = 200;
const MAX_ATTEMPTS = 16;
const MAX_EDITS = 50;
const FIELD = /(?<!\{)\{\w[\w.]*(?:[!:][^{}\s]*)?\}/g;

const shown = ({ text }: Piece) => text;

export function wordsOf(part: Part, text: string): string[] {
  return text.match(RegExp(`${holePattern(part)}|[\\p{L}\\p{N}]+|[^]`, 'gu')) ?? [];
}

/** Code that is not seen may fill a string's `{name}` or `%s`, and would fail on one more brace or `%`. */
export function mayBreak({ text: old, part }: Embedded, next: string): boolean {
  const unescaped = part.pieces.filter(
    ({ hole, literal = -1 }) => !hole && !part.literals[literal]?.braces,
  );
  const percents = (text: string) => text.match(/%(?:\(\w*\))?[-+.\d]*.?/gs)?.join();
  if (/%(?:\(\w+\)|[-+.\d]*[sdifr])/.test(old) && percents(old) !== percents(next)) return true;
  const adds = (a: string, b: string) => b.split(/[{}]/).length > a.split(/[{}]/).length;
  return (
    textOf(unescaped).search(FIELD) >= 0 &&
    (adds(old, next) || adds(old.replace(FIELD, ''), next.replace(FIELD, '')))
  );
}

export function planFor(e: Embedded, span: Span, text: string): Plan | undefined {
  const { text: old, part } = e;
  if (mayBreak(e, splice(old, span, text))) return undefined;
  const change = narrowed(part, old, { ...span, text });
  if (change.start === change.end && !change.text) return { edits: [], pieces: part.pieces };
  const [literal] = part.literals;
  if (!literal?.whole) return inParts(part, change, MAX_EDITS);
  return { edits: [scalarEdit(part, change, literal, literal.whole)], pieces: part.pieces };
}

/** Words that stay are not written again, so that they keep their constants and their wrapping. */
function narrowed(part: Part, old: string, { start, end, text }: Change): Change {
  const [ours, theirs] = [wordsOf(part, old.slice(start, end)), wordsOf(part, text)];
  while (ours.length > 0 && ours.at(-1) === theirs.at(-1)) {
    end -= ours.pop()?.length ?? 0;
    theirs.pop();
  }
  let same = 0;
  while (same < ours.length && ours[same] === theirs[same]) start += ours[same++]?.length ?? 0;
  return { start, end, text: theirs.slice(same).join('') };
}

function widened(old: string, change: Change, start: number, end: number): Change {
  const text = old.slice(start, change.start) + change.text + old.slice(change.end, end);
  return { start, end, text };
}

/** With the anchors that are nearest to each end of a span, on or outside it. */
function anchored(part: Part, { start, end }: Span, borders = [start, end]) {
  let at = 0;
  const inside = part.pieces.flatMap((piece) => {
    const first = at;
    at += piece.text.length;
    return isVerbatim(piece) ? borders.filter((border) => border > first && border < at) : [];
  });
  const pieces = splitAt(part.pieces, inside, shown);
  at = 0;
  const all = pieces.flatMap((piece, index): Anchor[] => {
    const [offset, literal] = [at, part.literals[piece.literal ?? -1]];
    at += piece.text.length;
    if (!literal) return [];
    return [
      { index, offset, at: piece.from, piece, literal },
      { index: index + 1, offset: at, at: piece.to, piece, literal },
    ];
  });
  const around = (offset?: number) =>
    all
      .filter((anchor) => anchor.offset === offset)
      .filter((anchor, index, near) => anchor.at !== near[index - 1]?.at);
  const starts = around(all.findLast(({ offset }) => offset <= start)?.offset);
  return { pieces, starts, ends: around(all.find(({ offset }) => offset >= end)?.offset) };
}

function scalarEdit(part: Part, change: Change, literal: Literal, whole: Span): Change {
  const old = textOf(part.pieces);
  // What white space means depends on the white space beside it, so all of it is written anew.
  const both = [old.slice(change.start, change.end), change.text];
  const [head, tail] = [old.slice(0, change.start), old.slice(change.end)];
  const start = both.every((text) => /^\S/.test(text)) ? head.length : head.trimEnd().length;
  const keepsEnd =
    both.every((text) => /\S$/.test(text)) || (!tail.trim() && /[|>]/.test(literal.open));
  const end = keepsEnd ? change.end : old.length - tail.trimStart().length;
  const { starts, ends } = anchored(part, { start, end });
  const [first, last] = [
    start < change.start || start === end || !/^\S/.test(both[0] ?? '') ? starts[0] : starts.at(-1),
    end > change.end ? ends.at(-1) : ends[0],
  ];
  const text =
    first && last && inScalar(old, widened(old, change, first.offset, last.offset), literal);
  if (first && last && text !== undefined) return { start: first.at, end: last.at, text };
  return { start: whole.start, end: whole.end, text: asScalar(head + change.text + tail, literal) };
}

/** One edit, or else one on each side of a hole that stays or of a border between two runs. */
function inParts(part: Part, change: Change, most: number): Plan | undefined {
  const { start, end, text } = change;
  if (start === end && !text) return { edits: [], pieces: part.pieces };
  const single = inOne(part, change);
  if (single || most === 1) return single;
  let at = 0;
  const covered = part.pieces.flatMap((piece) => {
    const offset = at;
    at += piece.text.length;
    const run = part.literals[piece.literal ?? -1]?.run;
    return piece.text && at > start && offset < end ? [{ ...piece, offset, run }] : [];
  });
  const kept = covered.find((piece) => piece.hole && text.includes(piece.text));
  const border = kept ?? covered.find(({ run }) => run !== covered[0]?.run);
  if (!border || border.offset < start) return undefined;
  const [cut, skipped] = kept ? [text.indexOf(kept.text), kept.text.length] : [text.length, 0];
  if (border.offset + skipped > end) return undefined;
  const later = { start: border.offset + skipped, end, text: text.slice(cut + skipped) };
  const right = inParts(part, later, most - 1);
  const earlier = { start, end: border.offset, text: text.slice(0, cut) };
  const left = right && inParts({ ...part, pieces: right.pieces }, earlier, 1);
  const meets = (a: Change) => right?.edits.some((b) => a.start <= b.end && b.start <= a.end);
  if (!left || left.edits.some(meets)) return undefined;
  return { edits: [...left.edits, ...right.edits], pieces: left.pieces };
}

function inOne(part: Part, asked: Change): Plan | undefined {
  const old = textOf(part.pieces);
  const nearest = anchored(part, asked);
  const [start, end] = [nearest.starts[0]?.offset, nearest.ends[0]?.offset];
  if (start === undefined || end === undefined) return undefined;
  if (asked.start - start + end - asked.end > MAX_INLINED) return undefined;
  // The characters beside the edit are pieces of their own, since they may have to join it.
  const borders = [start - 3, start - 2, start - 1, start, end, end + 1, end + 2, end + 3];
  const { pieces, starts, ends } = anchored(part, { start, end }, borders);
  const { text } = widened(old, asked, start, end);
  const wanted = splice(old, { start, end }, text);
  // An insertion follows the words before it, and a line that is deleted takes its quotes along.
  const follows = start === end && /[^\n]/.test(old.charAt(start - 1));
  const isLines = !text && old[end - 1] === '\n';
  const pairs = (follows ? starts : starts.toReversed()).flatMap((first) =>
    (isLines ? ends.toReversed() : ends)
      .filter((last) => last.literal.run === first.literal.run && last.at >= first.at)
      .map((last) => [first, last] as const),
  );
  for (const [first, last] of pairs.slice(0, MAX_ATTEMPTS)) {
    // Whether a margin is due at either end shows in what the steps then make of the text.
    const { margin } = first.literal;
    const inner = text.replace(/\n(?=[^\n])/g, `\n${margin}`);
    for (const lined of new Set([inner, inner + margin, margin + inner, margin + inner + margin])) {
      const plan = written({ ...part, pieces }, first, last, lined);
      const after = plan && replayed(plan.pieces, part.steps);
      if (plan && Array.isArray(after) && textOf(after) === wanted)
        return { ...plan, pieces: after };
    }
  }
  return undefined;
}

function written(part: Part, first: Anchor, last: Anchor, text: string): Plan | undefined {
  const { pieces, literals } = part;
  const { literal } = first;
  // These may form an escape, a hole or a closing quote with the new text, so they join it.
  const joins = (index: number, { piece, literal }: Anchor, risky: RegExp) => {
    const other = pieces[index];
    if (!other || other.literal !== piece.literal || other.hole || other.was) return false;
    const rest = other.text.replaceAll(closeOf(literal).charAt(0), '').replace(risky, '');
    // To the dedent package, so does the white space after a line that is continued.
    return !rest && (other.text !== '' || other.from === other.to || literal.raw === 'tag');
  };
  let [low, high] = [first.index, Math.max(first.index, last.index)];
  const inner = [low, high] as const;
  while (joins(low - 1, first, /[\\$]|(?![\n\t])\p{Cc}/gu)) low--;
  while (joins(high, last, literal.syntax === 'js' ? /[\\${]/g : /\\/g)) high++;
  const [before, after] = [pieces.slice(low, inner[0]), pieces.slice(inner[1], high)];
  const [from, to] = [before[0]?.from ?? first.at, after.at(-1)?.to ?? last.at];
  if (pieces.slice(low, high).some(({ field, code }) => field && code)) return undefined;
  const { steps } = first.piece;
  const fresh = piecesFor(part, textOf(before) + text + textOf(after), { from, to, steps });
  const isAlike = literal.open === last.literal.open;
  const isLast = !isAlike || !pieces.some((p) => p.literal === last.piece.literal && p.to > to);
  let code = '';
  const added: Piece[] = [];
  for (const piece of fresh) {
    const model = pieces.find(({ hole, literal: index = -1 }) => {
      const host = literals[index];
      return hole && hole === piece.hole && host?.run === literal.run && host.open === literal.open;
    });
    const next = piece.hole
      ? model?.code
      : inCode(piece.text, literal, isLast && piece === fresh.at(-1));
    if (next === undefined) return undefined;
    code += next;
    const earlier = steps?.filter((step) => !model?.steps?.includes(step));
    if (model) added.push({ text: '', was: '{}', field: true, from, to, steps: earlier });
    added.push(model ? { ...piece, steps: model.steps } : piece);
  }
  if (!isAlike)
    code += `${closeOf(literal)}${literal.syntax === 'js' ? ' + ' : ' '}${last.literal.open}`;
  const edits = [{ start: from, end: to, text: literal.isNew ? ` + "${code}"` : code }];
  return { edits, pieces: [...pieces.slice(0, low), ...added, ...pieces.slice(high)] };
}
