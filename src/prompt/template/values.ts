// The engine's values, how Python would print them, and the bound on work.

import { Environment, Interpreter } from '@huggingface/jinja';

/** The engine does not export the classes of its values. The optional fields are ours. */
export interface Value<Of = unknown> {
  type: string;
  value: Of;
  builtins: ReadonlyMap<string, Value>;
  __bool__(): Value;
  /** What Python tells apart and the engine does not: a `tuple`, a `generator`, and so on. */
  kind?: string;
  isUsed?: boolean;
  missing?: { name: string; onPrint(): void };
}

export function refuse(what: string): never {
  throw new Error(
    `Rehearse cannot render ${what}. Write it another way, or have your program print the prompt: \`prompt: {command: …}\`.`,
  );
}

/** A million steps end a render within a second or so. Fifty characters handled count as one. */
export const work = { steps: 0 };

export function spend(steps: number, characters = 0): void {
  work.steps += Math.max(steps + characters / 50, 0);
  if (work.steps > 1e6) throw new Error('This template takes over a million steps, the limit.');
}

export const engine = new Interpreter() as unknown as {
  evaluate(node: object, scope?: Environment): Value;
};

/** A bigint gives an int, and a number a float. */
export function make(from: unknown, kind?: string): Value {
  spend(0.2);
  if (from instanceof Object && '__bool__' in from) return from as Value;
  if (typeof from === 'number') return engine.evaluate({ type: 'FloatLiteral', value: from });
  const shell = (x: unknown) => Object.assign(new Environment().set('x', x) as Value, { kind });
  if (from instanceof Map) return Object.assign(shell({}), { value: from });
  if (!Array.isArray(from)) return shell(typeof from === 'bigint' ? Number(from) : from);
  const list = Object.assign(shell([]), { value: from.map((item) => make(item)) });
  return kind === 'generator' ? Object.assign(list, { __bool__: () => make(true) }) : list;
}

const KINDS = { String: 'text', Integer: 'int', Boolean: 'bool', Null: 'none', Array: 'list' };

export function kindOf(of: Value): string {
  const type = of.type.replace('Value', '');
  if (type === 'Object') return of.kind ?? ('iteration' in of ? 'loop' : 'dict');
  return of.kind ?? KINDS[type as keyof typeof KINDS] ?? type.toLowerCase();
}

export const isTrue = (of: Value) => of.__bool__().value === true;

export function itemsOf(of: Value): Value[] {
  if (of.isUsed) refuse('a second use of a generator (add |list)');
  of.isUsed = of.kind === 'generator';
  const all = (of.value instanceof Map ? of.value.keys() : (of.value ?? '')) as Iterable<unknown>;
  return Array.from(all, (item) => make(item));
}

export function str(of: Value): string {
  of.missing?.onPrint();
  const text = typeof of.value === 'string' ? of.value : kindOf(of) === 'undefined' ? '' : repr(of);
  spend(0, text.length);
  return text;
}

function repr(of: Value): string {
  const [kind, { value }] = [kindOf(of), of];
  spend(1, typeof value === 'string' ? value.length : 0);
  if (kind === 'none') return 'None';
  if (kind === 'bool') return value ? 'True' : 'False';
  if (typeof value === 'number') {
    const isPlain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e16);
    return isPlain ? of.toString() : refuse('a number with an exponent');
  }
  if (kind === 'text' && typeof value === 'string') {
    if (/(?![ \n\r\t])[\p{C}\p{Z}]/u.test(value)) refuse('an unprintable character in a list');
    const escaped = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"');
    const isDouble = value.includes("'") && !value.includes('"');
    return isDouble ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
  }
  if (kind === 'list') return `[${itemsOf(of).map(repr).join(', ')}]`;
  if (kind === 'tuple') return `(${itemsOf(of).map(repr).join(', ')})`;
  if (kind !== 'dict') refuse(`a ${kind} as text${Array.isArray(value) ? ' (add |list)' : ''}`);
  const pairs = [...(value as Map<string, Value>)];
  return `{${pairs.map(([key, item]) => `${repr(make(key))}: ${repr(item)}`).join(', ')}}`;
}
