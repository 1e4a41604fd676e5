import * as vscode from 'vscode';
import type { Panel } from '../panel/panel';
import { inert, register } from '../register-command';
import type { Runs } from '../runs';

export function activateOpenSessions(runs: Runs, panel: Panel): vscode.Disposable[] {
  return [
    register('openSessions', async () => {
      const options = {
        title: "A folder of ALMANAC's sessions",
        canSelectFiles: false,
        canSelectFolders: true,
      };
      const [folder] = (await vscode.window.showOpenDialog(options)) ?? [];
      if (!folder) return;
      const dir = (vscode.workspace.workspaceFolders?.[0]?.uri ?? folder).fsPath;
      const { run, problems } = await runs.alone('importSessions', { path: folder.fsPath, dir });
      if (problems.length > 0) void vscode.window.showWarningMessage(inert(problems.join(' ')));
      await panel.show({ dir, run });
    }),
  ];
}
