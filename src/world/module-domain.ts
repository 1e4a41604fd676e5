import { enablePatches, Immer, type Patch } from 'immer';
import { PLAIN_RULES } from '../base/data/diff';
import {
  isObject,
  type Json,
  type JsonObject,
  MAX_DEPTH,
  nestsDeeper,
  type Path,
  showPath,
  valueAt,
} from '../base/data/json';
import type { Location } from '../base/text/finding';
import { messageOf, sentence } from '../base/text/wording';
import { schemaOf } from './arguments';
import { parsePattern } from './cel/expression';
import type { Domain, Side, StateFunction, Tool, ToolOutcome } from './domain';
import { SuiteFault } from './fault';
import type { DomainDefinition, DomainFunction, ToolDefinition, Value } from './module-api';

type Definition = DomainDefinition<unknown>;

/** Where a module's parts stand, as far as that is known. */
export interface ModulePlaces {
  of(name?: string): Location;
  ofError(thrown: unknown): Location | undefined;
}

enablePatches();
// Freezing would walk the whole state, and drafts already keep tools from editing it.
const immer = new Immer({ autoFreeze: false });

const BUGS = ['TypeError', 'ReferenceError', 'SyntaxError', 'RangeError', 'DataCloneError'];

/** The domain that a module defines. `data`, if given, replaces the module's own state. */
export function moduleDomain(
  definition: Definition,
  places: ModulePlaces,
  data?: JsonObject,
): Domain {
  const { tools = {}, user_tools = {}, functions = {}, compare = {}, sync } = definition;
  const site = { location: places.of('compare'), names: [] };
  const patterns = (paths: readonly string[] = []) => paths.map((path) => parsePattern(path, site));
  const side = (name: Side, defined: NonNullable<Definition['tools']>) =>
    Object.entries(defined).map(([key, tool]) => moduleTool(key, name, tool, places));
  const synchronous =
    (name: string, work: DomainFunction<unknown>): StateFunction =>
    (state, args) =>
      runOnDraft(state, name, places, (draft) => {
        const returned = work(draft, structuredClone(args));
        if (returned instanceof Promise) throw new TypeError('only tools may be async');
        return returned;
      });
  return {
    state: data ? loadState(definition, data, places) : (definition.state as JsonObject),
    tools: [...side('agent', tools), ...side('user', user_tools)],
    functions: new Map(
      Object.entries(functions).map(([name, work]) => [name, synchronous(name, work)]),
    ),
    sync: sync && synchronous('sync', sync),
    compare: {
      ...PLAIN_RULES,
      ignore: patterns(compare.ignore),
      unordered: patterns(compare.unordered),
    },
  };
}

function loadState({ load }: Definition, data: JsonObject, places: ModulePlaces): JsonObject {
  try {
    return load ? (load(data as Record<string, Value>) as JsonObject) : data;
  } catch (thrown) {
    const message = sentence(`The domain cannot use this state: ${messageOf(thrown)}`);
    throw new SuiteFault(places.of('load'), message, 'invalid-value');
  }
}

function moduleTool(
  name: string,
  side: Side,
  definition: ToolDefinition<unknown>,
  places: ModulePlaces,
): Tool {
  const { description = '', effect = 'read', identifies = false } = definition;
  return {
    info: {
      name,
      side,
      description,
      parameters: schemaOf(definition.parameters as JsonObject | undefined),
      effect,
      confirm: definition.confirm ?? effect === 'irreversible',
      public: definition.public ?? false,
      identifies: identifies !== false,
      opaque: false,
    },
    location: places.of(name),
    lenient: definition.lenient,
    run: (state, args, { now, signal }) =>
      runOnDraft(state, name, places, (draft) =>
        definition.run(draft, structuredClone(args) as never, { now: new Date(now), signal }),
      ),
    identified(result) {
      try {
        return typeof identifies === 'function' ? Boolean(identifies(result as Value)) : identifies;
      } catch (thrown) {
        throw bug(`"identifies" of ${name}`, thrown, places.ofError(thrown) ?? places.of(name));
      }
    },
  };
}

/** Runs a piece of module code on a draft, from which the next state is made. */
async function runOnDraft(
  state: JsonObject,
  name: string,
  places: ModulePlaces,
  work: (draft: object) => unknown,
): Promise<ToolOutcome> {
  const draft = immer.createDraft(state as object);
  try {
    return finish(draft, await work(draft));
  } catch (thrown) {
    // An error that the code threw is its answer. One that JavaScript threw at it is a bug.
    const isBug = thrown instanceof Error && BUGS.includes(thrown.name);
    if (isBug) throw bug(name, thrown, places.ofError(thrown) ?? places.of(name));
    return { ok: false, error: textOfThrown(thrown) || 'The tool failed.' };
  }
}

function finish(draft: object, returned: unknown): ToolOutcome {
  // The result may hold parts of the draft, which cannot be read once it is finished.
  const text = JSON.stringify(returned === undefined ? { ok: true } : returned);
  const result: Json = JSON.parse(text);
  if (nestsDeeper(text, MAX_DEPTH)) throw tooDeep('its result');
  let patches: Patch[] = [];
  const state = immer.finishDraft(draft, (made) => {
    patches = made;
  }) as JsonObject;
  for (const { path, value } of patches) {
    checkJson(path, value);
    // What the code put in may be a constant of its own, which two episodes must not share.
    // Its parent is a copy that nothing else holds yet, so it can be written in place.
    const parent = valueAt(state, path.slice(0, -1));
    if (typeof value === 'object' && parent)
      Reflect.set(parent as object, String(path.at(-1)), structuredClone(value));
  }
  return { ok: true, result, state, touched: patches.map(({ path }) => path) };
}

/** Code can throw anything, such as the body of a service's reply. */
export function textOfThrown(thrown: unknown): string {
  if (typeof thrown !== 'object' || thrown === null) return String(thrown ?? '');
  if ('message' in thrown && typeof thrown.message === 'string') return thrown.message;
  try {
    return JSON.stringify(thrown);
  } catch {
    return '';
  }
}

function bug(name: string, thrown: unknown, at: Location): SuiteFault {
  return new SuiteFault(at, sentence(`${name} has a bug: ${textOfThrown(thrown)}`), 'module');
}

/** A `Date` or a `Set` has no keys to compare, so any two would be graded as equal. */
function checkJson(path: Path, value: unknown): void {
  if (path.length > MAX_DEPTH) throw tooDeep('the state');
  if (isForeignToJson(value))
    throw new TypeError(`the state must be JSON, and ${showPath(path)} is not`);
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value)) checkJson([...path, key], item);
}

function tooDeep(what: string): RangeError {
  return new RangeError(`${what} is nested more than ${MAX_DEPTH} levels deep`);
}

function isForeignToJson(value: unknown): boolean {
  if (isObject(value)) return ![Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (typeof value === 'number') return !Number.isFinite(value);
  return typeof value === 'function' || typeof value === 'bigint';
}
