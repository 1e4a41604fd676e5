import * as vscode from 'vscode';
import { explainError, isOfModel, remedyOf } from '../base/text/setup-error';
import type { Injection, Modality, Selection } from '../suite/selection';
import { EDITOR_REMEDIES } from './worker/protocol';

/** What a lens or the panel already knows. From the palette there is none of it. */
export interface Target {
  dir?: string;
  task?: string;
  /** What a sweep is to play, in place of asking. */
  selection?: Selection;
  persona?: string;
  modality?: Modality;
  injection?: Injection;
  /** A task file, relative to the suite. */
  within?: string;
  run?: string;
  episode?: string;
  /** The number of one of the episode's messages. */
  from?: number;
  /** A place in the prompt. */
  at?: { file: string; line: number; column: number };
}

export type Name =
  | 'runEpisode'
  | 'runByVoice'
  | 'runEpisodeWith'
  | 'runAll'
  | 'runSweep'
  | 'resumeSweep'
  | 'deleteRun'
  | 'exportReport'
  | 'compare'
  | 'replay'
  | 'takeOver'
  | 'saveAsTask'
  | 'hunt'
  | 'showCoverage'
  | 'hideCoverage'
  | 'mutate'
  | 'draftRule'
  | 'findCause'
  | 'tryFix'
  | 'runAgain'
  | 'rerunFailed'
  | 'resumeRun'
  | 'compareRuns'
  | 'pinBaseline'
  | 'unpinBaseline'
  | 'showOlderRuns'
  | 'stop'
  | 'listTools'
  | 'showResult'
  | 'selectModel'
  | 'lintFile'
  | 'reviewPrompt'
  | 'createTests'
  | 'newSuite'
  | 'openRun'
  | 'scoreLogs'
  | 'openSessions'
  | 'importTau2';

const DOUBLE_CLICK_MS = 1000;

/** Registers a command whose errors reach the user as plain messages. A tree also passes its selection. */
export function register(
  name: Name,
  handler: (target: Target, selected: readonly Target[]) => unknown,
): vscode.Disposable {
  const startedAt = new Map<string, number>();
  return vscode.commands.registerCommand(
    `rehearse.${name}`,
    async (given?: Target | vscode.Uri, selected?: unknown) => {
      // Menus pass the resource that was clicked.
      const target = given instanceof vscode.Uri ? { dir: given.fsPath } : (given ?? {});
      const key = JSON.stringify(target);
      if (Date.now() - (startedAt.get(key) ?? 0) < DOUBLE_CLICK_MS) return;
      startedAt.set(key, Date.now());
      try {
        await handler(target, Array.isArray(selected) ? selected : []);
      } catch (thrown) {
        showError(thrown, { dir: target.dir, retry: () => execute(name, target) });
      } finally {
        startedAt.delete(key);
      }
    },
  );
}

/** Offers the error's remedy as a button. `dir` is the suite that it came from, and `retry` does the failed work again. */
export function showError(
  thrown: unknown,
  { dir, retry }: { dir?: string; retry?: () => unknown } = {},
): void {
  const remedy = remedyOf(thrown);
  const needsModel = isOfModel(thrown) || remedy === 'name-model' || remedy === 'use-same-model';
  const buttons = [
    ...(retry && remedy === 'try-again' ? [{ title: 'Retry', act: retry }] : []),
    ...(needsModel ? [{ title: 'Select model', act: () => execute('selectModel', { dir }) }] : []),
  ];
  void vscode.window
    .showErrorMessage(inert(explainError(thrown, EDITOR_REMEDIES)), ...buttons)
    .then((button) => button?.act());
}

export function commandFor(
  name: Name,
  title: string,
  target: Target,
  tooltip?: string,
): vscode.Command {
  return { command: `rehearse.${name}`, title, tooltip, arguments: [target] };
}

export function execute(name: Name, target: Target): Thenable<unknown> {
  return vscode.commands.executeCommand(`rehearse.${name}`, target);
}

/** Notifications turn `[text](command:…)` into a link, and messages quote the suite's text. */
export function inert(message: string): string {
  return message.replaceAll('](', '] (');
}

/** The same for a hover. VS Code makes each space of escaped text one at which no line can break. */
export function plainText(text: string): vscode.MarkdownString {
  const { value } = new vscode.MarkdownString().appendText(text);
  return new vscode.MarkdownString(value.replace(/(?<=\S)&nbsp;/g, ' '));
}

/** False in Restricted Mode, after saying how to leave it. */
export function requireTrust(): boolean {
  if (vscode.workspace.isTrusted) return true;
  const manage = 'Manage Workspace Trust';
  void vscode.window
    .showWarningMessage('Rehearse runs nothing in a workspace that you have not trusted.', manage)
    .then((choice) => choice && vscode.commands.executeCommand('workbench.trust.manage'));
  return false;
}
