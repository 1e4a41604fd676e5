import { byKey } from './collections';

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

/** Keys and list indexes, from a root down to one value. */
export type Path = readonly (string | number)[];

/** Most code that takes a value walks it by recursion, so depth is refused where text is read. */
export const MAX_DEPTH = 100;

export const TOO_DEEP = `This is nested more than ${MAX_DEPTH} levels deep, which is the limit.`;

const MAY_BE_JSON = /^\s*(?:[[{"\d-]|true|false|null)/;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

/** A model may write one thing where a list of them is wanted. */
export function listIn(value: Json | undefined): Json[] {
  return [value ?? []].flat();
}

/** Reads own entries only, because keys come from models and may be `constructor`. */
export function child(value: Json | undefined, key: string | number): Json | undefined {
  if (isList(value)) return typeof key === 'number' ? value[key] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce(child, root);
}

/** Every string, number and boolean in a value, with the path that leads to it. */
export function leaves(value: Json): [Path, string | number | boolean][] {
  const found: ReturnType<typeof leaves> = [];
  const walk = (part: Json, at: Path) => {
    if (typeof part !== 'object') found.push([at, part]);
    else if (part !== null)
      for (const [key, item] of isList(part) ? part.entries() : Object.entries(part))
        walk(item, [...at, key]);
  };
  walk(value, []);
  return found;
}

/** Drops the noise of binary arithmetic, so that `100 - 85.2` is 14.8. Real digits stay. */
export function tidyNumber(value: number): number {
  const rounded = Number(value.toFixed(8));
  return Math.abs(value - rounded) <= 1e-11 + Math.abs(value) * 4e-15 ? rounded : value;
}

export function showJson(value: Json): string {
  return JSON.stringify(value, (_, item) => (typeof item === 'number' ? tidyNumber(item) : item));
}

/** A value as a participant reads it: text as it is, the rest as JSON. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : showJson(value);
}

/** Spells a path as a suite would: `passes["P-1"].items[0]`. */
export function showPath(path: Path): string {
  const spell = (key: string | number, index: number) => {
    if (typeof key === 'number' || !/^[A-Za-z_]\w*$/.test(key)) return `[${JSON.stringify(key)}]`;
    return index === 0 ? key : `.${key}`;
  };
  return path.map(spell).join('');
}

/** The value that a text spells in JSON, or undefined if it spells none or nests too deeply. */
export function parseJson(text: string): Json | undefined {
  return parseJsonWithin(MAX_DEPTH, text);
}

export function parseJsonWithin(maxDepth: number, text: string): Json | undefined {
  // Most texts that are tried are prose, and an exception takes far longer than this.
  if (!MAY_BE_JSON.test(text) || nestsDeeper(text, maxDepth)) return undefined;
  try {
    return JSON.parse(quoteLongIntegers(text));
  } catch {
    return undefined;
  }
}

/** An integer past 2^53, which a number would round to another, is kept as the text of its digits. */
export function isLongInteger(value: unknown): value is `${bigint}` {
  return (
    typeof value === 'string' && /^-?[1-9]\d{15,}$/.test(value) && !Number.isSafeInteger(+value)
  );
}

/** A replacer that makes of a `BigInt` what `parseJson` makes of its digits. */
export function withDigits(_: string, value: unknown): unknown {
  return typeof value === 'bigint' ? integerOf(value) : value;
}

/** A replacer that puts the keys of every map in order. */
export function withKeysInOrder(_: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(byKey)) : value;
}

export function integerOf(value: bigint): number | string {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

export function quoteLongIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  return replaceOutsideStrings(json, /-?\d[\d.eE+-]*/, (digits) =>
    isLongInteger(digits) ? `"${digits}"` : digits,
  );
}

export function replaceOutsideStrings(
  json: string,
  token: RegExp,
  replace: (found: string) => string,
): string {
  const pieces: string[] = [];
  const next = new RegExp(`"|${token.source}`, 'g');
  let from = 0;
  for (let found = next.exec(json); found; found = next.exec(json)) {
    if (found[0] === '"') {
      next.lastIndex = endOfString(json, found.index) + 1;
      continue;
    }
    const replacement = replace(found[0]);
    if (replacement === found[0]) continue;
    pieces.push(json.slice(from, found.index), replacement);
    from = next.lastIndex;
  }
  return pieces.join('') + json.slice(from);
}

/** Whether JSON text nests deeper than `maxDepth`. Parsing it to find out could use up the memory. */
export function nestsDeeper(text: string, maxDepth: number): boolean {
  if (text.length <= maxDepth) return false;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > maxDepth) return true;
  }
  return false;
}

/** The offset of the quote that closes the string which opens at `start`, or else the text's end. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text[end - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}

/** Whether one path is the other, or leads into it. */
export function pathsOverlap(a: Path, b: Path): boolean {
  return a.every((key, at) => at >= b.length || key === b[at]);
}
