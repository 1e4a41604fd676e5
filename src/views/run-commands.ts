import * as vscode from 'vscode';
import type { Outline } from '../engine/outline';
import type { Selection } from '../runner/plan';
import { count, listOf } from '../text/wording';
import { inert, register, requireTrust, type Target } from './commands';
import { storedRuns } from './open-run';
import type { Panel } from './panel';
import { pickCondition, pickSuite, pickTask } from './pickers';
import type { Runs } from './runs';
import type { Suites } from './suites';

export function activateRunCommands(suites: Suites, runs: Runs, panel: Panel): vscode.Disposable[] {
  async function play(outline: Outline, selection: Selection): Promise<void> {
    const run = await runs.start(outline, selection);
    if (!run) return;
    // A run that cannot start says why, and leaves the editor's layout alone.
    const opening = run.onProgress(() => {
      opening.dispose();
      void panel.showLive(run);
    });
    const { skipped } = await run.finished;
    if (skipped.length === 0) return;
    const message = `${count(skipped.length, 'task')} with errors did not run: ${listOf(skipped, 'and')}.`;
    void vscode.window.showWarningMessage(inert(message));
  }

  async function playOne(
    { dir, task, persona: wanted }: Target,
    conditionFor: (outline: Outline) => Promise<Target | undefined>,
  ): Promise<void> {
    const state = requireTrust() && (await pickSuite(suites, dir));
    const chosen = state && (task ?? (await pickTask(state.outline, wanted)));
    const condition = state && chosen && (await conditionFor(state.outline));
    if (!condition) return;
    const { persona, modality = 'text', injection = 'none' } = condition;
    const personas = persona ? [persona] : undefined;
    await play(state.outline, {
      tasks: [chosen],
      personas,
      modalities: [modality],
      injections: [injection],
    });
  }

  return [
    runs.onDidChange(() =>
      vscode.commands.executeCommand('setContext', 'rehearse.running', runs.live.length > 0),
    ),

    register('runEpisode', (target) => playOne(target, async () => target)),

    register('runByVoice', (target) =>
      playOne(target, async () => ({ ...target, modality: 'voice' })),
    ),

    register('runEpisodeWith', (target) => playOne(target, pickCondition)),

    register('runAll', async ({ dir, within }) => {
      const state = requireTrust() && (await pickSuite(suites, dir));
      if (state) await play(state.outline, { within });
    }),

    register('stop', ({ dir, task }) => {
      for (const run of dir && task ? [runs.playing(dir, task)] : runs.live) run?.stop();
    }),

    register('showResult', async ({ dir, task, run, episode }) => {
      const live = dir && task && runs.playing(dir, task);
      if (live) return panel.showLive(live);
      const [newest] = dir && run ? [{ dir, header: { id: run } }] : await storedRuns(suites);
      if (!newest)
        return void vscode.window.showInformationMessage(
          'There are no results yet. Run an episode first.',
        );
      return panel.showStored(newest.dir, newest.header.id, episode);
    }),
  ];
}
