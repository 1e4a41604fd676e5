import { resolve } from 'node:path';
import { PLAIN_RULES } from '../base/data/diff';
import { isObject, type JsonObject } from '../base/data/json';
import { propertiesOf } from '../base/data/json-schema';
import type { Location } from '../base/text/finding';
import { nearest } from '../base/text/suggest';
import { listOf } from '../base/text/wording';
import { parsePattern } from '../world/cel/expression';
import type { Domain } from '../world/domain';
import { BUILT_IN_NAMES, builtInDomain } from '../world/domains/built-in';
import { findingOf } from '../world/fault';
import { rooted } from '../world/steps';
import { checkComparePath, checkSchema } from './domain/check';
import { declaredTools } from './domain/declared-tools';
import { type ImportedTool, importTools } from './domain/imported-tools';
import { servedTools } from './domain/served-tools';
import type { SuiteLoader } from './loader';
import { hostedDomain } from './modules/hosted-domain';
import { printedFile } from './programs';
import type { Limits } from './schema/config';
import { type DomainSpec, domainSchema } from './schema/domain';
import { unknownNames, validate } from './yaml/validate';
import type { YamlValue } from './yaml/value';

export const NO_DOMAIN: Domain = {
  state: {},
  tools: [],
  functions: new Map(),
  compare: PLAIN_RULES,
};

const MODULE = /\.[cm]?[jt]s$/i;

/** The domain that `name` names: a domain file, a module, or a built-in one. */
export async function loadDomain(
  loader: SuiteLoader,
  name: YamlValue,
  limits: Limits,
): Promise<Domain | undefined> {
  try {
    const domain = /\.ya?ml$/i.test(name.text)
      ? await fromFile(loader, name, limits)
      : await fromModule(loader, name, limits, 'a *.domain.yaml file, a JS or TS module');
    for (const { info, location } of domain?.tools ?? [])
      loader.findings.push(...checkSchema(info.name, info.parameters, location));
    return domain;
  } catch (thrown) {
    loader.findings.push(findingOf(thrown));
    return undefined;
  }
}

async function fromFile(loader: SuiteLoader, path: YamlValue, limits: Limits) {
  const yaml = loader.document(loader.nameOf(path.text, path.location), path.location);
  const spec = yaml && validate(yaml, domainSchema, loader.findings);
  if (!yaml || !spec) return undefined;
  const data = loadState(loader, spec, yaml.at('state').location);
  const base = spec.extends
    ? await fromModule(loader, yaml.at('extends'), limits, 'a JS or TS module', data)
    : { ...NO_DOMAIN, state: data ?? {} };
  const servers = [spec.mcp ?? []].flat();
  const served = await Promise.all(
    servers.map((server, index) => servedTools(loader, server, yaml.at('mcp', index))),
  );
  const sources: (ImportedTool[] | undefined)[] = [];
  for (const item of yaml.get('import')?.items() ?? []) sources.push(await toolsIn(loader, item));
  sources.push(...served);
  // Without one of the servers or commands, its tools would seem unknown.
  if (!base || !sources.every((tools) => tools !== undefined)) return undefined;
  const tools = declaredTools(loader, spec, yaml, base.tools, sources.flat());
  const patterns = (key: 'ignore' | 'unordered') => [
    ...base.compare[key],
    ...spec.compare[key].map((typed, index) => {
      const { location } = yaml.at('compare', key, index);
      const path = rooted(base.state, parsePattern(typed, { location, names: [] }));
      loader.findings.push(...checkComparePath(path, location, { tools, state: base.state }));
      return path;
    }),
  ];
  const known = tools.flatMap(({ info }) =>
    info.side === 'agent' ? [...propertiesOf(info.parameters).keys()] : [],
  );
  const ids = yaml.get('identified_by')?.items() ?? [];
  loader.report(unknownNames(ids, 'argument', [...new Set(known)]));
  const compare = { ...PLAIN_RULES, ignore: patterns('ignore'), unordered: patterns('unordered') };
  const statedIds = spec.identified_by ? [spec.identified_by].flat() : undefined;
  return { ...base, tools, statedIds, compare };
}

async function toolsIn(loader: SuiteLoader, item: YamlValue) {
  if (item.kind !== 'map') return importTools(loader, item.text, item.location);
  const file = await printedFile(loader, item, 'import');
  return file ? importTools(loader, resolve(loader.dir, file), item.location) : undefined;
}

async function fromModule(
  loader: SuiteLoader,
  name: YamlValue,
  limits: Limits,
  allowed: string,
  data?: JsonObject,
): Promise<Domain | undefined> {
  const { text: typed, location } = name;
  const builtIn = await builtInDomain(typed.toLowerCase());
  if (builtIn) {
    // Drafts are loaded only for the suites that need them.
    const { moduleDomain } = await import('../world/module-domain');
    return moduleDomain(builtIn, { of: () => location, ofError: () => undefined }, data);
  }
  if (!MODULE.test(typed)) {
    const meant = nearest(typed, BUILT_IN_NAMES);
    const advice = meant
      ? `Did you mean "${meant}"?`
      : `Give ${allowed}, ${listOf(BUILT_IN_NAMES, 'or')}.`;
    return loader.refuse(location, 'invalid-value', `"${typed}" is not a domain. ${advice}`);
  }
  if (!loader.trusted) {
    const message = `${typed} is code, so it is not loaded here, and the tools that tasks name are not checked.`;
    return loader.passOver(location, message);
  }
  return hostedDomain(loader, loader.nameOf(typed, location), location, limits, data);
}

function loadState(loader: SuiteLoader, { state: given }: DomainSpec, at: Location) {
  if (typeof given !== 'string') return given;
  const state = loader.data(loader.nameOf(given, at), at);
  if (state === undefined || isObject(state)) return state;
  return loader.refuse(at, 'invalid-value', `${given} must hold a map of keys at its top.`);
}
