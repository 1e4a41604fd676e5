import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { createSuite } from '../../store/new-suite';
import { kindOfFile } from '../../suite/find';
import { uriOf } from '../locations';
import { pickFolder } from '../pickers';
import { register } from '../register-command';
import type { Suites } from '../suites';

const TITLE = 'New suite';
const ABOUT: Record<string, string> = {
  blank: 'A prompt, three tools and two tasks, to make your own',
  'map-task': 'A guide describes a route, and a follower draws it',
  module: 'Tools written in TypeScript',
  retail: 'A shop: cancellations, returns and exchanges',
  telecom: 'A carrier: plans, bills, and faults that the customer helps to fix',
};

export function activateNewSuite(templatesDir: string, suites: Suites): vscode.Disposable[] {
  return [
    register('newSuite', async ({ dir: parent }) => {
      const templates = readdirSync(templatesDir).map((label) => ({ label, detail: ABOUT[label] }));
      const template = await vscode.window.showQuickPick(templates, {
        title: TITLE,
        placeHolder: 'Start from',
      });
      const dir = template && (await askForFolder(TITLE, parent, 'rehearse'));
      if (dir) await openNewSuite(suites, dir, createSuite(templatesDir, template.label, dir));
    }),
  ];
}

export async function openNewSuite(
  suites: Suites,
  dir: string,
  files: readonly string[],
): Promise<void> {
  void suites.refresh(dir);
  const tasks = files.find((file) => kindOfFile(file) === 'task');
  if (tasks) await vscode.window.showTextDocument(uriOf(dir, tasks), { preview: false });
}

/** A folder to make the suite in: below `parent` or the workspace, or anywhere if there is none. */
export async function askForFolder(
  title: string,
  parent: string | undefined,
  suggested: string,
): Promise<string | undefined> {
  const roots = vscode.workspace.workspaceFolders ?? [];
  if (!parent && roots.length === 0) return pickFolder({ title, openLabel: 'Create here' });
  const root =
    parent ??
    (roots.length === 1 ? roots[0] : await vscode.window.showWorkspaceFolderPick())?.uri.fsPath;
  const name =
    root &&
    (await vscode.window.showInputBox({
      title,
      prompt: `The suite's folder, inside ${root}`,
      value: suggested,
    }));
  return root && name !== undefined ? resolve(root, name) : undefined;
}
