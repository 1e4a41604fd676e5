import * as vscode from 'vscode';
import type { Panel } from '../panel/panel';
import { pickFolder } from '../pickers';
import { inert, register } from '../register-command';
import type { Runs } from '../runs';

export function activateOpenSessions(runs: Runs, panel: Panel): vscode.Disposable[] {
  return [
    register('openSessions', async () => {
      const path = await pickFolder({ title: "A folder of ALMANAC's sessions" });
      if (!path) return;
      const dir = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? path;
      const { run, problems } = await runs.alone('importSessions', { path, dir });
      if (problems.length > 0) void vscode.window.showWarningMessage(inert(problems.join(' ')));
      await panel.show({ dir, run });
    }),
  ];
}
