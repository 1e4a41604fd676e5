// Reads prompts out of source files, which are parsed and never run.

import { diffArrays } from 'diff';
import { type Location, locatorFor } from '../../base/text/finding';
import { replaceSpans, splice } from '../../base/text/splice';
import { nearest, suggestion } from '../../base/text/suggest';
import { listOf } from '../../base/text/wording';
import { codeReader } from './code';
import { dataReader } from './data';
import { mayBreak, planFor, wordsOf } from './edit';
import { javascript } from './javascript';
import { type Embedded, holdsParts } from './part';
import { PYTHON } from './python';
import type { Problem, Reader } from './reader';
import type { Change } from './steps';

const MAX_LENGTH = 2_000_000;
const MAX_CANDIDATES = 500;
const MAX_CHANGES = 40;
const FEW_WORDS = 4;

function reading<Result>(
  file: string,
  source: string,
  use: (reader: Reader) => Result,
): Result | Problem {
  if (!holdsParts(file))
    return {
      problem:
        'Only a file of Python, JavaScript, TypeScript, YAML or JSON has prompts to name after a "#".',
    };
  if (source.length > MAX_LENGTH)
    return {
      problem: 'The file has over 2 million characters, which is too many to look for a prompt in.',
    };
  try {
    if (/\.(?:ya?ml|json)$/i.test(file)) return use(dataReader(file, source));
    return use(codeReader(file, source, /\.py$/i.test(file) ? PYTHON : javascript(file)));
  } catch (thrown) {
    if (thrown instanceof RangeError) return { problem: 'The file is nested too deeply to read.' };
    throw thrown;
  }
}

export function readPart(file: string, source: string, name: string): Embedded | Problem {
  return reading(file, source, (reader) => {
    const found = reader.read(name);
    if (found) return found;
    const prompts = promptsIn(reader).map(({ part }) => part.name);
    const known = nearest(name, prompts) ? prompts : reader.names();
    const guess = nearest(name, known) ? ` ${suggestion(name, known)}` : '';
    const list =
      prompts.length > 0 ? `Its prompts: ${listOf(prompts, 'and')}.` : 'No prompt was found in it.';
    return { problem: `${file} has no "${name}".${guess} ${list}` };
  });
}

/** The system prompts of a file, in its order. */
export function findParts(file: string, source: string): Embedded[] {
  const found = reading(file, source, promptsIn);
  return 'problem' in found ? [] : found;
}

/** The prompts that `findParts` leaves out because they cannot be read. */
export function skippedParts(file: string, source: string) {
  const skipped = new Map<number, { name: string; problem: string; at: Location }>();
  const locate = locatorFor(file, source);
  reading(file, source, (reader) => {
    const candidates = reader.candidates().slice(0, MAX_CANDIDATES);
    const all = candidates.map((one) => ({ ...one, e: reader.read(one.name) }));
    const pieces = all.flatMap(({ e }) => (e && 'part' in e ? e.part.pieces : []));
    for (const { name, prose, e } of all) {
      if (!prose || !e || 'part' in e || skipped.has(prose.start)) continue;
      if (pieces.some(({ from, to }) => prose.start < from && to < prose.end)) continue;
      skipped.set(prose.start, { name, problem: e.problem, at: locate(prose.start, prose.end) });
    }
  });
  return [...skipped.values()];
}

function promptsIn(reader: Reader): Embedded[] {
  const found = reader
    .candidates()
    .slice(0, MAX_CANDIDATES)
    .flatMap(({ name, isPassed }) => {
      const e = reader.read(name);
      if (!e || 'problem' in e) return [];
      const words = e.text.split(/\s+/).filter(Boolean).length;
      // Some languages are written without spaces.
      const isLong = words > (isPassed ? 1 : FEW_WORDS) || /[^\0-\u0dff]{12}/.test(e.text);
      const places = new Set(
        e.part.pieces.flatMap(({ text, from, to }) => (text.trim() ? [from, to] : [])),
      );
      return isLong ? [{ e, isPassed, places: [...places], spans: e.part.pieces }] : [];
    });
  const isIn = (inner: (typeof found)[number], outer: (typeof found)[number]) =>
    [inner.places[0] ?? 0, inner.places.at(-1) ?? 0].every((at) =>
      outer.spans.some(({ from, to }) => from <= at && at <= to),
    );
  return found
    .filter((one, at) => {
      const twins = found.filter((other) => other.e.text === one.e.text && isIn(one, other));
      if (twins[0] !== one) return false;
      if (twins.some(({ isPassed }) => isPassed)) return true;
      return !found.some(
        (other) =>
          other.e.text !== one.e.text &&
          isIn(one, other) &&
          (other.isPassed || !isIn(other, one) || found.indexOf(other) > at),
      );
    })
    .map(({ e }) => e)
    .sort((a, b) => a.part.declared.line - b.part.declared.line);
}

/** The whole source in which the prompt reads `text`, or nothing if no such edit is certain. */
export function rewritten(source: string, e: Embedded, text: string): string | undefined {
  if (mayBreak(e, text)) return undefined;
  const whole = [{ start: 0, end: e.text.length, text }];
  for (const changes of [changesBetween(e, text), whole]) {
    let now: { source: string; e: Embedded } | undefined = changes && { source, e };
    for (const change of changes?.toReversed() ?? [])
      now = now && edited(now.source, now.e, change);
    if (now?.e.text === text) return now.source;
  }
  return undefined;
}

function edited(old: string, e: Embedded, change: Change) {
  const plan = planFor(e, change, change.text);
  if (!plan) return undefined;
  const edits = plan.edits.toSorted((a, b) => a.start - b.start);
  const source = replaceSpans(old, edits, (_, { text }) => text);
  const next = readPart(e.file, source, e.part.name);
  const wanted = splice(e.text, change, change.text);
  return 'part' in next && next.text === wanted ? { source, e: next } : undefined;
}

/** Nothing if the texts have so little in common that one is better written over the other. */
function changesBetween({ part, text: old }: Embedded, text: string): Change[] | undefined {
  const stretches = diffArrays(wordsOf(part, old), wordsOf(part, text), { maxEditLength: 2000 });
  const changes: Change[] = [];
  let at = 0;
  for (const { value, added, removed } of stretches ?? []) {
    const words = value.join('');
    const end = added ? at : at + words.length;
    if (added || removed) {
      const last = changes.at(-1);
      const change = { start: at, end, text: added ? words : '' };
      // Changes with only a space between them are one.
      if (last && /^ ?$/.test(old.slice(last.end, at)))
        Object.assign(last, { end, text: last.text + old.slice(last.end, at) + change.text });
      else changes.push(change);
    }
    at = end;
  }
  return stretches && changes.length <= MAX_CHANGES ? changes : undefined;
}
