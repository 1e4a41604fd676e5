import { enablePatches, Immer, type Patch } from 'immer';
import { PLAIN_RULES } from '../data/diff';
import { isObject, type Json, type JsonObject, showPath } from '../data/json';
import type { Location } from '../text/location';
import { messageOf, sentence } from '../text/wording';
import { schemaOf } from './arguments';
import { parsePattern } from './cel/state-path';
import type { Domain, Side, Tool, ToolOutcome } from './domain';
import { SuiteFault } from './fault';
import type { DomainDefinition, ToolDefinition, Value } from './module-api';

/** Where a module's parts stand, as far as that is known. */
export interface ModulePlaces {
  of(name?: string): Location;
  ofError(thrown: unknown): Location | undefined;
}

type Definition = DomainDefinition<unknown>;

enablePatches();
// Freezing would walk the whole state, and drafts already keep tools from editing it.
const immer = new Immer({ autoFreeze: false });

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
  const synchronous = (name: string, work: (draft: unknown, args: JsonObject) => unknown) => {
    return (state: JsonObject, args: JsonObject = {}): ToolOutcome => {
      const edit = new Edit(state, name, places);
      try {
        return edit.finish(work(edit.draft, structuredClone(args)));
      } catch (thrown) {
        return edit.fail(thrown);
      }
    };
  };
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
    async run(state, args, { now, signal }) {
      const edit = new Edit(state, name, places);
      try {
        const context = { now: new Date(now), signal };
        return edit.finish(
          await orAbort(
            definition.run(edit.draft, structuredClone(args) as never, context),
            signal,
          ),
        );
      } catch (thrown) {
        signal.throwIfAborted();
        return edit.fail(thrown);
      }
    },
    identified(result) {
      try {
        return typeof identifies === 'function' ? Boolean(identifies(result as Value)) : identifies;
      } catch (thrown) {
        throw bug(`"identifies" of ${name}`, thrown, places.ofError(thrown) ?? places.of(name));
      }
    },
  };
}

/** One piece of module code at work on a draft, from which the next state is made. */
class Edit {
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
    const result: Json =
      returned === undefined ? { ok: true } : JSON.parse(JSON.stringify(returned));
    const state = immer.finishDraft(this.draft, (patches) => patches.forEach(demandJson));
    return { ok: true, result, state: state as JsonObject };
  }

  /** An error that the code threw is its answer. One that JavaScript threw at it is a bug. */
  fail(thrown: unknown): ToolOutcome {
    const isBug = [TypeError, ReferenceError, SyntaxError].some((kind) => thrown instanceof kind);
    if (!isBug) return { ok: false, error: messageOf(thrown) };
    throw bug(this.name, thrown, this.places.ofError(thrown) ?? this.places.of(this.name));
  }
}

function bug(name: string, thrown: unknown, at: Location): SuiteFault {
  return new SuiteFault(at, sentence(`${name} has a bug: ${messageOf(thrown)}`), 'module');
}

/** A `Date` or a `Set` has no keys to compare, so any two would be graded as equal. */
function demandJson({ path, value }: Pick<Patch, 'path' | 'value'>): void {
  if (
    typeof value === 'function' ||
    typeof value === 'bigint' ||
    Number.isNaN(value) ||
    isInstance(value)
  ) {
    throw new TypeError(`the state must be JSON, and ${showPath(path)} is not`);
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value))
    demandJson({ path: [...path, key], value: item });
}

function isInstance(value: unknown): boolean {
  return isObject(value) && ![Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Stops waiting for a tool that does not heed its signal. */
function orAbort(work: unknown, signal: AbortSignal): unknown {
  if (!(work instanceof Promise)) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
