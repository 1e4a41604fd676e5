// Checks of what Rehearse itself stored, from which its types are derived. Unlike zod's schemas
// they copy nothing and load nothing, so they can be run on each of a million lines, and in the
// extension host. They let unknown keys by, whichever release wrote them.
import { isList, isObject, type Json, type JsonObject, type Path } from './json';

export interface Shape<Type = unknown> {
  /** Gives the path of the first part that does not fit, or undefined if all do. */
  (value: unknown): Path | undefined;
  /** Never set. It only carries the type. */
  readonly type?: [Type];
}

export type Shapes = Readonly<Record<string, Shape>>;

export type TypeOf<Of> = Of extends Shape<infer Type> ? Type : never;

/** The object that has these shapes under their keys. A key whose value may be undefined is optional. */
export type Fields<Of> = Joined<
  { [Key in keyof Of as Exclude<Key, OptionalKey<Of>>]: TypeOf<Of[Key]> } & {
    [Key in keyof Of as Extract<Key, OptionalKey<Of>>]?: TypeOf<Of[Key]>;
  }
>;
type OptionalKey<Of> = {
  [Key in keyof Of]: undefined extends TypeOf<Of[Key]> ? Key : never;
}[keyof Of];
type Joined<Parts> = { [Key in keyof Parts]: Parts[Key] } & {};

export function fits<Type>(shape: Shape<Type>, value: unknown): value is Type {
  return !shape(value);
}

export function where<Type>(holds: (value: unknown) => boolean): Shape<Type> {
  return (value) => (holds(value) ? undefined : []);
}

/** A value that is taken to be a `Type`, though only `check` is asked of it. */
export function trusted<Type>(check: Shape = () => undefined): Shape<Type> {
  return (value) => check(value);
}

export function oneOf<const Allowed extends Json>(...allowed: Allowed[]): Shape<Allowed> {
  const values: readonly unknown[] = allowed;
  return where((value) => values.includes(value));
}

/** One of a set of words to which another release may add, so that any text passes. */
export function word<Word extends string>(): Shape<Word> {
  return where((value) => typeof value === 'string');
}

export function maybe<Type>(shape: Shape<Type>): Shape<Type | undefined> {
  return (value) => (value === undefined ? undefined : shape(value));
}

export function either<A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> {
  return (value) => first(value) && second(value);
}

export function list<Item>(item: Shape<Item>): Shape<readonly Item[]> {
  return (value) => {
    if (!isList(value)) return [];
    for (let index = 0; index < value.length; index++) {
      const misfit = item(value[index]);
      if (misfit) return [index, ...misfit];
    }
    return undefined;
  };
}

export function fields<Of extends Shapes>(shapes: Of): Shape<Fields<Of>> {
  const entries = Object.entries(shapes);
  return (value) => {
    if (!isObject(value)) return [];
    for (const [key, shape] of entries) {
      const misfit = shape(value[key]);
      if (misfit) return [key, ...misfit];
    }
    return undefined;
  };
}

/** A map with any keys. */
export function mapOf<Item>(item: Shape<Item>): Shape<Readonly<Record<string, Item>>> {
  return (value) => {
    if (!isObject(value)) return [];
    for (const key of Object.keys(value)) {
      const misfit = item(value[key]);
      if (misfit) return [key, ...misfit];
    }
    return undefined;
  };
}

export const text = word<string>();
export const texts = list(text);
export const number = where<number>(Number.isFinite);
export const whole = where<number>((value) => Number.isSafeInteger(value) && Number(value) >= 0);
export const flag = where<boolean>((value) => typeof value === 'boolean');
/** A key that is there only to say that something is so. */
export const mark = trusted<true | undefined>();
export const anyMap = where<JsonObject>(isObject);
export const time = where<string>(
  (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value)),
);
export const location = {
  file: text,
  line: whole,
  column: whole,
  endLine: whole,
  endColumn: whole,
};
