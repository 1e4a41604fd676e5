import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Document, isSeq, visit } from 'yaml';
import {
  asText,
  isList,
  isObject,
  type Json,
  type JsonObject,
  leaves,
  showPath,
} from '../base/data/json';
import { readJsonFile } from '../base/input-file';
import { isError } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';
import { count, listOf } from '../base/text/wording';
import {
  findFolder,
  loadDomain,
  readData,
  readPolicy,
  type Tau2Folder,
} from '../formats/tau2/data';
import { firstIssue, type Tau2Task, taskFormat } from '../formats/tau2/format';
import { historyOf } from '../formats/tau2/results';
import { translate, unlessEmpty } from '../formats/tau2/task';
import { writeSuite } from '../store/new-suite';
import { loadSuite } from '../suite/load';
import { type Domain, findTool, isWrite } from '../world/domain';

/** Telecom has thousands of tasks, and the editor parses a file anew at each edit. */
const TASKS_IN_A_FILE = 250;
const LINE_WIDTH = 120;
/** Counted as JSON, which leaves room for the indentation and for YAML's spaces. */
const MAX_ONE_LINER_LENGTH = 100;
const CREDIT =
  ' The policy, data and tasks of this suite come from tau2-bench (Sierra Research, MIT).';
const CRITERIA = ['actions', 'env_assertions', 'communicate_info', 'nl_assertions', 'reward_basis'];

type ImportedTask = ReturnType<typeof importTask>;

/**
 * Writes a suite for one domain of a tau2-bench data folder. `notes` tell what had no equivalent,
 * and `problems` which tasks could not be read or cannot run.
 */
