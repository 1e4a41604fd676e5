import * as vscode from 'vscode';
import { explainError, isOfModel, remedyOf } from '../base/text/setup-error';
import type { Injection, Modality } from '../suite/selection';
import { EDITOR_REMEDIES } from './worker/protocol';

/** What a lens or the panel already knows. From the palette there is none of it. */
export interface Target {
  dir?: string;
  task?: string;
  tasks?: readonly string[];
  persona?: string;
  modality?: Modality;
  injection?: Injection;
  /** A task file, relative to the suite. */
  within?: string;
  run?: string;
  episode?: string;
  /** The number of one of the episode's messages. */
  from?: number;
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
  | 'findCause'
  | 'tryFix'
  | 'acceptFix'
  | 'stop'
  | 'listTools'
  | 'showResult'
  | 'selectModel'
  | 'lintFile'
  | 'reviewPrompt'
  | 'createTests'
  | 'newSuite'
  | 'openRun'
  | 'openSessions'
  | 'importTau2';

/** Registers a command whose errors reach the user as plain messages. */
export function register(name: Name, handler: (target: Target) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(
    `rehearse.${name}`,
    async (given?: Target | vscode.Uri) => {
      try {
        // Menus pass the resource that was clicked.
        await handler(given instanceof vscode.Uri ? { dir: given.fsPath } : (given ?? {}));
      } catch (thrown) {
        showError(thrown);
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

/** False in Restricted Mode, after saying how to leave it. */
export function requireTrust(): boolean {
  if (vscode.workspace.isTrusted) return true;
  const manage = 'Manage Workspace Trust';
  void vscode.window
    .showWarningMessage('Rehearse runs nothing in a workspace that you have not trusted.', manage)
    .then((choice) => choice && vscode.commands.executeCommand('workbench.trust.manage'));
  return false;
}
