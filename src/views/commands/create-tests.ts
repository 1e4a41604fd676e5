import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { readTextFile } from '../../base/input-file';
import { normalise } from '../../base/text/decode';
import { inAnyCase } from '../../base/text/paths';
import { SetupError } from '../../base/text/setup-error';
import { count, excerpt } from '../../base/text/wording';
import { overridesOf } from '../../models/access';
import { choose, OFFLINE } from '../../models/endpoints';
import { isCode, noPromptIn, promptsIn, splitName } from '../../prompt/in-file';
import { nameOf } from '../../prompt/prompt';
import type { AgentModel } from '../../suite/edit-config';
import { isLikelyPrompt, kindOfFile } from '../../suite/find';
import type { Scaffolded } from '../../workflows/scaffold/scaffold';
import { refuseCode } from '../../workflows/scaffold/tool-file';
import type { Keys } from '../keys';
import { reveal, uriOf } from '../locations';
import { withCancelButton } from '../progress';
import { execute, inert, register, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import { askForFolder, openNewSuite } from './new-suite';
import { askForModel } from './select-model';

const OTHER_FILE = 'Another file…';
const MAX_OFFERED = 30;

export function activateCreateTests(suites: Suites, runs: Runs, keys: Keys): vscode.Disposable[] {
  return [
    register('createTests', async ({ dir: clicked }) => {
      const prompt = requireTrust() && (await promptAt(clicked));
      if (!prompt) return;
      const title = `Create tests for ${vscode.workspace.asRelativePath(prompt)}`;
      const tools = await askForTools(title);
      const drafter = tools && (await askForDrafter(title, runs, keys));
      const dir = drafter && (await askForFolder(title, dirname(prompt), 'rehearse'));
      if (!tools || !drafter || !dir) return;

      const chosen = choose(drafter.model && { ...drafter.model }, overridesOf());
      const endpoint = chosen === OFFLINE ? undefined : chosen;
      const request = { dir, prompt, tools: tools.path, model: endpoint && drafter.model };
      const input = { request, endpoint, key: endpoint && (await keys.keyFor(endpoint)) };
      const made = await withCancelButton('Writing tests', (options) =>
        runs.alone('scaffold', input, options),
      );
      if (!made) return;
      await openNewSuite(suites, dir, made.files);
      await tellOf(made, prompt);
    }),
  ];
}

/** The file that was clicked, else the one being edited if it looks like a prompt, else the user's choice. */
async function promptAt(clicked: string | undefined): Promise<string | undefined> {
  const active = vscode.window.activeTextEditor?.document;
  const open = active?.uri.fsPath ?? '';
  const isPrompt =
    isLikelyPrompt(open) ||
    (isCode(open) && (await promptsIn(open, normalise(active?.getText() ?? ''))).length > 0);
  const typed = clicked ?? (isPrompt ? open : await askForPrompt(open));
  if (!typed) return undefined;
  const { path, name } = splitName(typed);
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.fsPath === path);
  // The suite reads it from disk.
  if (document?.isUntitled || document?.isDirty)
    throw new SetupError('Save the prompt first, so that the suite can point at it.');
  if (name !== undefined) return typed;
  const found = await promptsIn(path, readTextFile(path));
  const items = found.map((one) => ({
    label: one.part?.name ?? '',
    detail: inert(excerpt(one.text)),
    typed: nameOf(one),
  }));
  if (items.length === 0) throw new SetupError(noPromptIn(basename(path)));
  const options = { title: 'Create tests', placeHolder: 'Which of its prompts?' };
  return (items.length > 1 ? await vscode.window.showQuickPick(items, options) : items[0])?.typed;
}

