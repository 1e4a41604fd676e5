import * as vscode from 'vscode';
import type { Panel } from '../panel/panel';
import { pickCondition, pickSuite, pickTask } from '../pickers';
import type { Play } from '../playing';
import { register, requireTrust, type Target } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import type { Outline } from '../worker/outline';
import { storedRuns } from './stored-runs';

export function activateRunCommands(
  suites: Suites,
  runs: Runs,
  panel: Panel,
  play: Play,
): vscode.Disposable[] {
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
    const selection = {
      tasks: [chosen],
      personas,
      modalities: [modality],
      injections: [injection],
    };
    await play(state.outline, { selection }, modality === 'voice');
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
      if (state) await play(state.outline, { selection: { within } }, false);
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
      return panel.showStored(newest.dir, newest.header.id, { episode });
    }),
  ];
}
