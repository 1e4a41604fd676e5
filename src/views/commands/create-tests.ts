import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { overridesOf } from '../../models/access';
import { choose, OFFLINE } from '../../models/endpoints';
import type { AgentModel } from '../../suite/edit-config';
import { kindOfFile } from '../../suite/find';
import type { Scaffolded } from '../../workflows/scaffold/scaffold';
import type { Keys } from '../keys';
import { reveal, uriOf } from '../locations';
import { withCancelButton } from '../progress';
import { inert, register, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import { askForFolder, openNewSuite } from './new-suite';
import { askForModel } from './select-model';

const TITLE = 'Create tests for this prompt';
const MAX_OFFERED = 30;

export function activateCreateTests(suites: Suites, runs: Runs, keys: Keys): vscode.Disposable[] {
  return [
    register('createTests', async ({ dir: clicked }) => {
      const prompt = requireTrust() && (await promptAt(clicked));
      const tools = prompt && (await askForTools());
      const drafter = tools && (await askForDrafter(keys));
      const dir = prompt && drafter && (await askForFolder(TITLE, dirname(prompt), 'rehearse'));
      if (!prompt || !tools || !drafter || !dir) return;

      const chosen = choose(drafter.model && { ...drafter.model }, overridesOf());
      const endpoint = chosen === OFFLINE ? undefined : chosen;
      const request = { dir, prompt, tools: tools.path, model: endpoint && drafter.model };
      const input = { request, endpoint, key: endpoint && (await keys.keyFor(endpoint)) };
      const made = await withCancelButton('Writing tests', (options) =>
        runs.alone('scaffold', input, options),
      );
      if (!made) return;
      await openNewSuite(suites, dir, made.files);
      await tellOf(made);
    }),
  ];
}

/** The file that was clicked, else the one being edited, else the user's choice. The suite reads it from disk. */
async function promptAt(clicked: string | undefined): Promise<string | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (!clicked && !document) return browse('Choose the prompt');
  const path = clicked ?? document?.uri.fsPath;
  if (document && document.uri.fsPath === path && (document.isUntitled || document.isDirty))
    throw new SetupError('Save the prompt first, so that the suite can point at it.');
  return path;
}

async function askForTools(): Promise<{ path?: string } | undefined> {
  const likely = await vscode.workspace.findFiles(
    '**/*{[tT]ool,[fF]unction}*.{json,yaml,yml}',
    '**/node_modules/**',
    MAX_OFFERED,
  );
  const other = { label: 'Another file…', path: undefined };
  const items = [
    ...likely
      .filter(({ fsPath }) => !kindOfFile(fsPath))
      .map((uri) => ({ label: vscode.workspace.asRelativePath(uri), path: uri.fsPath })),
    other,
    { label: 'No tools', path: undefined },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder: "Which file has the agent's OpenAI tool definitions?",
  });
  if (picked !== other) return picked;
  const path = await browse('Choose the tools');
  return path ? { path } : undefined;
}

async function askForDrafter(keys: Keys): Promise<{ model?: AgentModel } | undefined> {
  const byRule = {
    label: 'Starter tasks only',
    detail: 'Written by rule. It needs no model and no key.',
  };
  const drafted = {
    label: 'Also let a model draft tasks',
    detail:
      "One for each rule of the prompt, at up to two calls for every ten sentences. It becomes the suite's model.",
  };
  const picked = await vscode.window.showQuickPick([byRule, drafted], { title: TITLE });
  if (picked !== drafted) return picked && {};
  const model = await askForModel(keys);
  return model && { model };
}

async function browse(openLabel: string): Promise<string | undefined> {
  return (await vscode.window.showOpenDialog({ title: TITLE, openLabel }))?.[0]?.fsPath;
}

async function tellOf({ dir, files, tasks, drafts, notes }: Scaffolded): Promise<void> {
  const domain = files.find((file) => kindOfFile(file) === 'domain');
  const message = [
    `Wrote ${count(tasks.length + (drafts?.tasks.length ?? 0), 'task')}.`,
    ...(domain ? ["The tools' effects are guesses, and decide which calls need consent."] : []),
    ...(drafts?.failures ?? []),
    ...notes,
  ];
  const choices = domain ? ['Review the effects'] : [];
  const choice = await vscode.window.showInformationMessage(inert(message.join(' ')), ...choices);
  if (choice && domain) await reveal(uriOf(dir, domain));
}
