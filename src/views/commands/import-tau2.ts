import * as vscode from 'vscode';
import { count } from '../../base/text/wording';
import { pickFolder } from '../pickers';
import { inert, register } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import { askForFolder, openNewSuite } from './new-suite';

const TITLE = 'Import from tau2-bench';

export function activateImport(suites: Suites, runs: Runs): vscode.Disposable[] {
  return [
    register('importTau2', async () => {
      const data = await pickFolder({ title: "tau2-bench's folder, or its data/tau2/domains" });
      const domain =
        data &&
        (await vscode.window.showQuickPick(['retail', 'telecom', 'telecom-workflow'], {
          title: TITLE,
          placeHolder: 'Which domain?',
        }));
      const dir = domain && (await askForFolder(TITLE, undefined, `tau2-${domain}`));
      if (!dir) return;

      const progress = {
        title: `Importing ${domain}…`,
        location: vscode.ProgressLocation.Notification,
      };
      const { files, tasks, notes, problems } = await vscode.window.withProgress(progress, () =>
        runs.alone('importTau2', { data, domain, dir }),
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
