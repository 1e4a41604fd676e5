import { resolve } from 'node:path';
import type { Finding } from '../../base/text/finding';
import type { ChatModel } from '../../models/chat-model';
import { lintPrompt } from '../../prompt/lint';
import { refuseToOverwrite, writeSuite } from '../../store/new-suite';
import type { EffectGuess } from '../../suite/domain/guess-effect';
import type { AgentModel } from '../../suite/edit-config';
import { loadSuite } from '../../suite/load';
import { type Drafting, draftTasks } from './drafts';
import { configFile } from './files';
import { domainFile } from './files/domain';
import { draftsFile, starterFile } from './files/tasks';
import { readPrompt, readTools } from './inputs';
import { placeholdersIn } from './placeholders';
import { type PromptRule, rulesOf } from './prompt';
import { starterTasks } from './starters';
import { claimId, generated, knowing, type WrittenTask } from './task';
import { identifies, proposeTool } from './tools';
import { withScratchSuite } from './vet';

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

export interface ScaffoldOptions {
  /** Drafts tasks for the prompt's rules. */
  model?: ChatModel;
  /** Ends the drafting. The suite is still written. */
  signal?: AbortSignal;
  notify?: (message: string) => void;
}

/** Plain data, which can cross to another thread. Files are named from `dir`. */
export interface Scaffolded {
  dir: string;
  files: string[];
  tools: (EffectGuess & { name: string; identifies: boolean; public: boolean })[];
  variables: Record<string, string>;
  /** The ids of the tasks that were written by rule. */
  tasks: string[];
  /** What the linter finds in the prompt, given the proposed effects. */
  findings: Finding[];
  /** What was passed over, and why. */
  notes: string[];
  drafts?: Omit<Drafting, 'tasks' | 'knows'> & {
    tasks: (PromptRule & { id: string })[];
    untested: PromptRule[];
  };
}

/** Writes a suite for a prompt and tools that exist. Bad input is a `SetupError`, and writes nothing. */
export async function scaffoldSuite(
  request: ScaffoldRequest,
  { model, signal = new AbortController().signal, notify = () => {} }: ScaffoldOptions = {},
): Promise<Scaffolded> {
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
  const placeholders = placeholdersIn(prompt, today);
  const read = rulesOf(prompt);
  const rules = read.rules.map(({ rule }) => rule);
  const author = request.model?.name ?? 'the chosen model';
  const subject = { prompt: read, tools, today };
  const { starters, drafting } = await withScratchSuite(tools, today, async (vet) => ({
    starters: await starterTasks(tools, read, today, vet),
    drafting: model && (await draftTasks(subject, { name: author, model, signal, notify, vet })),
  }));

  const ids = new Set<string>();
  const settled = (task: WrittenTask) => ({
    ...generated(task, tools.some(identifies)),
    id: claimId(task.id, ids),
  });
  const tasks = starters.tasks.map((task) => settled(knowing(task, drafting?.knows ?? {})));
  const drafted = drafting?.tasks.map(({ task, rule }) => ({ task: settled(task), rule })) ?? [];
  const drafts = drafted.map(({ task }) => task);
  const untested = rules.filter((rule) => !drafted.some((draft) => draft.rule === rule));
  const files = writeSuite(dir, {
    [FILES.config]: configFile({
      prompt: prompt.file,
      domain: imported && FILES.domain,
      placeholders,
      today,
      model: request.model,
    }),
    ...(imported && { [FILES.domain]: domainFile(imported.file, tools, today) }),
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
    tasks: tasks.map(({ id }) => id),
    findings: lintPrompt([prompt], lint),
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
