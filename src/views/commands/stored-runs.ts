import { basename } from 'node:path';
import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { FORMATS, type Format } from '../../formats/reports/formats';
import { deleteRun, listRuns, pinRun } from '../../store/runs';
import type { Panel } from '../panel/panel';
import { chooseSuite } from '../pickers';
import { inert, register, type Target } from '../register-command';
import type { Runs } from '../runs';
import { showAbout, showEdit, showTasks, showTitle } from '../runs-view/wording';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import type { RunRow } from '../worker/run-rows';

const MAX_OFFERED = 100;
const MAX_NAMED = 5;

type Picked = RunRow & { dir: string };

/** What can be done with a stored run, from the Runs view, the panel or the palette. */
export function activateStoredRuns(
  suites: Suites,
  stores: Stores,
  runs: Runs,
  panel: Panel,
): vscode.Disposable[] {
  /** Waits until each has been counted. */
  async function rowsOf(dir: string, limit: number): Promise<Picked[]> {
    const { rows } = await suites.read('runRows', { dir, limit });
    if (rows.some(({ counts, problem }) => !counts && !problem)) return rowsOf(dir, limit);
    return rows.map((row) => ({ ...row, dir }));
  }

  async function pick(title: string, dirs = stores.dirs, but?: string) {
    const items = Promise.all(dirs.map((dir) => rowsOf(dir, MAX_OFFERED))).then((all) =>
      all
        .flat()
        .filter(({ run }) => run !== but)
        .sort((a, b) => (b.startedAt ?? '').localeCompare(a.startedAt ?? ''))
        .map((row) => itemOf(row, all.filter(({ length }) => length > 0).length > 1)),
    );
    const placeHolder = `Which run? Any beyond the newest ${MAX_OFFERED} are in the Runs view.`;
    const options = { title, placeHolder, matchOnDescription: true, matchOnDetail: true };
    return (await vscode.window.showQuickPick(items, options))?.row;
  }

  const chosen = async ({ dir, run }: Target, title: string) =>
    dir && run ? { dir, run } : pick(title);

  async function pin(dir: string, run: string | undefined): Promise<void> {
    await pinRun(dir, run);
    await stores.read(dir);
  }

  return [
    register('openRun', async () => {
      const picked = await pick('Open run');
      if (picked) await panel.show({ dir: picked.dir, run: picked.run });
    }),

    register('compare', async ({ dir, run }) => {
      const where = run ? dir : (await chooseSuite(suites, dir))?.outline.dir;
      if (where) await panel.compare(where, { after: run });
    }),

    register('compareRuns', async (target, selected) => {
      const both = selected.filter(({ run }) => run);
      const first = await chosen(
        both.length === 2 ? (both[0] ?? target) : target,
        'Compare which run?',
      );
      if (!first) return;
      const { dir } = first;
      const second = both.length === 2 ? both[1] : await pick('Compare it with', [dir], first.run);
      if (!second) return;
      if (second.dir !== dir) throw new SetupError('Choose two runs of the same suite.');
      const [after, before] = (await listRuns(dir)).filter((id) =>
        [first.run, second.run].includes(id),
      );
      await panel.compare(dir, { before, after });
    }),

    register('pinBaseline', async (target) => {
      const picked = await chosen(target, 'Pin as the baseline');
      if (picked) await pin(picked.dir, picked.run);
    }),

    register('unpinBaseline', async ({ dir }) => {
      const where = dir ?? (await chooseSuite(suites, dir))?.outline.dir;
      if (where) await pin(where, undefined);
    }),

    register('deleteRun', async (target, selected) => {
      const given = selected.some(({ run }) => run)
        ? selected
        : [await chosen(target, 'Delete run')];
      const doomed = given.flatMap((one) =>
        one?.dir && one.run ? { dir: one.dir, run: one.run } : [],
      );
      if (doomed.length === 0) return;
      if (doomed.some(({ dir, run }) => runs.isWriting(dir, run)))
        throw new SetupError('That run is under way. Stop it first.');
      const named = await Promise.all(
        doomed.slice(0, MAX_NAMED).map((one) => suites.read('runRow', one)),
      );
      const detail = [
        ...named.map((row) => `${showTitle(row)} · ${showAbout(row)}. ${showTasks(row)}`),
        'The conversations and results will be gone for good. Cached answers stay.',
      ].join('\n\n');
      const question = `Delete ${doomed.length > 1 ? count(doomed.length, 'run') : 'this run'}?`;
      const options = { modal: true, detail: inert(detail) };
      if (!(await vscode.window.showWarningMessage(question, options, 'Delete'))) return;
      try {
        for (const { dir, run } of doomed) await deleteRun(dir, run);
      } finally {
        for (const dir of new Set(doomed.map(({ dir }) => dir))) await stores.read(dir);
      }
    }),

    register('exportReport', async (target) => {
      const picked = await chosen(target, 'Export report');
      const formats = Object.keys(FORMATS).map((label) => ({ label: label as Format }));
      const format =
        picked &&
        (await vscode.window.showQuickPick(formats, { title: 'In which format?' }))?.label;
      if (!picked || !format) return;
      const { dir, run } = picked;
      const folder = vscode.Uri.file(dir);
      const file = await vscode.window.showSaveDialog({
        defaultUri: vscode.Uri.joinPath(
          folder,
          `${format === 'baseline' ? 'rehearse' : 'report'}.${FORMATS[format]}`,
        ),
      });
      if (!file) return;
      const root = (vscode.workspace.getWorkspaceFolder(folder)?.uri ?? folder).fsPath;
      await vscode.workspace.fs.writeFile(
        file,
        Buffer.from(await suites.read('report', { dir, run, format, root })),
      );
      void vscode.window.showInformationMessage(
        inert(`Wrote ${vscode.workspace.asRelativePath(file)}.`),
      );
    }),
  ];
}

function itemOf(row: Picked, namesSuite: boolean) {
  return {
    row,
    label: showTitle(row),
    description: `${showAbout(row)}${namesSuite ? ` · ${basename(row.dir)}` : ''}`,
    detail: `${showTasks(row)}${row.edit ? ` Prompt: ${showEdit(row.edit)}` : ''}`,
  };
}
