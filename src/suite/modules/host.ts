// The program that a suite's module runs in. Nothing that the module does here can reach the run.

import { AsyncLocalStorage } from 'node:async_hooks';
import { Console } from 'node:console';
import { performance } from 'node:perf_hooks';
import { types } from 'node:util';
import { applyDelta, type Delta, deltaBetween } from '../../base/data/delta';
import { type Json, type JsonObject, withDigits } from '../../base/data/json';
import { type Finding, type Location, startOf } from '../../base/text/finding';
import type { Domain, Tool, ToolOutcome } from '../../world/domain';
import { findingOf, SuiteFault } from '../../world/fault';
import { type ModulePlaces, moduleDomain, textOfThrown } from '../../world/module-domain';
import { checkComparePath } from '../domain/check';
import type { Unsaved } from '../find';
import { SuiteLoader } from '../loader';
import type { HookName } from '../own-agent';
import { checkModule } from './check-module';
import { ModuleSystem, Unreadable } from './module-system';

/** A function that a key under `agent` names. With no `name` it is the default export. */
export interface Exported {
  role: 'module' | HookName;
  file: string;
  name: string | undefined;
  namedAt: Location;
}

export interface Load {
  /** An agent's functions. Without them, `file` is a domain. */
  exports?: readonly Exported[];
  dir: string;
  file: string;
  unsaved: Unsaved | undefined;
  folders: readonly string[] | undefined;
  /** Replaces a domain's own state. */
  data?: JsonObject;
}

export type Methods = typeof methods;

export interface Request {
  id: number;
  method: keyof Methods;
  input: unknown;
  /** From the state of the request before. */
  state: Delta | undefined;
  limit: Limit;
}

export interface Cancel {
  cancel: number;
}

export interface Limit {
  seconds: number;
  /** The setting that it comes from. */
  key: string;
}

/** Why a call has no answer. `cause` goes on from the module's name. */
export interface ModuleFailure {
  cause: string;
  /** The message of the module's error, whole. */
  words?: string;
  at?: Location;
  /** Its time ran out while nothing else held it up, so the silence is its own. */
  silent?: boolean;
}

type Ending = { value: unknown } | { bug: Finding } | { failure: ModuleFailure };

/** `waiting` says that a call has given way, so that the next can start. */
export type Reply = { id: number } & (Ending | { waiting: true });

type UsersFunction = (request: Json, options: { signal: AbortSignal }) => unknown;

/** Less work than this, during a wait, is only the process's own upkeep. */
const BUSY_MS = 100;

let modules: ModuleSystem | undefined;
const functions = {} as Record<Exported['role'], UsersFunction>;
let domain: Domain;
let state: JsonObject = {};

const send: (reply: Reply) => void = process.send?.bind(process) as never;
const exit = process.exit.bind(process);
/** Ends each call that is under way. */
const pending = new Map<number, (ending: Ending) => void>();
/** The call on whose behalf code runs, also in its timers and promises. */
const current = new AsyncLocalStorage<number>();
let strayErrors = 0;

const methods = {
  load({ exports, dir, file, unsaved, folders, data }: Load) {
    const loader = new SuiteLoader(dir, { unsaved, folders });
    modules = new ModuleSystem(loader);
    let outline: ReturnType<typeof outlineOf> | undefined;
    try {
      for (const one of exports ?? []) functions[one.role] = functionOf(modules, one);
      const loaded = !exports && checkModule(loader, modules, file, modules.defaultExport(file));
      if (loaded) {
        domain = moduleDomain(loaded.definition, loaded.places, data);
        state = domain.state;
        for (const path of [...domain.compare.ignore, ...domain.compare.unordered])
          loader.findings.push(...checkComparePath(path, loaded.places.of('compare'), domain));
        outline = outlineOf(domain, loaded.places);
      }
    } catch (thrown) {
      if (!(thrown instanceof Unreadable)) loader.findings.push(findingOf(thrown));
    }
    return { outline, findings: loader.findings, texts: loader.texts };
  },

  /** Gives the reply's JSON. */
  async agent(_: undefined, signal: AbortSignal) {
    return JSON.stringify(await functions.module(copyOf(state), { signal }), withDigits) ?? 'null';
  },

  async hook({ name, request }: { name: HookName; request: JsonObject }, signal: AbortSignal) {
    const given = await functions[name](request, { signal });
    // What a reset happens to return, such as a database's handle, may be no JSON.
    return (name === 'state' && JSON.stringify(given, withCollections)) || '';
  },

  tool: (
    { index, args, now }: { index: number; args: JsonObject; now: Date },
    signal: AbortSignal,
  ) => edited((from) => toolAt(index).run(from, args, { now, signal, earlierRuns: 0 })),

  identifies: ({ index, result }: { index: number; result: Json }, signal: AbortSignal) =>
    toolAt(index).identified(result, state, {}, new Date(), signal),

  function: ({ name, args }: { name: string; args: JsonObject }, signal: AbortSignal) =>
    edited((from) => domain.functions.get(name)?.(from, args, signal)),

  sync: (_: unknown, signal: AbortSignal) => edited((from) => domain.sync?.(from, {}, signal)),
};

