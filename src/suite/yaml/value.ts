import {
  type Alias,
  isAlias,
  isCollection,
  isMap,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Scalar,
} from 'yaml';
import { isLongInteger, type Json, type Path, parseJson } from '../../base/data/json';
import { childSchema, type JsonSchema, propertiesOf, typesOf } from '../../base/data/json-schema';
import type { Location } from '../../base/text/finding';
import { nearest } from '../../base/text/suggest';
import type { LocatedText } from './traps';

interface YamlContext extends LocatedText {
  aliases: ReadonlyMap<Alias, Node>;
  filling?: Filling;
}

/** How variables get into each key and text that is read. */
interface Filling {
  fill(text: string): string;
  /** The variable that a text stands for, if it is one placeholder and no more. */
  variableOf(text: string): YamlValue | undefined;
}

/** A value in a YAML file that still knows where it stands and how it was typed. */
export class YamlValue {
  readonly #context: YamlContext;
  readonly #node: Node | undefined;
  readonly #key: Node | undefined;
  #entries: Map<string, YamlValue> | undefined;
  #drawn: Location[] | undefined;

  constructor(context: YamlContext, node: unknown, key?: Node) {
    this.#context = context;
    this.#node = isAlias(node) ? context.aliases.get(node) : ((node ?? undefined) as Node);
    this.#key = key;
  }

  /** The value at `path`, or the nearest one above it that exists. */
  at(...path: Path): YamlValue {
    const [key, ...rest] = path;
    if (key === undefined) return this;
    const next = typeof key === 'number' ? this.#item(key) : this.get(key);
    // A lone value stands for a list of one.
    return next?.at(...rest) ?? (key === 0 ? this.at(...rest) : this);
  }

  get(key: string): YamlValue | undefined {
    return this.entries().get(key);
  }

