import type { JsonObject } from '../../base/data/json';
import { error, type Finding, type Fix, type Location, warning } from '../../base/text/finding';
import { nearest } from '../../base/text/suggest';
import { schemaOf } from '../../world/arguments';
import { type Behaviour, declaredTool } from '../../world/declared-tool';
import { type Effect, findTool, type Side, type Tool, type ToolInfo } from '../../world/domain';
import { Compiler, TOOL_VARIABLES } from '../compiler';
import type { SuiteLoader } from '../loader';
import { type DomainSpec, type ToolSpec, toolName } from '../schema/domain';
import type { YamlValue } from '../yaml/value';
import { guessEffect } from './guess-effect';
import type { ImportedTool } from './imported-tools';
import { readParameters } from './parameters';

const WORK = ['let', 'require', 'set', 'returns'];
const BEHAVIOUR = ['parameters', ...WORK];

/** One tool as the domain file declares it, as it was imported, or both. */
interface Declaration {
  name: string;
  side: Side;
  location: Location;
  spec: ToolSpec;
  keys: ReadonlyMap<string, YamlValue>;
  imported?: ImportedTool;
}

/** A domain file's tools, on top of those that it inherits. */
export function declaredTools(
  loader: SuiteLoader,
  spec: DomainSpec,
  yaml: YamlValue,
  inherited: readonly Tool[],
  imports: readonly ImportedTool[],
): Tool[] {
  const declared = (side: Side, key: 'tools' | 'user_tools') =>
    Object.entries(spec[key]).map(([name, tool]): Declaration => {
      const entry = yaml.at(key, name);
      return { name, side, location: entry.keyLocation, spec: tool, keys: entry.entries() };
    });
  const byName = new Map<string, Declaration>();
  for (const imported of imports) {
    const { name, location } = imported;
    if (byName.has(name) && imported.served) {
      const message = `Two tools are called ${name}. Leave one out, by listing the others under "only".`;
      loader.refuse(location, 'repeated-id', message);
    }
    byName.set(name, { name, side: 'agent', location, spec: {}, keys: new Map(), imported });
  }
  const others = [...imports, ...inherited.map(({ info }) => info)].map(({ name }) => name);
  for (const tool of declared('agent', 'tools')) {
    byName.set(tool.name, { ...tool, imported: byName.get(tool.name)?.imported });
    const meant = !others.includes(tool.name) && nearest(tool.name, others);
    if (meant && tool.spec.description === undefined && !tool.spec.parameters) {
      const message = `There is no tool "${tool.name}" to add to. Did you mean "${meant}"?`;
      const fix = { title: `Change to "${meant}"`, location: tool.location, text: meant };
      loader.findings.push(error(tool.location, 'unknown-tool', message, fix));
    }
  }

  const own = [...byName.values(), ...declared('user', 'user_tools')].map((declaration) => {
    const base = findTool(inherited, declaration.side, declaration.name);
    const onlyAnnotates =
      !declaration.imported && !BEHAVIOUR.some((key) => declaration.keys.has(key));
    return base && onlyAnnotates
      ? annotate(base, declaration, loader.findings)
      : buildTool(declaration, yaml, loader.findings);
  });
  const kept = inherited.filter(({ info }) => !findTool(own, info.side, info.name));
  return [...kept, ...own];
}

function annotate(base: Tool, declaration: Declaration, findings: Finding[]): Tool {
  const { spec, location } = declaration;
  const info = {
    ...base.info,
    description: spec.description ?? base.info.description,
    public: spec.public ?? base.info.public,
    effect: spec.effect ?? base.info.effect,
    confirm: spec.confirm ?? (spec.effect ? spec.effect === 'irreversible' : base.info.confirm),
    identifies: Boolean(spec.identifies ?? base.info.identifies),
  };
  if (spec.identifies === undefined) return { ...base, info, location };
  const { identified } = declaredTool(info, location, compileBehaviour(declaration, findings));
  return { ...base, info, identified, location };
}

