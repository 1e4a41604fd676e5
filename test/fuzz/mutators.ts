import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { type Json, type Path, parseJson, valueAt } from '../../src/base/data/json';
import { update } from '../../src/world/state';

/** Plain data, so that a failing case can be shrunk and printed. The numbers wrap around. */
export interface Mutation {
  kind: keyof typeof MUTATORS;
  at: number;
  pick: number;
}

type Mutator = (bytes: Buffer, at: number, pick: number, file: string) => Buffer;

const TOKENS = [
  ...'[]{}()"\'`\\:,.-+*/%#&!?|<>=@$0 \t\n\r\0é',
  ...['${{', '}}', '{{', '- ', ': ', '? ', '---\n', '&a ', '*a', '<<: ', '!!set ', '!!binary '],
  ...['!!omap ', '!!timestamp ', '```', '<!--', '-->', '/*', '//', '\\u', '\\"', '\uFEFF', '😀'],
  ...['null', 'NaN', '1e999', '9007199254740993', '__proto__', 'constructor', '**', '.a', '[0]'],
  ...[' + 1', ' || true', '.map(x, x)', 'never ', 'one ', ' as in ', 'hundred ', '{"a":', '1.'],
];

const VALUES: readonly Json[] = [
  ...[null, true, false, 0, -1, 0.5, 1e9, 1e308, '', ' ', 'x', '0', 'constructor', '__proto__'],
  ...['toString', '${{ 1 / 0 }}', '${{', '2026-13-45', '\uD800', 'a\nb', '(', [], {}, [null], [[]]],
  ...[[{}], ['x'], [1], { a: null }, { toString: 1 }, { type: 5 }, { $ref: '#' }, { length: 1e9 }],
];

const of = <Item>(items: readonly Item[], index: number) => items[index % items.length] as Item;

function splice(bytes: Buffer, at: number, length: number, inserted: string | Buffer): Buffer {
  const start = at % (bytes.length + 1);
  const parts = [bytes.subarray(0, start), Buffer.from(inserted), bytes.subarray(start + length)];
  return Buffer.concat(parts);
}

function onLines(edit: (lines: string[], at: number, other: number) => string[]): Mutator {
  return (bytes, at, pick) => {
    const lines = bytes.toString().split('\n');
    return Buffer.from(edit(lines, at % lines.length, pick % lines.length).join('\n'));
  };
}

function pathsIn(value: Json, path: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return [path];
  const entries: [string | number, Json][] = Array.isArray(value)
    ? [...value.entries()]
    : Object.entries(value);
  return [path, ...entries.flatMap(([key, item]) => pathsIn(item, [...path, key]))];
}

function valueIn(text: string, file: string): Json | undefined {
  if (file.endsWith('.jsonl')) return parseJson(`[${text.trim().replaceAll('\n', ',')}]`);
  if (!file.endsWith('.yaml')) return parseJson(text);
  try {
    return parseJson(JSON.stringify(parse(text, { logLevel: 'error', prettyErrors: false })));
  } catch {
    return undefined;
  }
}

function textOf(value: Json, file: string): string {
  if (file.endsWith('.yaml')) return stringify(value);
  const lines = file.endsWith('.jsonl') && Array.isArray(value) ? value : [value];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** These keep the syntax sound, so they reach the code behind the parser. */
function onValue(choose: (pick: number, root: Json) => Json | undefined): Mutator {
  return (bytes, at, pick, file) => {
    const root = valueIn(bytes.toString(), file);
    if (root === undefined) return splice(bytes, at, 1, of(TOKENS, pick));
    const edited = update(root, of(pathsIn(root), at), () => choose(pick, root));
    return Buffer.from(textOf(edited ?? null, file));
  };
}

const MUTATORS = {
  replaceValue: onValue((pick) => of(VALUES, pick)),
  removeValue: onValue(() => undefined),
  copyValue: onValue((pick, root) => valueAt(root, of(pathsIn(root), pick))),
  stretchValue: onValue((pick) => of(TOKENS, pick).repeat(20_000)),
  insert: (bytes, at, pick) => splice(bytes, at, 0, of(TOKENS, pick)),
  stretch: (bytes, at, pick) => splice(bytes, at, 0, of(TOKENS, pick).repeat(20_000)),
  erase: (bytes, at, pick) => splice(bytes, at, 1 + (pick % 20), ''),
  cut: (bytes, at) => splice(bytes, at, bytes.length, ''),
  setByte: (bytes, at, pick) => splice(bytes, at, 1, Buffer.of(pick % 256)),
  dropLine: onLines((lines, at) => lines.toSpliced(at, 1)),
  copyLine: onLines((lines, at, other) => lines.toSpliced(at, 0, of(lines, other))),
  indentLine: onLines((lines, at) => lines.with(at, ` ${of(lines, at)}`)),
  saveAs: (bytes, _, pick) => {
    const text = bytes.toString();
    const forms = [`\uFEFF${text}`, text.replaceAll('\n', '\r\n'), text.toUpperCase()];
    return Buffer.from(of(forms, pick), of(['utf8', 'utf16le', 'latin1', 'utf8'] as const, pick));
  },
} satisfies Record<string, Mutator>;

const KINDS = Object.keys(MUTATORS) as Mutation['kind'][];
const index = fc.noBias(fc.nat(1_000_000));

export const mutations: fc.Arbitrary<Mutation[]> = fc.array(
  fc.record({
    kind: fc.oneof(fc.constant('replaceValue' as const), fc.constantFrom(...KINDS)),
    at: index,
    pick: index,
  }),
  { minLength: 1, maxLength: 3 },
);

export function mutate(
  file: string,
  sample: string | Uint8Array,
  all: readonly Mutation[],
): Buffer {
  return all.reduce<Buffer>(
    (bytes, { kind, at, pick }) => MUTATORS[kind](bytes, at, pick, file),
    Buffer.from(sample),
  );
}
