// Checks of what Rehearse itself stored. Unlike a schema they copy nothing, and let unknown keys
// by, so they can be run on each of a million lines, whichever release wrote them.
import { isList, isObject, type Json, type Path } from './json';

/** Gives the path of the first part that does not fit, or undefined if all do. */
export type Shape = (value: Json | undefined) => Path | undefined;

export function where(fits: (value: Json | undefined) => boolean): Shape {
  return (value) => (fits(value) ? undefined : []);
}

export const text = where((value) => typeof value === 'string');
export const number = where(Number.isFinite);
export const whole = where((value) => Number.isSafeInteger(value) && Number(value) >= 0);
export const flag = where((value) => typeof value === 'boolean');
export const present = where((value) => value !== undefined);

export function oneOf(...allowed: readonly Json[]): Shape {
  return where((value) => value !== undefined && allowed.includes(value));
}

export function maybe(shape: Shape): Shape {
  return (value) => (value === undefined ? undefined : shape(value));
}

export function either(first: Shape, second: Shape): Shape {
  return (value) => first(value) && second(value);
}

export function list(item: Shape): Shape {
  return (value) => {
    if (!isList(value)) return [];
    for (let index = 0; index < value.length; index++) {
      const misfit = item(value[index]);
      if (misfit) return [index, ...misfit];
    }
    return undefined;
  };
}

export function fields(shapes: Readonly<Record<string, Shape>>): Shape {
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
export function mapOf(item: Shape): Shape {
  return (value) => {
    if (!isObject(value)) return [];
    for (const key of Object.keys(value)) {
      const misfit = item(value[key]);
      if (misfit) return [key, ...misfit];
    }
    return undefined;
  };
}

export const anyMap = where(isObject);
