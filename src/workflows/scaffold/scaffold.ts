import { basename, dirname, relative, resolve, sep } from 'node:path';
import { readTextFile } from '../../base/input-file';
import { isError, startOf } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { lintPrompt } from '../../prompt/lint';
import type { PromptFile } from '../../prompt/prompt';
import { refuseToOverwrite, writeSuite } from '../../store/new-suite';
import { checkSchema } from '../../suite/domain/check';
import { importTools } from '../../suite/domain/imported-tools';
import type { AgentModel } from '../../suite/edit-config';
import { loadSuite } from '../../suite/load';
import { SuiteLoader } from '../../suite/loader';
import { toolName } from '../../suite/schema/domain';
import { type Drafter, draftTasks } from './drafts';
import { configFile, domainFile, draftsFile, starterFile } from './files';
import { rulesOf } from './prompt';
import { starterTasks } from './starters';
import { claimId, generated, knowing, type WrittenTask } from './task';
import { identifies, proposeTool } from './tools';

const FILES = {
  config: 'rehearse.yaml',
  domain: 'tools.domain.yaml',
  starters: 'starter.task.yaml',
  drafts: 'drafted.task.yaml',
};

export interface ScaffoldRequest {
  /** The folder to write to, the prompt's file, and that of the tool definitions. */
  dir: string;
  prompt: string;
  tools?: string;
  /** Written to rehearse.yaml as the agent's model. */
  model?: AgentModel;
}

type ScaffoldOptions = Partial<Omit<Drafter, 'name'>>;

/** Plain data, which can cross to another thread. Files are named from `dir`. */
export type Scaffolded = Awaited<ReturnType<typeof scaffoldSuite>>;

/** Writes a suite for a prompt and tools that exist. Bad input is a `SetupError`, and writes nothing. */
export async function scaffoldSuite(
  request: ScaffoldRequest,
  { model, signal = new AbortController().signal, notify = () => {} }: ScaffoldOptions = {},
) {
  const dir = resolve(request.dir);
  const today = new Date();
  const prompt = readPrompt(request.prompt, dir);
  const imported = request.tools === undefined ? undefined : readTools(request.tools, dir);
  // A refusal must come before any call is paid for.
  refuseToOverwrite(dir, [
    FILES.config,
    FILES.starters,
    ...(imported ? [FILES.domain] : []),
    ...(model ? [FILES.drafts] : []),
  ]);

  const tools = imported?.definitions.map((definition) => proposeTool(definition, today)) ?? [];
  const subject = { prompt: rulesOf(prompt), tools, today };
  const rules = subject.prompt.rules.map(({ rule }) => rule);
  const author = request.model?.name ?? 'the chosen model';
  const starters = await starterTasks(subject);
  const drafting = model && (await draftTasks(subject, { name: author, model, signal, notify }));

  const ids = new Set<string>();
  const signedIn = tools.some(identifies);
  const filed = (task: WrittenTask) => generated({ ...task, id: claimId(task.id, ids) }, signedIn);
  const tasks = starters.tasks.map((task) => filed(knowing(task, drafting?.knows ?? {})));
  const drafted = drafting?.tasks.map(({ task, rule }) => ({ task: filed(task), rule })) ?? [];
  const drafts = drafted.map(({ task }) => task);
  const untested = rules.filter((rule) => !drafted.some((draft) => draft.rule === rule));
  const files = writeSuite(dir, {
    [FILES.config]: configFile(prompt, today, imported && FILES.domain, request.model),
    ...(imported && { [FILES.domain]: domainFile(imported.file, subject) }),
    [FILES.starters]: starterFile(tasks),
    ...(drafts.length > 0 && { [FILES.drafts]: draftsFile(drafts, author, untested) }),
  });

  const { lint, config } = await loadSuite(dir, { trusted: true });
  return {
    dir,
    files,
    tools: tools.map(({ name, effect, reason, unsure, access }) => ({
      name,
      effect,
      reason,
      unsure,
      identifies: access?.key === 'identifies',
      public: access?.key === 'public',
    })),
    variables: config?.variables ?? {},
    /** The ids of the tasks that were written by rule. */
    tasks: tasks.map(({ id }) => id),
    /** What the linter finds in the prompt, given the proposed effects. */
    findings: lintPrompt([prompt], lint),
    /** What was passed over, and why. */
    notes: [...(imported?.warnings ?? []), ...starters.notes],
    drafts: drafting && {
      tasks: drafted.map(({ task, rule }) => ({ id: task.id, ...rule })),
      leftOut: drafting.leftOut,
      failures: drafting.failures,
      calls: drafting.calls,
      untested,
    },
  };
}

function readPrompt(path: string, dir: string): PromptFile {
  const text = readTextFile(path);
  if (!text.trim()) throw new SetupError(`${path} is empty. Name the file of the system prompt.`);
  if (text.includes('\0')) throw new SetupError(`${path} is not a text file.`);
  return { file: pathFrom(dir, path), text };
}

/** Goes through the loader's own import, so that whatever it reads is read here too. */
function readTools(path: string, dir: string) {
  // This tells a missing file without a place in a domain that does not exist yet.
  readTextFile(path);
  const loader = new SuiteLoader(dirname(resolve(path)), { trusted: true });
  const definitions = importTools(loader, basename(path), startOf('import'));
  for (const { name, location } of definitions) {
    for (const { message } of toolName.safeParse(name).error?.issues ?? [])
      loader.refuse(location, 'invalid-value', `"${name}" cannot be used. ${message}`);
  }
  const broken = definitions.flatMap((tool) =>
    checkSchema(tool.name, tool.parameters, tool.location),
  );
  const errors = [...loader.findings.filter(isError), ...broken].map(
    ({ file, line, column, message }) =>
      file === 'import' ? message : `${path}:${line}:${column}: ${message}`,
  );
  if (errors.length > 0) throw new SetupError(errors.join('\n'));
  if (definitions.length === 0)
    throw new SetupError(`${path} defines no function that an agent could call.`);
  // What the import passes over, such as a provider's own tools.
  const warnings = loader.findings.map(({ message }) => message);
  return { file: pathFrom(dir, path), definitions, warnings };
}

function pathFrom(dir: string, path: string): string {
  return relative(dir, path).replaceAll(sep, '/');
}
