import * as vscode from 'vscode';
import { count, listOf } from '../base/text/wording';
import { showProgress } from '../workflows/sweep/wording';
import type { LiveRun } from './live-run';
import type { Panel } from './panel/panel';
import { execute, inert } from './register-command';
import type { Runs, Work } from './runs';
import type { Suites } from './suites';
import type { Outline } from './worker/outline';
import type { Played } from './worker/protocol';

const NOTICE_MS = 20_000;

/** Plays some work in the panel, and tells the user how it ends. */
export type Play = (outline: Outline, work: Work, byVoice: boolean) => Promise<void>;

export function playerOf(suites: Suites, runs: Runs, panel: Panel): Play {
  return async (outline, work, byVoice) => {
    const run = await runs.start(await suites.withServers(outline), work, byVoice);
    const isSweep = 'request' in work;
    if (!run) {
      if (isSweep)
        void vscode.window.showInformationMessage('A sweep of this suite is under way already.');
      return;
    }
    run.onProgress((told) => {
      // A run that cannot start says why, and leaves the editor's layout alone.
      if (told.type === 'run') void panel.showLive(run);
      if (told.type === 'notice' && !isSweep)
        vscode.window.setStatusBarMessage(`Rehearse: ${told.message}`, NOTICE_MS);
    });
    const { skipped, stopped } = await (isSweep ? withProgress(run) : run.finished);
    if (skipped.length > 0) {
      const message = `${count(skipped.length, 'task')} with errors did not run: ${listOf(skipped, 'and')}.`;
      void vscode.window.showWarningMessage(inert(message));
    }
    if (!stopped) return;
    void vscode.window
      .showWarningMessage(
        inert(`The sweep stopped. ${stopped} What it finished is stored.`),
        'Resume',
      )
      .then((choice) => choice && execute('resumeSweep', { dir: run.dir, run: run.header?.id }));
  };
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
