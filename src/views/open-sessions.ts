import * as vscode from 'vscode';
import { Engine } from '../engine/engine';
import { inert, register } from './commands';
import type { Panel } from './panel';

export function activateOpenSessions(workerScript: string, panel: Panel): vscode.Disposable[] {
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
      const engine = new Engine(workerScript);
      const { run, problems } = await engine
        .ask('importSessions', { path: folder.fsPath, dir })
        .finally(() => engine.dispose());
      if (problems.length > 0) void vscode.window.showWarningMessage(inert(problems.join(' ')));
      await panel.showStored(dir, run);
    }),
  ];
}