async function askForPrompt(active: string | undefined): Promise<string | undefined> {
  const found = await vscode.workspace.findFiles(
    inAnyCase('**/*{prompt,instructions,policy,system}*'),
    '**/node_modules/**',
  );
  const likely = found
    .map(({ fsPath }) => fsPath)
    .filter(isLikelyPrompt)
    .sort();
  const item = (path: string, description?: string) => ({
    label: vscode.workspace.asRelativePath(path),
    description,
    path,
  });
  const items = [
    ...likely.slice(0, MAX_OFFERED).map((path) => item(path)),
    ...(active && !kindOfFile(active) ? [item(active, 'open in the editor')] : []),
  ];
  const picked = await vscode.window.showQuickPick([...items, { label: OTHER_FILE, path: '' }], {
    title: 'Create tests',
    placeHolder: "Which file is the agent's system prompt?",
  });
  return picked && (picked.path || browse('Choose the prompt'));
}

async function askForTools(title: string): Promise<{ path?: string } | undefined> {
  const likely = await vscode.workspace.findFiles(
    '**/*{[tT]ool,[fF]unction}*.{json,yaml,yml}',
    '**/node_modules/**',
    MAX_OFFERED,
  );
  const other = { label: OTHER_FILE, path: undefined };
  const items = [
    ...likely
      .filter(({ fsPath }) => !kindOfFile(fsPath))
      .map((uri) => ({ label: vscode.workspace.asRelativePath(uri), path: uri.fsPath })),
    other,
    { label: 'No tools', description: 'A model can design them from the prompt', path: undefined },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: "Which file has the agent's OpenAI tool definitions?",
  });
  if (picked !== other) return picked;
  const path = await browse('Choose the tools');
  if (path) refuseCode(path);
  return path ? { path } : undefined;
}

async function askForDrafter(
  title: string,
  runs: Runs,
  keys: Keys,
): Promise<{ model?: AgentModel } | undefined> {
  const byRule = {
    label: 'Starter tasks only',
    detail: 'Written by rule. It needs no model and no key.',
  };
  const drafted = {
    label: 'Let a model draft tasks, rules and tools',
    detail: "It takes a few calls for every 20 sentences. That model becomes the suite's.",
  };
  const picked = await vscode.window.showQuickPick([byRule, drafted], { title });
  if (picked !== drafted) return picked && {};
  return askForModel(runs, keys);
}

async function browse(openLabel: string): Promise<string | undefined> {
  return (await vscode.window.showOpenDialog({ title: openLabel, openLabel }))?.[0]?.fsPath;
}

async function tellOf(
  { dir, files, tasks, drafts, notes }: Scaffolded,
  prompt: string,
): Promise<void> {
  const domain = files.find((file) => kindOfFile(file) === 'domain');
  const { world, rules = [], tasks: drafted = [], leftOut = [], failures = [] } = drafts ?? {};
  const written = [
    ...(rules.length > 0 ? [count(rules.length, 'rule')] : []),
    count(tasks.length + drafted.length, 'task'),
  ];
  const message = [
    `Wrote ${written.join(' and ')} for ${vscode.workspace.asRelativePath(prompt)}.`,
    world && domain && 'The model also wrote what the tools do.',
    !world && domain && "The tools' effects are guesses, and decide which calls need consent.",
    rules.length + drafted.length > 0 && 'Read the drafts before you trust them.',
    leftOut.length > 0 && `${count(leftOut.length, 'draft')} could not be used.`,
    ...failures,
    ...notes,
  ];
  const open = (title: string, file?: string) =>
    file ? [{ title, act: () => reveal(uriOf(dir, file)) }] : [];
  const hunt = { title: 'Hunt for failures', act: () => execute('hunt', { dir }) };
  const choice = await vscode.window.showInformationMessage<{ title: string; act(): unknown }>(
    inert(message.filter(Boolean).join(' ')),
    ...(rules.length + drafted.length > 0 ? [hunt] : []),
    ...open(
      'Read the rules',
      files.find((file) => kindOfFile(file) === 'rules'),
    ),
    ...open(world ? 'Read the tools' : 'Review the effects', domain),
  );
  await choice?.act();
}