export async function importTau2(root: string, name: string, dir: string) {
  const folder = findFolder(root, name);
  const { base } = folder;
  const data = await readData(folder);
  const domain = await loadDomain(folder, data);
  const { originals, problems } = readTasks(folder);
  const splits = readSplits(folder);
  const personas = personasOf(originals);
  const tasks = originals.map((task) => {
    const tags = splits.filter(([, ids]) => ids.has(task.id)).map(([split]) => split);
    const persona = personas.get(task.user_scenario?.persona?.trim() ?? '');
    return importTask(task, base, domain, { tags, persona });
  });

  const config = {
    version: 1,
    prompt: 'prompt.md',
    domain: `${base}.domain.yaml`,
    // In tau2-bench the agent speaks first, and a conversation has up to 200 steps.
    greeting: 'Hello! What can I do for you?',
    limits: { turns: 100 },
    now: base === 'telecom' ? '2025-02-25' : undefined,
  };
  const files: Record<string, string> = {
    'rehearse.yaml': toYaml(config, CREDIT),
    'prompt.md': readPolicy(folder),
    [config.domain]: toYaml({ extends: base, state: 'data.json' }),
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
  for (const { file, line, message } of (await loadSuite(dir)).findings.filter(isError))
    problems.push(`${join(dir, file)}:${line}: ${message}`);
  return { dir, files: written, tasks: tasks.length, notes: notesOn(tasks), problems };
}

function readTasks({ dir }: Tau2Folder): { originals: Tau2Task[]; problems: string[] } {
  const file = join(dir, 'tasks.json');
  const all = readJsonFile(file);
  if (!isList(all)) throw new SetupError(`${file} must hold a list of tasks.`);
  const parsed = all.map((task) => taskFormat.safeParse(task));
  const originals = parsed.flatMap(({ data }) => data ?? []);
  const problems = parsed.flatMap(({ error }, index) =>
    error ? `${file}: task [${index}] is left out. ${firstIssue(error)}` : [],
  );
  if (originals.length === 0) throw new SetupError(problems[0] ?? `${file} holds no tasks.`);
  return { originals, problems };
}

/** The ids of the tasks in each split. */
function readSplits({ dir }: Tau2Folder): [string, Set<string>][] {
  const file = join(dir, 'split_tasks.json');
  const splits = existsSync(file) ? readJsonFile(file) : {};
  const malformed = new SetupError(`${file} must map names to lists of task ids.`);
  if (!isObject(splits)) throw malformed;
  return Object.entries(splits).map(([name, ids]) => {
    if (!isList(ids)) throw malformed;
    return [name, new Set(ids.map(asText))];
  });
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

/** A task as its YAML will stand. What has no equivalent is kept under `x-tau2`, which nothing reads. */
function importTask(
  task: Tau2Task,
  base: Tau2Folder['base'],
  domain: Domain,
  { tags, persona }: { tags: string[]; persona?: string },
) {
  const { user, values, calls, reward_basis, expect } = translate(task, base);
  const earlierWrites = historyOf(task)
    .flatMap((message) => message.calls)
    .filter(
      ({ by, tool, result }) => result?.ok && isWrite(findTool(domain.tools, by, tool)?.info),
    );
  const set = unlessEmpty(
    Object.fromEntries(values.map(([path, value]) => [showPath(path), value])),
  );
  const setup = [
    ...(set ? [{ set }] : []),
    ...calls.map(({ call, args }) => ({ call, args: unlessEmpty(args) })),
    // An episode cannot start half-way through a conversation, but the world can.
    ...earlierWrites.map(({ tool, args }) => ({ call: tool, args })),
  ];
  const description = leaves(task.description ?? null).map(([, text]) => String(text).trim());
  return {
    id: task.id,
    description: description.join('\n') || undefined,
    tags: unlessEmpty(tags),
    persona,
    user,
    setup: unlessEmpty(setup),
    grading: 'tau2',
    reward_basis,
    expect,
    'x-tau2': unlessEmpty(leftoversOf(task)),
  };
}

function leftoversOf(task: Tau2Task): JsonObject {
  const criteria = task.evaluation_criteria;
  const others = (all: object, known: readonly string[]) =>
    Object.entries(all).filter(([key]) => !known.includes(key));
  const candidates: [string, unknown][] = [
    ...others(task, Object.keys(taskFormat.shape)),
    ...others(criteria ?? {}, CRITERIA),
    ['message_history', task.initial_state?.message_history],
    ['action_notes', criteria?.actions?.flatMap(({ info }) => info ?? [])],
    ['assertion_messages', criteria?.env_assertions?.flatMap(({ message }) => message ?? [])],
  ];
  const holdsAnything = (value: unknown) =>
    value !== undefined && leaves(JSON.parse(JSON.stringify(value)) as Json).length > 0;
  return Object.fromEntries(candidates.filter(([, value]) => holdsAnything(value))) as JsonObject;
}

/** What the user should know of the imported tasks before running them. */
function notesOn(tasks: readonly ImportedTask[]): string[] {
  const those = (test: (task: ImportedTask) => unknown) => {
    const ids = tasks.filter(test).map(({ id }) => id);
    const named = ids.join().length < 100 ? ` (${listOf(ids, 'and')})` : '';
    return ids.length > 0 && count(ids.length, 'task') + named;
  };
  const fields = new Set(tasks.flatMap((task) => Object.keys(task['x-tau2'] ?? {})));
  const kept = [...fields].map((field) => {
    const which = those((task) => task['x-tau2']?.[field] !== undefined);
    return field === 'message_history'
      ? `${which} began part-way through a conversation. Its writes are in "setup", and its messages, under "x-tau2", are not played.`
      : `"${field}" has no equivalent. It is kept under "x-tau2" in ${which}, and has no effect.`;
  });
  const ungraded = those((task) => task.reward_basis?.length === 0);
  const judged = those((task) => task.expect.judge && task.reward_basis?.includes('NL_ASSERTION'));
  return [
    ...kept,
    ungraded &&
      `Nothing is graded in ${ungraded}. tau2-bench passes any agent there; add an "expect" to run them here.`,
    judged && `A judge has a say in ${judged}. Without "models.judge" they can fail, but not pass.`,
    "The customer is Rehearse's own simulator, so pass rates are not comparable with tau2-bench's.",
  ].filter((note) => note !== false);
}

/** Short calls and lists of names go on one line each, as people write them. */
function toYaml(value: object, comment?: string): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  document.commentBefore = comment ?? null;
  visit(document, {
    Scalar(role, scalar) {
      if (role === 'value' && /^.{80}.* /s.test(String(scalar.value))) scalar.type = 'BLOCK_FOLDED';
    },
    Pair(_, { key, value: list }) {
      if (!isSeq(list)) return;
      const name = String(key);
      const short = (node: unknown) => JSON.stringify(node).length < MAX_ONE_LINER_LENGTH;
      if (name === 'tasks')
        for (const task of list.items.slice(1))
          Object.assign(task as object, { spaceBefore: true });
      else if (['actions', 'asserts', 'setup'].includes(name))
        for (const call of list.items) Object.assign(call as object, { flow: short(call) });
      else list.flow = name !== 'judge' && short(list);
    },
  });
  return document.toString({ lineWidth: LINE_WIDTH });
}