/** `JSON.stringify` writes any Map or Set as `{}`, which never changes. */
function withCollections(key: string, value: unknown): unknown {
  if (types.isMap(value)) return Object.fromEntries(value);
  return types.isSet(value) ? [...value] : withDigits(key, value);
}

const toolAt = (index: number) => domain.tools[index] as Tool;

/** An agent may edit its request. `structuredClone` would be as slow as sending it all. */
function copyOf(value: Json): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  const copy = { ...value } as Record<string, Json>;
  for (const key in copy) copy[key] = copyOf(copy[key] as Json);
  return copy;
}

function functionOf(system: ModuleSystem, { file, name, namedAt }: Exported): UsersFunction {
  const exported = name ? system.namedExport(file, name, namedAt) : system.defaultExport(file);
  if (typeof exported === 'function') return exported as UsersFunction;
  if (name) throw new SuiteFault(namedAt, `${file} exports no function "${name}".`, 'module');
  const message = `${file} must export the agent: export default async ({ messages }) => '…'`;
  throw new SuiteFault(startOf(file), message, 'module');
}

/** A domain without its code. */
function outlineOf({ state, tools, functions, sync, compare }: Domain, places: ModulePlaces) {
  const described: Pick<Tool, 'info' | 'location' | 'lenient'>[] = JSON.parse(
    JSON.stringify(tools),
  );
  return {
    state,
    compare,
    tools: described,
    functions: [...functions.keys()].map((name) => ({ name, location: places.of(name) })),
    sync: sync && places.of('sync'),
  };
}

/** Only what has changed in the state is sent back. */
async function edited(work: (from: JsonObject) => Promise<ToolOutcome> | undefined) {
  const from = state;
  const outcome = (await work(from)) as ToolOutcome;
  return outcome.ok ? { ...outcome, state: deltaBetween(from, outcome.state) } : outcome;
}

async function serve({ id, method, input, state: delta, limit }: Request): Promise<void> {
  state = applyDelta(state, delta);
  const deadline = performance.now() + limit.seconds * 1000;
  const own = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const end = (ending: Ending) => {
    if (!pending.has(id)) return;
    send({ id, ...ending });
    pending.delete(id);
    clearTimeout(timer);
    if ('failure' in ending) own.abort();
  };
  pending.set(id, end);
  setImmediate(() => {
    if (!pending.has(id)) return;
    send({ id, waiting: true });
    const [since, earlier] = [performance.eventLoopUtilization(), strayErrors];
    timer = setTimeout(() => {
      const { active, idle } = performance.eventLoopUtilization(since);
      const silent = active < Math.max(idle, BUSY_MS) && strayErrors === earlier;
      end({ failure: { cause: `gave no reply within ${limit.seconds} s (${limit.key})`, silent } });
    }, deadline - performance.now());
  });
  try {
    const value = await current.run(id, () => methods[method](input as never, own.signal));
    const { exitCode } = process;
    process.exitCode = undefined;
    end(exitCode === undefined ? { value } : { failure: { cause: 'set process.exitCode' } });
  } catch (thrown) {
    end(thrown instanceof SuiteFault ? { bug: thrown.finding } : failed('threw', thrown));
  }
}

function failed(verb: string, thrown: unknown): { failure: ModuleFailure } {
  return { failure: { cause: verb, words: textOfThrown(thrown), at: modules?.placeOf(thrown) } };
}

const currentCall = () => pending.get(current.getStore() ?? -1);

// Only its own call ends, so that other episodes keep what the module remembers of them.
process.exit = (code) => {
  const stop = new Error(`process.exit(${code ?? ''}) was called`);
  currentCall()?.({
    failure: { cause: `called process.exit(${code ?? ''})`, at: modules?.placeOf(stop) },
  });
  throw stop;
};

function onStrayError(thrown: unknown): void {
  strayErrors++;
  const { failure } = failed('left an error unhandled', thrown);
  const end = currentCall();
  const place = failure.at ? ` at ${failure.at.file}:${failure.at.line}` : '';
  if (end) end({ failure });
  else process.stderr.write(`rehearse: a module ${failure.cause}${place}: ${failure.words}\n`);
}

process.on('uncaughtException', onStrayError).on('unhandledRejection', onStrayError);
process.on('message', (message: Request | Cancel) => {
  if ('method' in message) void serve(message);
  // A call that needs no wait still gets to answer.
  else setImmediate(() => pending.get(message.cancel)?.({ failure: { cause: 'was cancelled' } }));
});
process.on('disconnect', () =>
  process.stdout.write('', () => process.stderr.write('', () => exit())),
);
// Libraries that find `send` take the channel to be theirs.
process.send = undefined;
// On one stream, its lines keep their order.
globalThis.console = new Console(process.stderr);
