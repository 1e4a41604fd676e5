import * as vscode from 'vscode';
import { Engine } from '../engine/engine';
import { count } from '../text/wording';
import { inert, register } from './commands';
import { askForFolder, openNewSuite } from './new-suite';
import type { Suites } from './suites';

const title = 'Import from tau2-bench';

export function activateImport(workerScript: string, suites: Suites): vscode.Disposable[] {
  return [
    register('importTau2', async () => {
      const options = {
        title: "tau2-bench's folder, or its data/tau2/domains",
        canSelectFiles: false,
        canSelectFolders: true,
      };
      const [data] = (await vscode.window.showOpenDialog(options)) ?? [];
      const domain =
        data &&
        (await vscode.window.showQuickPick(['retail', 'telecom', 'telecom-workflow'], {
          title,
          placeHolder: 'Which domain?',
        }));
      const dir = domain && (await askForFolder(title, undefined, `tau2-${domain}`));
      if (!dir) return;

      const engine = new Engine(workerScript);
      const importing = engine
        .ask('importTau2', { data: data.fsPath, domain, dir })
        .finally(() => engine.dispose());
      const progress = {
        title: `Importing ${domain}…`,
        location: vscode.ProgressLocation.Notification,
      };
      const { files, tasks, notes, problems } = await vscode.window.withProgress(
        progress,
        () => importing,
      );
      await openNewSuite(suites, dir, files);
      const tell =
        problems.length > 0
          ? vscode.window.showWarningMessage
          : vscode.window.showInformationMessage;
      void tell(inert([`Imported ${count(tasks, 'task')}.`, ...problems, ...notes].join(' ')));
    }),
  ];
}
