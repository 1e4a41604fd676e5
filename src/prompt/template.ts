// Renders a Jinja or Prompty file as Python would, or says why it cannot.

import { ownEntry, sum } from '../base/data/collections';
import type { Json, JsonObject } from '../base/data/json';
import { type Location, type Locator, locatorFor } from '../base/text/finding';
import { includeAt, type Place, parseTemplate, type Source } from './template/parse';
import {
  headerLines,
  headerOf,
  isPrompty,
  sampleOf,
  unsentIn,
  usesJinja,
} from './template/prompty';
import { Renderer, type Run } from './template/run';
import { tagsIn } from './template/tags';
import { make, refuse, spend, type Value, work } from './template/values';

type Rendered =
  { text: string; unfilled: { name: string; at: Location }[] } | { problem: string; at: Location };

/** The files that a template includes itself, by their paths from the first template's folder. */
export function includedBy(text: string): string[] {
  return [...new Set(tagsIn(text).flatMap((tag) => includeAt(text, tag) ?? []))];
}

/** JSON has no `1.0`, so among the values `{ $float: 1 }` stands for it. */
export function render(
  file: string,
  text: string,
  values: JsonObject,
  included: Record<string, string> = {},
): Rendered {
  if (isPrompty(file)) return renderPrompty(file, text, values, included);
  const { output, unfilled, fault } = attempt({ file, text }, values, included);
  return fault ? problemOf(fault) : { text: output, unfilled: located(unfilled) };
}

interface Fault {
  problem: string;
  place: Place;
}

function attempt(
  source: Source,
  values: JsonObject,
  included: Record<string, string>,
  header?: unknown,
) {
  const known = new Map<string, Value | undefined>();
  const run: Run = {
    place: { source, start: 0, end: 0 },
    outputs: [''],
    unfilled: [],
    variable(name) {
      if (!known.has(name)) {
        const given = ownEntry(values, name);
        known.set(name, given === undefined ? fromHeader(sampleOf(header, name)) : fromJson(given));
      }
      return known.get(name);
    },
    included(name) {
      const text = ownEntry(included, name);
      if (text === undefined) throw new Error(`There is no ${name} to include.`);
      return { file: source.file.replace(/[^/\\]*$/, () => name), text };
    },
  };
  let fault: Fault | undefined;
  try {
    work.steps = 0;
    new Renderer(run).renderFile(parseTemplate(source, run));
  } catch (thrown) {
    const isTooBig = thrown instanceof RangeError;
    const problem = isTooBig
      ? 'This is too large or too deep to render.'
      : (thrown as Error).message;
    fault = { problem, place: run.place };
  }
  return { output: run.outputs[0], unfilled: run.unfilled, fault };
}

function fromJson(value: Json): Value {
  if (typeof value === 'number')
    return make(Number.isSafeInteger(value) ? BigInt(value) : exact(value));
  if (value === null || typeof value !== 'object') return make(value);
  if (Array.isArray(value)) return make(value.map(fromJson));
  if ('$float' in value && typeof value.$float === 'number') return make(value.$float);
  const dict = new Map(Object.entries(value).map(([key, x]) => [key, fromJson(x)]));
  // JavaScript puts keys like "2" first, so such a dict has lost its order and the types of its keys.
  return make(dict, Object.keys(value).some((key) => /^\d+$/.test(key)) ? 'numbered' : undefined);
}

const exact = (float: number) => (Number.isInteger(float) ? refuse('a number this large') : float);

function fromHeader(value: unknown): Value | undefined {
  spend(1);
  if (value === undefined) return undefined;
  const part = (of: unknown) => fromHeader(of ?? null);
  const keyOf = (key: unknown) =>
    typeof key === 'string' ? key : refuse('a key that is not text');
  if (Array.isArray(value)) return make(value.map(part));
  if (value instanceof Map) return make(new Map([...value].map(([k, x]) => [keyOf(k), part(x)])));
  if (typeof value === 'bigint' && !Number.isSafeInteger(Number(value)))
    refuse('a number this large');
  if (typeof value === 'number' && !Number.isFinite(value)) refuse('a number that is not finite');
  if (typeof value === 'string' && /^\s*\$\{(env|file):.*\}\s*$/.test(value))
    throw new Error(`The header takes this from ${value}. Give it a value under \`variables\`.`);
  return value && typeof value === 'object' ? refuse('a tagged YAML value') : make(value);
}

function problemOf({ problem, place: { source, start, end } }: Fault): Rendered {
  return { problem, at: locatorFor(source.file, source.text)(start, end) };
}

/** Each name once for each place, however often a loop passed it. */
function located(unfilled: Run['unfilled']) {
  const locators = new Map<string, Locator>();
  const byPlace = new Map(
    unfilled.map((one) => [`${one.place.source.file} ${one.place.start} ${one.name}`, one]),
  );
  return [...byPlace.values()].map(({ name, place: { source, start, end } }) => {
    const locate = locators.get(source.file) ?? locatorFor(source.file, source.text);
    locators.set(source.file, locate);
    return { name, at: locate(start, end) };
  });
}

/** Prompty looks for roles after rendering, since a loop over a history writes some. */
function renderPrompty(
  file: string,
  written: string,
  values: JsonObject,
  included: Record<string, string>,
): Rendered {
  const text = written.replace(/\r\n?/g, '\n');
  const read = headerOf(text);
  if ('problem' in read)
    return { problem: read.problem, at: locatorFor(file, text)(read.offset, read.offset) };
  const from = sum(headerLines(text), (line) => line.length + 1);
  if (!usesJinja(file, text))
    return { text: systemPart(file, text.slice(from)).text, unfilled: [] };

  const upTo = (end: number) =>
    attempt({ file, text: text.slice(0, end), from }, values, included, read.header);
  let result = upTo(text.length);
  if (result.fault) {
    const { source, start } = result.fault.place;
    const end = from + systemPart(file, text.slice(from)).end;
    const isPastSystem = source.file === file && start >= end;
    // A fault in a turn of a history comes after the system part in the output alone.
    const isInTurn = !systemPart(file, result.output).has(result.output.length);
    const isLast =
      systemPart(file, `user:\n${text.slice(source.file === file ? start : from)}`).text === '';
    if (isPastSystem && !isInTurn) {
      const cut = upTo(end);
      if (cut.fault) return problemOf(result.fault);
      result = cut;
    } else if (!isInTurn || !isLast) return problemOf(result.fault);
  }
  const system = systemPart(file, result.output);
  const unfilled = result.unfilled.filter(({ offset }) => system.has(offset));
  return { text: system.text, unfilled: located(unfilled) };
}

function systemPart(file: string, body: string) {
  // The empty header keeps a rule at the top of the body from being taken for one.
  const { lengths, system } = unsentIn({ file, text: `---\n---\n${body}` });
  const lines = body.split('\n');
  const sent = lines.flatMap((line, index) => {
    const cut = lengths.get(index + 2);
    return cut === Infinity ? [] : line.slice(cut);
  });
  const last = lines.findLastIndex((line, index) => line.slice(lengths.get(index + 2)).trim());
  const locate = locatorFor(file, body);
  return {
    text: sent.join('\n').trimEnd(),
    end: lines.slice(0, last + 1).join('\n').length,
    has: (offset: number) => system[locate(offset, offset).line + 1],
  };
}
