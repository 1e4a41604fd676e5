import { PLAIN_RULES } from '../data/diff';
import type { JsonObject } from '../data/json';
import { messageOf, sentence } from '../text/wording';
import { schemaOf } from './arguments';
import { parsePattern } from './cel/state-path';
import type { Domain, Side, Tool, ToolOutcome } from './domain';
import { SuiteFault } from './fault';
import type { DomainDefinition, ToolDefinition, Value } from './module-api';
import { bug, Edit, type ModulePlaces } from './module-edit';

const MOST_SECONDS = 30;

type Definition = DomainDefinition<unknown>;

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

/** Stops waiting for a tool that hangs, or does not heed its signal. */
function orAbort(work: unknown, signal: AbortSignal): unknown {
  if (!(work instanceof Promise)) return work;
  return new Promise((resolve, reject) => {
    const abort = () =>
      settle(reject)(
        signal.aborted
          ? signal.reason
          : new Error(`The tool gave no answer within ${MOST_SECONDS} s.`),
      );
    const timer = setTimeout(abort, MOST_SECONDS * 1000);
    const settle = (how: (value: unknown) => void) => (value: unknown) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
      how(value);
    };
    signal.addEventListener('abort', abort);
    work.then(settle(resolve), settle(reject));
  });
}
