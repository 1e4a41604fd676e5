import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, type JsonObject } from '../../base/data/json';
import { readJsonFile, readTextFile } from '../../base/input-file';
import { type Finding, startOf } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { suggestion } from '../../base/text/suggest';
import { messageOf } from '../../base/text/wording';
import { fromToml } from '../../suite/data-files';
import type { Domain } from '../../world/domain';
import { builtInDomain } from '../../world/domains/built-in';
import { moduleDomain } from '../../world/module-domain';

/** Each tau2-bench domain that has a built-in one, with the support file in its policy, if any. */
const DOMAINS = {
  retail: { base: 'retail', support: undefined },
  telecom: { base: 'telecom', support: 'tech_support_manual.md' },
  'telecom-workflow': { base: 'telecom', support: 'tech_support_workflow.md' },
} as const;

type Tau2Name = keyof typeof DOMAINS;

/** One domain's folder in a copy of tau2-bench. */
export interface Tau2Folder {
  name: Tau2Name;
  base: 'retail' | 'telecom';
  dir: string;
}

export function isTau2Name(name: string): name is Tau2Name {
  return Object.hasOwn(DOMAINS, name);
}

/** `root` may be a checkout of tau2-bench, the domain's own folder, or any folder between them. */
export function findFolder(root: string, name: string): Tau2Folder {
  if (!isTau2Name(name))
    throw new SetupError(`Unknown domain "${name}". ${suggestion(name, Object.keys(DOMAINS))}`);
  const { base } = DOMAINS[name];
  const database = base === 'retail' ? 'db.json' : 'user_db.toml';
  const dir = ['', 'domains', 'tau2/domains', 'data/tau2/domains', 'data']
    .map((below) => join(root, below, base))
    .concat(root)
    .find((candidate) => existsSync(join(candidate, database)));
  if (!dir)
    throw new SetupError(
      `There is no ${base}/${database} in ${root}. Give the folder data/tau2/domains of tau2-bench.`,
    );
  return { name, base, dir };
}

/** The databases as one piece of data. Telecom's two stand under `agent` and `user`. */
export async function readData({ base, dir }: Tau2Folder): Promise<JsonObject> {
  if (base === 'telecom')
    return { agent: readToml(join(dir, 'db.toml')), user: readToml(join(dir, 'user_db.toml')) };
  const data = readJsonFile(join(dir, 'db.json'));
  if (!isObject(data)) throw new SetupError(`${join(dir, 'db.json')} does not hold a database.`);
  return data;
}

/** With no `data`, the domain has Rehearse's own small state. */
export async function loadDomain(
  { base, dir }: Omit<Tau2Folder, 'name'>,
  data?: JsonObject,
): Promise<Domain> {
  const definition = await builtInDomain(base);
  if (!definition) throw new SetupError(`There is no built-in domain ${base}.`);
  try {
    return moduleDomain(definition, { of: () => startOf(dir), ofError: () => undefined }, data);
  } catch (thrown) {
    throw new SetupError(`${dir}: ${messageOf(thrown)}`);
  }
}

export function readPolicy({ name, dir }: Tau2Folder): string {
  const { support } = DOMAINS[name];
  const read = (file: string) => readTextFile(join(dir, file));
  if (!support) return read('policy.md');
  const tagged = (tag: string, file: string) => [`<${tag}>`, read(file), `</${tag}>`];
  return [
    ...tagged('main_policy', 'main_policy.md'),
    ...tagged('tech_support_policy', support),
  ].join('\n');
}

function readToml(path: string): JsonObject {
  const findings: Finding[] = [];
  const data = fromToml(path, readTextFile(path, 'data', 'toml'), findings);
  if (data) return data;
  throw new SetupError(findings.map(({ line, message }) => `${path}:${line}: ${message}`).join());
}
