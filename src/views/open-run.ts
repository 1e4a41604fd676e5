import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { RunHeader } from '../events/events';
import { describeModel } from '../models/endpoints';
import { listHeaders } from '../store/run-reader';
import { count } from '../text/wording';
import { register } from './commands';
import type { Panel } from './panel';
import type { Suites } from './suites';

/** Runs lie in suites, or, if a file was scored outside any, in the folder where that was done. */
export async function storedRuns(suites: Suites): Promise<{ dir: string; header: RunHeader }[]> {
  const roots = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const stores = await vscode.workspace.findFiles('**/.rehearse/.gitignore', '**/node_modules/**');
  const elsewhere = stores.map((uri) => vscode.Uri.joinPath(uri, '..', '..').fsPath);
  const runs = await Promise.all(
    [...new Set([...suites.dirs, ...roots, ...elsewhere])].map(async (dir) =>
      (await listHeaders(dir)).map((header) => ({ dir, header })),
    ),
  );
  return runs.flat().sort((a, b) => b.header.id.localeCompare(a.header.id));
}

export function activateOpenRun(suites: Suites, panel: Panel): vscode.Disposable[] {
  return [
    register('openRun', async () => {
      const items = (await storedRuns(suites)).map(
        ({ dir, header: { id, startedAt, recorded, models, episodes } }) => ({
          dir,
          id,
          label: recorded
            ? `Scored ${recorded.file}`
            : `Ran on ${describeModel(models.agent ?? 'offline')}`,
          description: `${count(episodes, 'episode')} · ${basename(dir)} · ${new Date(startedAt).toLocaleString()}`,
        }),
      );
      const placeHolder =
        items.length > 0 ? 'Which run?' : 'This workspace has no stored runs yet.';
      const run = await vscode.window.showQuickPick(items, {
        title: 'Open run',
        placeHolder,
        matchOnDescription: true,
      });
      if (run) await panel.showStored(run.dir, run.id);
    }),
  ];
}
