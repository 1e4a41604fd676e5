// The programs and servers that a suite names: whether they may be used, and what they print.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fingerprint } from '../base/data/fingerprint';
import type { Location } from '../base/text/finding';
import { secrets } from '../base/text/secrets';
import {
  aboutServer,
  idOfServer,
  type Job,
  type NamedServer,
  type Program,
  type Server,
  ServerProblem,
} from '../world/mcp/server';
import type { Printed, SuiteLoader } from './loader';
import { lineProblem, type ProgramSpec, programSchema, wordsOf } from './schema/program';
import { validate } from './yaml/validate';
import type { YamlValue } from './yaml/value';

/** With no `job` it is an MCP server. */
export function programOf(
  loader: SuiteLoader,
  { command: written = [], args: more, env = {}, pass_env = [] }: Partial<ProgramSpec>,
  at: Location,
  job?: Job,
): Program | undefined {
  const cwd = resolve(loader.dir, dirname(at.file));
  // A program's own path may have spaces.
  const isLine = typeof written === 'string' && !more && !existsSync(resolve(cwd, written));
  const problem = isLine && lineProblem(written);
  if (problem) return loader.refuse(at, 'invalid-value', problem);
  const [command, ...args] = [isLine ? wordsOf(written) : written, more ?? []].flat();
  if (!command) return loader.refuse(at, 'invalid-value', 'This command names no program.');
  return { type: 'program', command, args, cwd, env, variables: pass_env, ...(job && { job }) };
}

/** Whether it may be started or contacted. If not, a finding says so, and what is `lost` by that. */
export function isAllowed(loader: SuiteLoader, server: Server, location: Location, lost: string) {
  const allowed =
    loader.trusted && (loader.permissions.servers?.includes(idOfServer(server)) ?? true);
  loader.servers.push({ server, location, allowed });
  const verb = server.type === 'url' ? 'contacted' : 'started';
  const when = loader.trusted ? 'until you allow it' : 'here';
  if (!allowed)
    loader.passOver(location, aboutServer(server, `is not ${verb} ${when}, so ${lost}`));
  return allowed;
}

/** Whether a command that prints a part of the prompt was left alone. */
export function lacksPrompt({ servers }: { servers: readonly NamedServer[] }): boolean {
  return servers.some(({ server, allowed }) => !allowed && server.job === 'prompt');
}

export const TOOLS_UNCHECKED = 'the tools that tasks name are not checked';

/** Runs the `{command: …}` in `yaml`, and gives the name of a file that the loader reads its output as. */
export async function printedFile(
  loader: SuiteLoader,
  yaml: YamlValue,
  job: 'prompt' | 'import',
): Promise<string | undefined> {
  const { location } = yaml.at('command');
  const spec = validate(yaml, programSchema, loader.findings);
  const program = spec && programOf(loader, spec, location, job);
  const lost = job === 'prompt' ? 'the prompt that it prints is not read' : TOOLS_UNCHECKED;
  if (!program || !isAllowed(loader, program, location, lost)) return undefined;

  const { memory, signal } = loader.options;
  const id = `${idOfServer(program)} ${spec.timeout}`;
  const printed = memory?.outputs.get(id) ?? (await print(program, spec.timeout, signal));
  memory?.outputs.set(id, printed);
  if ('problem' in printed)
    return loader.refuse(location, 'command', aboutServer(program, printed.problem));
  const { text } = printed;
  const ending = job === 'prompt' ? 'md' : /^\s*[[{]/.test(text) ? 'json' : 'yaml';
  // The name is part of the suite's fingerprint, which must be the same on every machine.
  const file = `.rehearse/printed/${job}-${fingerprint({ ...program, cwd: '' }).slice(0, 8)}.${ending}`;
  loader.printed.set(file, text);
  keepCopy(resolve(loader.dir, file), secrets.hide(text));
  return file;
}

async function print(program: Program, seconds: number, signal?: AbortSignal): Promise<Printed> {
  // It brings in a part of MCP's SDK, which few suites need.
  const { outputOf } = await import('../world/program');
  try {
    return { text: await outputOf(program, { seconds, signal, mustPrint: true }) };
  } catch (thrown) {
    if (thrown instanceof ServerProblem) return { problem: thrown.message };
    throw thrown;
  }
}

function keepCopy(path: string, text: string): void {
  try {
    if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(join(dirname(path), '.gitignore'), '*\n');
    writeFileSync(path, text);
  } catch {
    // The copy is only to look at, so a folder that cannot be written to stops nothing.
  }
}
