import { enablePatches, Immer, type Patch } from 'immer';
import { isObject, type Json, type JsonObject, showPath, valueAt } from '../base/data/json';
import { MAX_DEPTH, nestsDeeper } from '../base/data/nesting';
import type { Location } from '../base/text/location';
import { sentence } from '../base/text/wording';
import type { ToolOutcome } from './domain';
import { SuiteFault } from './fault';

/** Where a module's parts stand, as far as that is known. */
export interface ModulePlaces {
  of(name?: string): Location;
  ofError(thrown: unknown): Location | undefined;
}

enablePatches();
// Freezing would walk the whole state, and drafts already keep tools from editing it.
const immer = new Immer({ autoFreeze: false });

const BUGS = ['TypeError', 'ReferenceError', 'SyntaxError', 'RangeError', 'DataCloneError'];

/** One piece of module code at work on a draft, from which the next state is made. */
export class StateDraft {
  readonly draft: object;

  constructor(
    state: JsonObject,
    private readonly name: string,
    private readonly places: ModulePlaces,
  ) {
    this.draft = immer.createDraft(state as object);
  }

  finish(returned: unknown): ToolOutcome {
    if (returned instanceof Promise) throw new TypeError('only tools may be async');
    // The result may hold parts of the draft, which cannot be read once it is finished.
    const text = JSON.stringify(returned === undefined ? { ok: true } : returned);
    const result: Json = JSON.parse(text);
    if (nestsDeeper(text, MAX_DEPTH)) throw tooDeep('its result');
    let patches: Patch[] = [];
    const state = immer.finishDraft(this.draft, (made) => {
      patches = made;
    }) as JsonObject;
    for (const { path, value } of patches) {
      demandJson({ path, value });
      // What the code put in may be a constant of its own, which two episodes must not share.
      // Its parent is a copy that nothing else holds yet, so it can be written in place.
      const parent = valueAt(state, path.slice(0, -1));
      if (typeof value === 'object' && parent)
        Reflect.set(parent as object, String(path.at(-1)), structuredClone(value));
    }
    return { ok: true, result, state, touched: patches.map(({ path }) => path) };
  }

  /** An error that the code threw is its answer. One that JavaScript threw at it is a bug. */
  fail(thrown: unknown): ToolOutcome {
    const isBug = thrown instanceof Error && BUGS.includes(thrown.name);
    if (!isBug) return { ok: false, error: wordsOf(thrown) || 'The tool failed.' };
    throw bug(this.name, thrown, this.places.ofError(thrown) ?? this.places.of(this.name));
  }
}

/** Code can throw anything, such as the body of a service's reply. */
export function wordsOf(thrown: unknown): string {
  if (typeof thrown !== 'object' || thrown === null) return String(thrown ?? '');
  if ('message' in thrown && typeof thrown.message === 'string') return thrown.message;
  try {
    return JSON.stringify(thrown);
  } catch {
    return '';
  }
}

export function bug(name: string, thrown: unknown, at: Location): SuiteFault {
  return new SuiteFault(at, sentence(`${name} has a bug: ${wordsOf(thrown)}`), 'module');
}

/** A `Date` or a `Set` has no keys to compare, so any two would be graded as equal. */
function demandJson({ path, value }: Pick<Patch, 'path' | 'value'>): void {
  if (path.length > MAX_DEPTH) throw tooDeep('the state');
  if (
    typeof value === 'function' ||
    typeof value === 'bigint' ||
    (typeof value === 'number' && !Number.isFinite(value)) ||
    isInstance(value)
  ) {
    throw new TypeError(`the state must be JSON, and ${showPath(path)} is not`);
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value))
    demandJson({ path: [...path, key], value: item });
}

function tooDeep(what: string): RangeError {
  return new RangeError(`${what} is nested more than ${MAX_DEPTH} levels deep`);
}

function isInstance(value: unknown): boolean {
  return isObject(value) && ![Object.prototype, null].includes(Object.getPrototypeOf(value));
}
