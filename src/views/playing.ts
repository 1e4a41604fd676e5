import * as vscode from 'vscode';
import { groupBy } from '../base/data/collections';
import { count, listOf } from '../base/text/wording';
import { showProgress } from '../workflows/sweep/wording';
import type { LiveRun } from './live-run';
import type { Panel } from './panel/panel';
import { execute, inert, showError } from './register-command';
import type { Runs, Work } from './runs';
import type { Rerun } from './standing';
import type { Suites } from './suites';
import { hasModel, type Outline } from './worker/outline';
import type { Played } from './worker/protocol';

const NOTICE_MS = 20_000;
/** After a sweep, one click may stand for all its conditions. */
const MAX_UNASKED = 50;

/** Plays some work in the panel, and tells the user how it ends. Gives the run, if one was started. */
export type Play = (outline: Outline, work: Work, byVoice: boolean) => Promise<LiveRun | undefined>;

export function playerOf(suites: Suites, runs: Runs, panel: Panel): Play {
  return async (outline, work, byVoice) => {
    const run = await runs.start(await suites.withServers(outline), work, byVoice);
    const isSweep = 'request' in work;
    if (!run) {
      if (isSweep)
        void vscode.window.showInformationMessage('A sweep of this suite is under way already.');
      return undefined;
    }
    run.onProgress((told) => {
      // A run that cannot start says why, and leaves the editor's layout alone.
      if (told.type === 'run') panel.show({ dir: run.dir, run: told.id }).catch(showError);
      if (told.type === 'notice' && !isSweep)
        vscode.window.setStatusBarMessage(`Rehearse: ${told.message}`, NOTICE_MS);
    });
    const { skipped, stopped, note } = await (isSweep ? withProgress(run) : run.finished);
    if (skipped.length > 0) {
      const message = `${count(skipped.length, 'task')} with errors did not run: ${listOf(skipped, 'and')}.`;
      void vscode.window.showWarningMessage(inert(message));
    }
    if (note) void vscode.window.showInformationMessage(note);
    // Whoever has stopped a sweep knows why.
    if (stopped && !run.isStopped)
      void vscode.window
        .showWarningMessage(
          inert(`The sweep stopped. ${stopped} What it finished is stored.`),
          'Resume',
        )
        .then((choice) => choice && execute('resumeRun', { dir: run.dir, run: run.header?.id }));
    return run;
  };
}

/**
 * Plays exactly these episodes, in one run for all that were given the same seed and models, and
 * any more `tasks` in their own conditions. False after a stop.
 */
export async function playAgain(
  play: Play,
  outline: Outline,
  reruns: readonly Rerun[],
  { tasks = [], token }: { tasks?: readonly string[]; token?: vscode.CancellationToken } = {},
): Promise<boolean> {
  const callsModel = hasModel(outline) || outline.agent || reruns.some(({ flags }) => flags);
  const asked = new Set(reruns.map(({ cell }) => cell.task));
  if (callsModel && !(await agreesTo(reruns.length, asked.size))) return false;
  const groups = [...groupBy(reruns, ({ seed, flags }) => JSON.stringify([seed, flags])).values()];
  for (const [at, own] of (groups.length > 0 ? groups : [[]]).entries()) {
    if (token?.isCancellationRequested) return false;
    const cells = own.map(({ cell }) => cell);
    const named = [...new Set([...cells.map(({ task }) => task), ...(at === 0 ? tasks : [])])];
    const work = { selection: { tasks: named, cells }, seed: own[0]?.seed, flags: own[0]?.flags };
    const byVoice = cells.some(({ modality }) => modality === 'voice');
    if ((await play(outline, work, byVoice))?.isStopped) return false;
  }
  return true;
}

/** Asks before a model plays many more episodes than one for each task. */
export async function agreesTo(episodes: number, tasks: number): Promise<boolean> {
  if (episodes <= Math.max(MAX_UNASKED, tasks)) return true;
  const question = `Play ${count(episodes, 'episode')}?`;
  const options = { modal: true, detail: 'Each asks the models afresh.' };
  return (await vscode.window.showInformationMessage(question, options, 'Run')) !== undefined;
}

function withProgress(run: LiveRun): Thenable<Played> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Sweep',
    cancellable: true,
  };
  return vscode.window.withProgress(options, (bar, cancellation) => {
    let shown = 0;
    cancellation.onCancellationRequested(() => run.stop());
    run.onProgress((told) => {
      if (told.type === 'notice') bar.report({ message: inert(told.message) });
      if (told.type !== 'ended-episodes' || !told.progress) return;
      const percent = (100 * told.progress.done) / told.progress.total;
      bar.report({ message: showProgress(told.progress), increment: percent - shown });
      shown = percent;
    });
    return run.finished;
  });
}
