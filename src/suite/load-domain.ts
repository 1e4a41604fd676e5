import { PLAIN_RULES } from '../data/diff';
import { isObject, type JsonObject, type Path } from '../data/json';
import { error, type Finding, warning } from '../text/finding';
import type { Location } from '../text/location';
import { nearest } from '../text/suggest';
import { schemaOf } from '../world/arguments';
import { parsePattern } from '../world/cel/state-path';
import { type Behaviour, declaredTool } from '../world/declared-tool';
import type { Domain, Side, Tool } from '../world/domain';
import { findingOf } from '../world/fault';
import { rooted } from '../world/steps';
import { Compiler } from './compiler';
import { type ImportedTool, importTools } from './imported-tools';
import { readParameters } from './parameters';
import type { Reader } from './reader';
import { type DomainSpec, domainSchema, type ToolSpec } from './schema/domain';
import type { Source } from './yaml/source';
import { validate } from './yaml/validate';

export const NO_DOMAIN: Domain = {
  state: {},
  tools: [],
  functions: new Map(),
  compare: PLAIN_RULES,
};

const TOOL_VARIABLES = ['state', 'args', 'now'];

/** One tool as the domain file declares it, as it was imported, or both. */
interface Declaration {
  name: string;
  side: Side;
  location: Location;
  spec: ToolSpec;
  keys: ReadonlyMap<string, Source>;
  imported?: ImportedTool;
}

export function loadDomain(reader: Reader, file: string, namedAt: Location): Domain | undefined {
  const source = reader.document(file, namedAt);
  const spec = source && validate(source, domainSchema, reader.findings);
  if (!source || !spec) return undefined;
  const state = loadState(reader, spec.state, source.at('state').location);
  const patterns = (key: 'ignore' | 'unordered') =>
    spec.compare[key].flatMap((typed, index): Path[] => {
      const { location } = source.at('compare', key, index);
      try {
        return [rooted(state, parsePattern(typed, { location, names: [] }))];
      } catch (thrown) {
        reader.findings.push(findingOf(thrown));
        return [];
      }
    });
  return {
    state,
    tools: declarations(reader, spec, source).map((tool) => buildTool(tool, reader.findings)),
    functions: new Map(),
    compare: { ...PLAIN_RULES, ignore: patterns('ignore'), unordered: patterns('unordered') },
  };
}

function loadState(reader: Reader, given: JsonObject | string, at: Location): JsonObject {
  if (typeof given !== 'string') return given;
  const state = reader.data(reader.nameOf(given, at), at);
  if (isObject(state)) return state;
  if (state !== undefined) {
    reader.findings.push(
      error(at, 'invalid-value', `${given} must hold a map of keys at its top.`),
    );
  }
  return {};
}

function declarations(reader: Reader, spec: DomainSpec, source: Source): Declaration[] {
  const declared = (side: Side, key: 'tools' | 'user_tools') =>
    Object.entries(spec[key]).map(([name, tool]): Declaration => {
      const entry = source.at(key, name);
      return { name, side, location: entry.keyLocation, spec: tool, keys: entry.entries() };
    });
  const paths = source.entries().get('import')?.items() ?? [];
  const imports = paths.flatMap((path) => importTools(reader, path));
  const byName = new Map<string, Declaration>();
  for (const imported of imports) {
    const { name, location } = imported;
    byName.set(name, { name, side: 'agent', location, spec: {}, keys: new Map(), imported });
  }
  for (const tool of declared('agent', 'tools')) {
    const imported = byName.get(tool.name)?.imported;
    byName.set(tool.name, { ...tool, imported });
    const meant = nearest(
      tool.name,
      imports.map(({ name }) => name),
    );
    if (!imported && meant && tool.spec.description === undefined && !tool.spec.parameters) {
      const message = `No imported tool is called "${tool.name}". Did you mean "${meant}"?`;
      const fix = { title: `Change to "${meant}"`, location: tool.location, text: meant };
      reader.findings.push(error(tool.location, 'unknown-tool', message, fix));
    }
  }
  return [...byName.values(), ...declared('user', 'user_tools')];
}

function buildTool(declaration: Declaration, findings: Finding[]): Tool {
  const { name, side, location, spec, keys, imported } = declaration;
  const effect = spec.effect ?? 'read';
  if (!/^[\w-]{1,64}$/.test(name)) {
    const message = "Model servers take only letters, digits, _ and - in a tool's name, up to 64.";
    findings.push(error(location, 'invalid-value', message));
  }
  if (!spec.effect && (imported || spec.set)) {
    const cause = imported ? 'is imported' : 'changes the state';
    const message = `${name} ${cause} but has no effect, so it counts as a read. Give it one under "tools" in the domain: read, write, irreversible or transfer.`;
    findings.push(warning(location, 'no-effect', message));
  }
  const parameters = spec.parameters && keys.get('parameters');
  const info = {
    name,
    side,
    description: spec.description ?? imported?.description ?? '',
    parameters: schemaOf(parameters ? readParameters(parameters, findings) : imported?.parameters),
    effect,
    confirm: spec.confirm ?? effect === 'irreversible',
    public: spec.public ?? false,
    identifies: Boolean(spec.identifies),
    opaque: !spec.set,
  };
  return declaredTool(info, location, compileBehaviour(declaration, findings));
}

function compileBehaviour({ spec, keys }: Declaration, findings: Finding[]): Behaviour {
  const plain = new Compiler(findings, TOOL_VARIABLES);
  let compiler = plain;
  // Each name sees those above it and no others, so that none can depend on itself.
  const lets = [...(keys.get('let')?.entries() ?? [])].flatMap(([name, source]) => {
    if (!/^[A-Za-z_]\w*$/.test(name) || TOOL_VARIABLES.includes(name)) {
      const message = `"${name}" cannot be a name: use letters, digits and _, and not state, args or now.`;
      findings.push(error(source.keyLocation, 'invalid-value', message));
      return [];
    }
    const value = compiler.cel(source);
    compiler = compiler.with(name);
    return [[name, value] as const];
  });
  const returns = keys.get('returns');
  const condition = typeof spec.identifies === 'string' && keys.get('identifies');
  return {
    lets,
    requires: (keys.get('require')?.items() ?? []).map((requirement) => ({
      that: compiler.condition(requirement.at('that')),
      otherwise: compiler.value(requirement.at('else')),
    })),
    steps: compiler.steps(keys.get('set')),
    returns: returns ? compiler.value(returns) : () => ({ ok: true }),
    identifies: condition
      ? plain.with('result').condition(condition)
      : () => spec.identifies === true,
  };
}
