import { PLAIN_RULES } from '../base/data/diff';
import type { JsonObject } from '../base/data/json';
import { messageOf, sentence } from '../base/text/wording';
import { schemaOf } from './arguments';
import { parsePattern } from './cel/state-path';
import type { Domain, Side, Tool, ToolOutcome } from './domain';
import { SuiteFault } from './fault';
import type { DomainDefinition, ToolDefinition, Value } from './module-api';
import { bug, type ModulePlaces, StateDraft } from './module-edit';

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
    return async (state: JsonObject, args: JsonObject): Promise<ToolOutcome> => {
      const edit = new StateDraft(state, name, places);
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
    sync: sync && ((state) => synchronous('sync', sync)(state, {})),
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
      const edit = new StateDraft(state, name, places);
      const context = { now: new Date(now), signal };
      try {
        return edit.finish(
          await definition.run(edit.draft, structuredClone(args) as never, context),
        );
      } catch (thrown) {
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
