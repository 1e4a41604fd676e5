import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { excerpt } from '../base/text/wording';
import type { Budget } from '../models/meter';
import { configIn, suiteAround } from '../suite/find';
import { INJECTIONS, MODALITIES } from '../suite/selection';
import { execute, inert, type Name, type Target } from './register-command';
import type { SuiteState } from './standing';
import type { Suites } from './suites';
import type { Outline } from './worker/outline';

/** A suite with its tools. A command is the moment to ask about its servers, as typing never is. */
export async function pickSuite(
  suites: Suites,
  path: string | undefined,
): Promise<SuiteState | undefined> {
  const state = await chooseSuite(suites, path);
  return state && { ...state, outline: await suites.withServers(state.outline) };
}

/** The suite at `path`, else the one that reads the active file, else the only one, else the user's choice. */
export async function chooseSuite(
  suites: Suites,
  path: string | undefined,
): Promise<SuiteState | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const file = active?.scheme === 'file' ? active.fsPath : undefined;
  const isShared = file && suites.dirs.filter((dir) => suites.reads(dir, file)).length > 1;
  const obvious = path ? suiteAround(path) : file && !isShared && suites.dirOf(file);
  const dir = obvious || (await askForSuite(suites));
  return dir ? suites.refresh(dir) : undefined;
}

async function askForSuite(suites: Suites): Promise<string | undefined> {
  await suites.discover();
  const { dirs } = suites;
  if (dirs.length === 1) return dirs[0];
  if (dirs.length === 0) {
    const ways: { title: string; command: Name }[] = [
      { title: 'Create tests for a prompt', command: 'createTests' },
      { title: 'New suite', command: 'newSuite' },
    ];
    void vscode.window
      .showInformationMessage('This workspace has no rehearse.yaml yet.', ...ways)
      .then((way) => way && execute(way.command, {}));
    return undefined;
  }
  const items = dirs.map((dir) => ({
    dir,
    label: basename(dir),
    // A folder that is itself a root has no relative path, and a file in it has.
    description: vscode.workspace.asRelativePath(join(dir, configIn(dir) ?? '')),
  }));
  return (await vscode.window.showQuickPick(items, { title: 'Which suite?' }))?.dir;
}

export async function pickTask(
  { tasks }: Outline,
  persona: string | undefined,
): Promise<string | undefined> {
  const items = tasks.map(({ id, location, summary }) => ({
    label: id,
    description: location.file,
    detail: summary && excerpt(summary),
  }));
  const title = persona ? `Which task should ${persona} play?` : 'Which task?';
  return (await vscode.window.showQuickPick(items, { title, matchOnDetail: true }))?.label;
}

/** Nothing is spent before the user has seen what it may come to. Gives the estimate that they agreed to. */
export async function agreeToCost<Estimate extends { maxCalls: number; lines: string[] }>(
  question: string,
  button: string,
  estimateFor: (maxCalls?: number) => Promise<Estimate>,
  limit?: number,
): Promise<Estimate | undefined> {
  const estimate = await estimateFor(limit);
  const options = { modal: true, detail: inert(estimate.lines.join('\n\n')) };
  const choices = estimate.maxCalls > 0 ? [button, 'Set a limit…'] : [button];
  const choice = await vscode.window.showInformationMessage(question, options, ...choices);
  if (choice === button) return estimate;
  const maxCalls = choice && (await askForCalls(estimate.maxCalls));
  return maxCalls ? agreeToCost(question, button, estimateFor, maxCalls) : undefined;
}

/** A limit on cost needs prices. Without them it is on calls. */
export async function askForLimit({ cost }: { cost: number | null }): Promise<Budget | undefined> {
  if (cost === null) {
    const maxCalls = await askForCalls();
    return maxCalls ? { maxCalls } : undefined;
  }
  const typed = await vscode.window.showInputBox({
    title: 'Set a limit',
    prompt: 'Stop before spending more than how many dollars?',
    validateInput: (text) => (Number(text) > 0 ? undefined : 'Give a number above 0.'),
  });
  return typed === undefined ? undefined : { maxCost: Number(typed) };
}

function askForCalls(usual?: number): Promise<number | undefined> {
  return askForNumber('Set a limit', 'Stop after how many model calls?', usual);
}

export async function askForNumber(title: string, prompt: string, usual?: number) {
  const typed = await vscode.window.showInputBox({
    title,
    prompt,
    value: usual?.toString(),
    validateInput: (text) =>
      Number(text) > 0 && Number.isInteger(Number(text))
        ? undefined
        : 'Give a whole number above 0.',
  });
  return typed === undefined ? undefined : Number(typed);
}

const INJECTED = {
  none: 'The prompt as it is',
  persona: "Adds the persona's facts, once the customer is identified",
  context: 'Adds what the conversation shows of the customer, at each turn',
};

/** The choices on each axis of a condition. */
export function axisItems({ personas, voice }: Outline) {
  return {
    personas: personas.map(({ id, description }) => ({
      label: id,
      description: description && excerpt(description),
    })),
    modalities: MODALITIES.map((label) => ({
      label,
      description: label === 'voice' ? (voice?.backend ?? 'simulated') : undefined,
    })),
    injections: INJECTIONS.map((label) => ({ label, description: INJECTED[label] })),
  };
}

export async function pickCondition(outline: Outline): Promise<Target | undefined> {
  const { personas, modalities, injections } = axisItems(outline);
  const { showQuickPick } = vscode.window;
  const persona = await showQuickPick(personas, { title: 'Which persona? (1/3)' });
  const modality =
    persona && (await showQuickPick(modalities, { title: 'In text or by voice? (2/3)' }));
  const injection =
    modality && (await showQuickPick(injections, { title: 'What is injected? (3/3)' }));
  return (
    injection && { persona: persona.label, modality: modality.label, injection: injection.label }
  );
}

export async function pickFolder(
  options: Pick<vscode.OpenDialogOptions, 'title' | 'openLabel'>,
): Promise<string | undefined> {
  const onlyFolders = { canSelectFiles: false, canSelectFolders: true };
  return (await vscode.window.showOpenDialog({ ...options, ...onlyFolders }))?.[0]?.fsPath;
}
