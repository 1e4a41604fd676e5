import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, type JsonObject } from '../data/json';
import { MOST_DEPTH, nestsDeeper, TOO_DEEP } from '../data/nesting';
import { readJsonFile, readTextFile } from '../store/input-file';
import { startOf } from '../text/location';
import { SetupError } from '../text/setup-error';
import { suggestion } from '../text/suggest';
import { messageOf } from '../text/wording';
import type { Domain } from '../world/domain';
import { builtInDomain } from '../world/domains/built-in';
import { moduleDomain } from '../world/module-domain';

/** Each tau2-bench domain that has a built-in one, with the support file in its policy, if any. */
const DOMAINS = {
  retail: { base: 'retail', support: undefined },
  telecom: { base: 'telecom', support: 'tech_support_manual.md' },
  'telecom-workflow': { base: 'telecom', support: 'tech_support_workflow.md' },
} as const;

export type Tau2Name = keyof typeof DOMAINS;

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
    return {
      agent: await readToml(join(dir, 'db.toml')),
      user: await readToml(join(dir, 'user_db.toml')),
    };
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

async function readToml(path: string): Promise<JsonObject> {
  const { parse } = await import('smol-toml');
  const text = readTextFile(path, 'data');
  try {
    // TOML has dates of its own, and the domain keeps them as text, in whole seconds.
    const json = JSON.stringify(parse(text));
    if (nestsDeeper(json, MOST_DEPTH)) throw new Error(TOO_DEEP);
    return JSON.parse(json.replace(/(T\d\d:\d\d:\d\d)\.000/g, '$1'));
  } catch (thrown) {
    const { line = 1 } = thrown as { line?: number };
    // A long dotted key nests without the parser's noticing, and overflows the stack later.
    const [cause] = thrown instanceof RangeError ? [TOO_DEEP] : messageOf(thrown).split('\n');
    throw new SetupError(`${path}:${line}: ${cause}`);
  }
}