  /** A map's entries, with merge keys applied and each key as it was typed. */
  entries(): ReadonlyMap<string, YamlValue> {
    if (this.#entries) return this.#entries;
    const entries = new Map<string, YamlValue>();
    for (const pair of isMap(this.#node) ? this.#node.items : []) {
      const key = pair.key as Node;
      const value = new YamlValue(this.#context, pair.value, key);
      const name = this.#context.filling?.fill(keyName(key)) ?? keyName(key);
      if (name !== '<<') entries.set(name, value);
      else {
        for (const [inherited, inner] of value.items().flatMap((map) => [...map.entries()])) {
          if (!entries.has(inherited)) entries.set(inherited, inner);
        }
      }
    }
    this.#entries = entries;
    return entries;
  }

  /** A list's entries. A lone value counts as a list of one, and nothing as an empty one. */
  items(): YamlValue[] {
    if (!isSeq(this.#node)) return this.kind === 'empty' ? [] : [this];
    return this.#node.items.map((item) => new YamlValue(this.#context, item));
  }

  /** A list's entries by index, or a map's by key. */
  children(): [string | number, YamlValue][] {
    return this.kind === 'list' ? [...this.items().entries()] : [...this.entries()];
  }

  /** The same map, in which all that stands under `keys` is read with its variables. */
  filling(keys: readonly string[], filling: Filling): YamlValue {
    const context = { ...this.#context, filling };
    const filled = new YamlValue(this.#context, this.#node, this.#key);
    filled.#entries = new Map(this.entries());
    for (const [key, value] of this.entries()) {
      if (keys.includes(key))
        filled.#entries.set(key, new YamlValue(context, value.#node, value.#key));
    }
    return filled;
  }

  /** Every scalar in this value, at any depth, with the keys that lead to them. */
  texts(): YamlValue[] {
    if (this.kind === 'scalar') return [this];
    return this.children().flatMap(([, value]) => {
      const key = isScalar(value.#key) ? [new YamlValue(this.#context, value.#key)] : [];
      return [...key, ...value.texts()];
    });
  }

  get kind(): 'map' | 'list' | 'scalar' | 'empty' {
    if (isMap(this.#node)) return 'map';
    if (isSeq(this.#node)) return 'list';
    return isScalar(this.#node) && this.#node.value !== null ? 'scalar' : 'empty';
  }

  get anchored(): boolean {
    return Boolean(this.#node?.anchor) || this.children().some(([, inner]) => inner.#node?.anchor);
  }

  /** What to underline: the value, or just its key or first line if it is a block. */
  get location(): Location {
    const [start, end] = this.#span();
    const { extent } = this;
    const block = extent.line < extent.endLine;
    const onLaterLine = this.#key && this.keyLocation.line < extent.line;
    const byKey = start === end || (this.kind !== 'scalar' && (block || onLaterLine));
    if (this.#key && byKey) return this.keyLocation;
    if (!block || this.kind === 'scalar') return extent;
    return this.#context.locate(start, this.#context.text.indexOf('\n', start));
  }

  get keyLocation(): Location {
    const range = this.#key?.range;
    return range ? this.#context.locate(range[0], range[1]) : this.location;
  }

  get extent(): Location {
    return this.#context.locate(...this.#span());
  }

  get typed(): string {
    return this.#context.text.slice(...this.#span());
  }

  /** For a value that its schema has shown to be a text. */
  get text(): string {
    return String(this.read());
  }

  locationOf(part: string): Location | undefined {
    const offset = this.typed.indexOf(part);
    const start = this.#span()[0] + offset;
    return offset < 0 ? undefined : this.#context.locate(start, start + part.length);
  }

  /** Whether `line` is part of this value, in place or through an alias. */
  drawsOn(line: number): boolean {
    this.#drawn ??= this.#extents();
    return this.#drawn.some((extent) => extent.line <= line && line <= extent.endLine);
  }

  /**
   * The plain value. YAML guesses types, and `schema` corrects the guesses: where text is wanted,
   * `02134` and `12.10` stay as they were typed.
   */
  read(schema?: JsonSchema, options = { keepEmpty: false }): Json {
    const types = typesOf(schema);
    if (this.kind === 'empty') return null;
    const wantsList = types?.every((type) => type === 'array');
    if (this.kind === 'list' || wantsList) {
      return this.items().map((item, index) => item.read(childSchema(schema, index), options));
    }
    if (isScalar(this.#node)) {
      const value = readScalar(this.#node, types);
      const { filling } = this.#context;
      const filled = typeof value === 'string' ? (filling?.fill(value) ?? value) : value;
      if (filled === value) return value;
      if (types?.includes('string') === false) return parseJson(String(filled)) ?? filled;
      // Where the type is open, a variable is read as if its value were typed here.
      return filling?.variableOf(String(value))?.read(schema) ?? filled;
    }
    const declared = propertiesOf(schema);
    const entries = [...this.entries()].filter(([key, value]) => {
      const leftBlank =
        value.kind === 'empty' && typesOf(declared.get(key))?.includes('null') === false;
      return (options.keepEmpty || !leftBlank) && !isExtension(schema, key, value);
    });
    return Object.fromEntries(
      entries.map(([key, value]) => [key, value.read(childSchema(schema, key), options)]),
    );
  }

  #extents(): Location[] {
    // A set visits what is added to it on the way, and each node only once.
    const reached = new Set<unknown>([this.#node]);
    const extents = [this.extent];
    for (const node of reached) {
      const target = isAlias(node) && this.#context.aliases.get(node);
      if (target) {
        extents.push(new YamlValue(this.#context, target).extent);
        reached.add(target);
      }
      for (const item of isCollection(node) ? node.items : [])
        reached.add(isPair(item) ? item.value : item);
    }
    return extents;
  }

  #item(index: number): YamlValue | undefined {
    const item = isSeq(this.#node) ? this.#node.items[index] : undefined;
    return item ? new YamlValue(this.#context, item) : undefined;
  }

  #span(): [start: number, end: number] {
    const [start = 0, last = start] = this.#node?.range ?? this.#key?.range ?? [];
    let end = last;
    while (end > start && /\s/.test(this.#context.text.charAt(end - 1))) end--;
    return [start, end];
  }
}

export function keyName(key: unknown): string {
  return isScalar(key) ? (key.source ?? String(key.value)) : String(key);
}

/** Where keys are fixed, one that starts `x-` or only holds anchors is the user's own business. */
function isExtension(schema: JsonSchema | undefined, key: string, value: YamlValue): boolean {
  const declared = propertiesOf(schema);
  const fixedKeys = schema?.additionalProperties === false && '$schema' in schema;
  if (!fixedKeys || declared.has(key)) return false;
  if (key.startsWith('x-')) return true;
  // A misspelt or misplaced key of ours must not pass for one of theirs.
  const ours = [...declared].flatMap(([name, inner]) => [name, ...propertiesOf(inner).keys()]);
  return value.anchored && !nearest(key, ours);
}

function readScalar({ value, source }: Scalar, types: readonly string[] | undefined): Json {
  const typed = source ?? String(value);
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') {
    return types?.includes('string') && !types.includes('boolean') ? typed : value;
  }
  if (typeof value !== 'number') return typed;
  const wantsNumber = types?.some((type) => type === 'number' || type === 'integer');
  if (types && !types.includes('string')) {
    const digits = typed.replace(/^\+?(-?)0*/, '$1');
    return isLongInteger(digits) ? digits : value;
  }
  if (types && !wantsNumber) return typed;
  // With no type to go by, a number that would lose digits or a sign is a code, not an amount.
  const isCode = /^(\+|-?0\d)/.test(typed) || !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  return isCode ? typed : value;
}