function buildTool(declaration: Declaration, file: YamlValue, findings: Finding[]): Tool {
  const { name, side, location, spec, keys, imported } = declaration;
  // MCP has a client assume the worst of a tool that does not say what it does.
  const effect = spec.effect ?? imported?.effect ?? (imported?.served ? 'irreversible' : 'read');
  const [misnamed] = toolName.safeParse(name).error?.issues ?? [];
  if (misnamed) findings.push(error(location, 'invalid-value', misnamed.message));
  const written = spec.parameters && keys.get('parameters');
  const parameters = written
    ? schemaOf(readParameters(written, findings))
    : (imported?.parameters ?? schemaOf());
  const description = spec.description ?? imported?.description ?? '';
  const guess =
    !spec.effect && !imported?.effect && (imported || spec.set)
      ? guessEffect({ name, description, parameters: parameters as JsonObject }).effect
      : undefined;
  const effectUnknown = guess && guess !== 'read' && imported && !imported.served;
  if (guess) {
    const outcome = effectUnknown ? 'an episode that uses it is ungraded' : 'it counts as a read';
    const cause = imported?.served
      ? 'has no annotation of its effect, so it counts as irreversible'
      : `${imported ? 'is imported' : 'changes the state'} but has no effect, so ${outcome}`;
    const message = `${name} ${cause}. Give it one under "tools" in the domain: read, write, irreversible or transfer.`;
    const proposed = spec.set && guess === 'read' ? 'write' : guess;
    findings.push(warning(location, 'no-effect', message, effectFix(file, declaration, proposed)));
  }
  const info: ToolInfo = {
    name,
    side,
    description,
    parameters,
    ...(imported?.strict && !written && { strict: true }),
    ...(effectUnknown && { effectUnknown: true }),
    effect,
    confirm: spec.confirm ?? effect === 'irreversible',
    // What may be a hand-over is no certain violation of identity.
    public: spec.public ?? Boolean(effectUnknown && guess === 'transfer'),
    identifies: Boolean(spec.identifies),
    opaque: !spec.set,
  };
  const tool = declaredTool(info, location, compileBehaviour(declaration, findings));
  const isServed = imported?.served && !WORK.some((key) => keys.has(key));
  return isServed ? { ...tool, served: imported.served } : tool;
}

/** Adds the effect to the tool's entry in the domain file, with whichever keys above it are missing. */
function effectFix(file: YamlValue, { name, side }: Declaration, effect: Effect): Fix | undefined {
  const path = [side === 'agent' ? 'tools' : 'user_tools', name, 'effect'];
  let map = file;
  while (path.length > 1 && map.entries().has(path[0] ?? '')) map = map.at(path.shift() ?? '');
  // What an anchor holds may be another tool's too.
  if (map !== file && map.anchored) return undefined;
  const title = `Give ${name} the effect "${effect}"`;
  const inFlow = path.reduceRight((inner, key) => `{ ${key}: ${inner} }`, String(effect));
  const { extent, typed } = map;
  if (map.entries().size === 0)
    return { title, location: extent, text: typed ? inFlow : ` ${inFlow}` };
  // The entry goes in before the map's first.
  const isFlow = typed.startsWith('{');
  const column = extent.column + (isFlow ? 1 : 0);
  const location = { ...extent, column, endLine: extent.line, endColumn: column };
  const entry = inFlow.slice(2, -2);
  if (isFlow) return { title, location, text: ` ${entry},` };
  const newLine = `\n${' '.repeat(column - 1)}`;
  const text = map === file ? `${path[0]}:${newLine}  ${name}: { effect: ${effect} }` : entry;
  return { title, location, text: text + newLine };
}

function compileBehaviour({ spec, keys }: Declaration, findings: Finding[]): Behaviour {
  const plain = new Compiler(findings, TOOL_VARIABLES);
  let compiler = plain;
  // Each name sees those above it and no others, so that none can depend on itself.
  const lets = [...(keys.get('let')?.entries() ?? [])].flatMap(([name, yaml]) => {
    if (!/^[A-Za-z_]\w*$/.test(name) || TOOL_VARIABLES.includes(name)) {
      const message = `"${name}" cannot be a name: use letters, digits and _, and not state, args or now.`;
      findings.push(error(yaml.keyLocation, 'invalid-value', message));
      return [];
    }
    const value = compiler.cel(yaml);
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
