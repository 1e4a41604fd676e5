import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asText, isList, isObject } from '../../base/data/json';
import { readJsonFile } from '../../base/input-file';
import { isError } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import {
  findFolder,
  loadDomain,
  readData,
  readPolicy,
  type Tau2Folder,
} from '../../formats/tau2/data';
import { firstIssue, type Tau2Task, taskFormat } from '../../formats/tau2/format';
import { writeSuite } from '../../store/new-suite';
import { loadSuite } from '../../suite/load';
import { notesOn } from './import-notes';
import { importTask } from './import-task';
import { toYaml } from './to-yaml';

/** Telecom has thousands of tasks, and the editor parses a file anew at each edit. */
const TASKS_IN_A_FILE = 250;

export interface Imported {
  dir: string;
  files: string[];
  tasks: number;
  /** What had no equivalent, and what became of it. */
  notes: string[];
  /** The tasks that could not be read or cannot run, and why. */
  problems: string[];
}

/** Writes a suite for one domain of a tau2-bench data folder. */
export async function importTau2(root: string, name: string, dir: string): Promise<Imported> {
  const folder = findFolder(root, name);
  const { base } = folder;
  const data = await readData(folder);
  const domain = await loadDomain(folder, data);
  const { sources, problems } = readTasks(folder);
  const splits = readSplits(folder);
  const personas = personasOf(sources);
  const tasks = sources.map((task) => {
    const tags = splits.filter(([, ids]) => ids.has(task.id)).map(([split]) => split);
    return importTask(task, {
      base,
      domain,
      tags,
      persona: personas.get(task.user_scenario?.persona?.trim() ?? ''),
    });
  });

  const files: Record<string, string> = {
    'rehearse.yaml': toYaml(
      configOf(folder),
      ' The policy, data and tasks of this suite come from tau2-bench (Sierra Research, MIT).',
    ),
    'prompt.md': readPolicy(folder),
    [`${base}.domain.yaml`]: toYaml({ extends: base, state: 'data.json' }),
    'data.json': `${JSON.stringify(data, null, 1)}\n`,
  };
  for (const [description, id] of personas)
    files[`${id}.persona.yaml`] = toYaml({ id, description });
  for (let from = 0; from < tasks.length; from += TASKS_IN_A_FILE) {
    const part = tasks.length > TASKS_IN_A_FILE ? `-${from / TASKS_IN_A_FILE + 1}` : '';
    files[`${base}${part}.task.yaml`] = toYaml({
      tasks: tasks.slice(from, from + TASKS_IN_A_FILE),
    });
  }
  const written = writeSuite(dir, files);
  const errors = (await loadSuite(dir)).findings.filter(isError);
  problems.push(
    ...errors.map(({ file, line, message }) => `${join(dir, file)}:${line}: ${message}`),
  );
  return { dir, files: written, tasks: tasks.length, notes: notesOn(tasks), problems };
}

function configOf({ base }: Tau2Folder) {
  return {
    version: 1,
    prompt: 'prompt.md',
    domain: `${base}.domain.yaml`,
    // In tau2-bench the agent speaks first, and a conversation has up to 200 steps.
    greeting: 'Hello! What can I do for you?',
    limits: { turns: 100 },
    now: base === 'telecom' ? '2025-02-25' : undefined,
  };
}

function readTasks({ dir }: Tau2Folder): { sources: Tau2Task[]; problems: string[] } {
  const file = join(dir, 'tasks.json');
  const all = readJsonFile(file);
  if (!isList(all)) throw new SetupError(`${file} must hold a list of tasks.`);
  const parsed = all.map((task) => taskFormat.safeParse(task));
  const sources = parsed.flatMap(({ data }) => data ?? []);
  const problems = parsed.flatMap(({ error }, index) =>
    error ? `${file}: task [${index}] is left out. ${firstIssue(error)}` : [],
  );
  if (sources.length === 0) throw new SetupError(problems[0] ?? `${file} holds no tasks.`);
  return { sources, problems };
}

function readSplits({ dir }: Tau2Folder): [string, Set<string>][] {
  const file = join(dir, 'split_tasks.json');
  const splits = existsSync(file) ? readJsonFile(file) : {};
  if (!isObject(splits) || !Object.values(splits).every(isList))
    throw new SetupError(`${file} must map names to lists of task ids.`);
  return Object.entries(splits).map(([name, ids]) => [
    name,
    new Set((isList(ids) ? ids : []).map(asText)),
  ]);
}

/** Each distinct persona text with an id for it, from the label in a task's id where there is one. */
function personasOf(tasks: readonly Tau2Task[]): Map<string, string> {
  const ids = new Map<string, string>();
  for (const { id, user_scenario } of tasks) {
    const text = user_scenario?.persona?.trim();
    if (!text || ids.has(text)) continue;
    const label = `tau2-${/\[PERSONA:(\w+)\]/.exec(id)?.[1]?.toLowerCase() ?? 'persona'}`;
    ids.set(text, [...ids.values()].includes(label) ? `${label}-${ids.size + 1}` : label);
  }
  return ids;
}
