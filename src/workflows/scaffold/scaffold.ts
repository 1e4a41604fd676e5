import { basename, dirname, resolve } from 'node:path';
import { readTextFile } from '../../base/input-file';
import { isError, startOf } from '../../base/text/finding';
import { slashedPath } from '../../base/text/paths';
import { SetupError } from '../../base/text/setup-error';
import { lintPrompt } from '../../prompt/lint';
import type { PromptFile } from '../../prompt/prompt';
import { ruleSentences } from '../../prompt/rule-sentences';
import { refuseToOverwrite, writeSuite } from '../../store/new-suite';
import { checkSchema } from '../../suite/domain/check';
import { importTools } from '../../suite/domain/imported-tools';
import type { AgentModel } from '../../suite/edit-config';
import { loadSuite } from '../../suite/load';
import { SuiteLoader } from '../../suite/loader';
import { toolName } from '../../suite/schema/domain';
import { readNamedPrompt } from '../named-prompt';
import { draftSuite } from './drafted-suite';
import type { Drafter } from './drafter';
import { configFile, domainFile, FILES, starterFile } from './files';
import { starterTasks } from './starters';
import { claimId, generated } from './task';
import { refuseCode } from './tool-file';
import { identifies, proposeTool } from './tools';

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
  const prompt = await readPrompt(request.prompt, dir);
  const imported = request.tools === undefined ? undefined : readTools(request.tools, dir);
  // A refusal must come before any call is paid for.
  refuseToOverwrite(
    dir,
    model
      ? Object.values(FILES)
      : [FILES.config, FILES.starters, ...(imported ? [FILES.domain] : [])],
  );

  const tools = imported?.definitions.map((definition) => proposeTool(definition, today)) ?? [];
  const subject = { prompt, sentences: ruleSentences([prompt]), tools, today };
  const name = request.model?.name ?? 'the chosen model';
  const site = { ...subject, dir, imported: imported?.file, model: request.model };
  const drafted = model && (await draftSuite(site, { name, model, signal, notify }));

  // A starter's made-up values would contradict a drafted world, so there only those on words can stand in.
  const guessed = drafted?.world ? [] : tools;
  const starters = drafted?.report.tasks.length
    ? { tasks: [], notes: [] }
    : await starterTasks({ ...subject, tools: guessed });
  const ids = new Set<string>();
  const tasks = starters.tasks.map((task) =>
    generated({ ...task, id: claimId(task.id, ids) }, guessed.some(identifies)),
  );
  const files = writeSuite(dir, {
    [FILES.config]: configFile(subject, { domain: imported && FILES.domain, model: request.model }),
    ...(imported && { [FILES.domain]: domainFile(imported.file, subject) }),
    ...(tasks.length > 0 && { [FILES.starters]: starterFile(tasks) }),
    ...drafted?.files,
  });

  const { lint, values } = await loadSuite(dir, { trusted: true });
  return {
    dir,
    files,
    tools:
      drafted?.world?.tools ??
      tools.map(({ name, effect, reason, unsure, access }) => ({
        name,
        effect,
        reason,
        unsure,
        identifies: access?.key === 'identifies',
        public: access?.key === 'public',
      })),
    variables: values.variables,
    /** The ids of the tasks that were written by rule. */
    tasks: tasks.map(({ id }) => id),
    /** What the linter finds in the prompt, given the proposed effects. */
    findings: lintPrompt([prompt], lint),
    /** What was passed over, and why. */
    notes: [...(imported?.warnings ?? []), ...starters.notes, ...(drafted?.world?.notes ?? [])],
    drafts: drafted?.report,
  };
}

async function readPrompt(path: string, dir: string): Promise<PromptFile> {
  const prompt = await readNamedPrompt(path);
  const { file, text } = prompt;
  if (!text.trim()) throw new SetupError(`${path} is empty. Name the file of the system prompt.`);
  if (text.includes('\0')) throw new SetupError(`${path} is not a text file.`);
  return { ...prompt, file: slashedPath(dir, file) };
}

/** Goes through the loader's own import, so that whatever it reads is read here too. */
function readTools(path: string, dir: string) {
  refuseCode(path);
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
  return { file: slashedPath(dir, path), definitions, warnings };
}
