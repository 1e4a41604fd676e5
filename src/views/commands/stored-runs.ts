import { basename } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../base/text/wording';
import type { RunHeader } from '../../events/events';
import { showShard } from '../../events/matrix';
import { FORMATS, type Format } from '../../formats/reports/formats';
import { describeModel, OFFLINE } from '../../models/endpoints';
import { deleteRun, listHeaders } from '../../store/runs';
import type { Panel } from '../panel/panel';
import { inert, register, type Target } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';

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

export function activateStoredRuns(suites: Suites, runs: Runs, panel: Panel): vscode.Disposable[] {
  const chosen = async ({ dir, run }: Target, title: string) =>
    dir && run ? { dir, run } : pickRun(suites, title);
  return [
    register('openRun', async () => {
      const picked = await pickRun(suites, 'Open run');
      if (picked) await panel.showStored(picked.dir, picked.run);
    }),

    register('deleteRun', async (target) => {
      const picked = await chosen(target, 'Delete run');
      if (!picked) return;
      const { dir, run } = picked;
      if (runs.live.some(({ header }) => header?.id === run))
        throw new Error('That run is under way. Stop it first.');
      const detail = 'Its conversations and results will be gone for good. Cached answers stay.';
      const question = inert(`Delete the run ${run}?`);
      if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Delete')))
        return;
      await deleteRun(dir, run);
      panel.forget(run);
      if (suites.known(dir)) await suites.refresh(dir, { runsOnly: true });
    }),

    register('exportReport', async (target) => {
      const picked = await chosen(target, 'Export report');
      const formats = Object.keys(FORMATS).map((label) => ({ label: label as Format }));
      const format =
        picked &&
        (await vscode.window.showQuickPick(formats, { title: 'In which format?' }))?.label;
      if (!picked || !format) return;
      const folder = vscode.Uri.file(picked.dir);
      const file = await vscode.window.showSaveDialog({
        defaultUri: vscode.Uri.joinPath(folder, `report.${FORMATS[format]}`),
      });
      if (!file) return;
      const root = (vscode.workspace.getWorkspaceFolder(folder)?.uri ?? folder).fsPath;
      await vscode.workspace.fs.writeFile(
        file,
        Buffer.from(await suites.read('report', { ...picked, format, root })),
      );
      void vscode.window.showInformationMessage(
        inert(`Wrote ${vscode.workspace.asRelativePath(file)}.`),
      );
    }),
  ];
}

async function pickRun(
  suites: Suites,
  title: string,
): Promise<{ dir: string; run: string } | undefined> {
  const items = (await storedRuns(suites)).map(({ dir, header }) => ({
    dir,
    run: header.id,
    label: labelOf(header),
    description: `${count(header.episodes, 'episode')} · ${basename(dir)} · ${new Date(header.startedAt).toLocaleString()}`,
  }));
  const placeHolder = items.length > 0 ? 'Which run?' : 'This workspace has no stored runs yet.';
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder,
    matchOnDescription: true,
  });
  return picked && { dir: picked.dir, run: picked.run };
}

function labelOf(header: RunHeader): string {
  const { recorded, models } = header;
  if (recorded) return `Scored ${recorded.file}`;
  return `${kindOf(header)} on ${describeModel(models.agent ?? OFFLINE)}`;
}

function kindOf({ sweep, replay, proposal }: RunHeader): string {
  if (sweep) return sweep.shard ? `Shard ${showShard(sweep.shard)}` : 'Sweep';
  if (replay) return 'Replay';
  return proposal ? 'Tried a fix' : 'Ran';
}
