import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import { isStale } from '../../metrics/stale';
import { listRuns } from '../../store/runs';
import type { Panel } from '../panel/panel';
import { pickCondition, pickSuite, pickTask } from '../pickers';
import { type Play, playAgain } from '../playing';
import { register, requireTrust, type Target } from '../register-command';
import type { Runs } from '../runs';
import { rerunOf, resultsOf } from '../standing';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import type { Outline } from '../worker/outline';
import { NO_RESULTS } from '../worker/protocol';

export function activateRunCommands(
  suites: Suites,
  stores: Stores,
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
    const { persona, modality, injection } = condition;
    const selection = {
      tasks: [chosen],
      personas: persona ? [persona] : undefined,
      modalities: modality && [modality],
      injections: injection && [injection],
    };
    const own = state.outline.tasks.find(({ id }) => id === chosen)?.modality;
    await play(state.outline, { selection }, (modality ?? own) === 'voice');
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
      if (!state) return;
      const byVoice = state.outline.tasks.some(({ modality }) => modality === 'voice');
      await play(state.outline, { selection: { within } }, byVoice);
    }),

    register('runAgain', async ({ dir, run, episode }) => {
      if (!dir || !run || !episode || !requireTrust()) return;
      const state = await pickSuite(suites, dir);
      const played = await suites.read('digest', { dir, run, episode });
      if (!state || !played?.task) return;
      const { outline } = state;
      if (!outline.tasks.some(({ id }) => id === played.task))
        throw new SetupError(`The suite no longer has the task "${played.task}".`);
      const stale = isStale(played, outline.fingerprints);
      await playAgain(play, outline, [rerunOf({ ...played, task: played.task }, stale, outline)]);
    }),

    register('rerunFailed', async ({ dir, task }) => {
      const state = requireTrust() && (await pickSuite(suites, dir));
      if (!state) return;
      const { outline, results } = state;
      const reruns = (task ? resultsOf(state, task) : results.filter(({ excuse }) => !excuse))
        .filter(({ verdict }) => verdict !== 'passed')
        .map((one) => rerunOf(one, one.stale, outline));
      if (reruns.length > 0) await playAgain(play, outline, reruns);
      else void vscode.window.showInformationMessage('No episode failed when it last ran.');
    }),

    register('stop', ({ dir, task, run }) => {
      const named = dir && (task ? runs.playing(dir, task) : run && runs.liveRun(dir, run));
      for (const one of dir ? [named] : runs.live) if (one) one.stop();
    }),

    register('showResult', async ({ dir, task, run, episode }) => {
      const named = dir && (task ? runs.playing(dir, task)?.header?.id : run);
      const place = dir && named ? { dir, run: named, episode } : await lastRun(stores, runs);
      if (place) return panel.show(place);
      void vscode.window.showInformationMessage(NO_RESULTS);
    }),
  ];
}

/** One that is under way, though it may be an old one that was resumed, or else the newest. */
async function lastRun(stores: Stores, runs: Runs) {
  const live = runs.live.findLast(({ header }) => header);
  if (live?.header) return { dir: live.dir, run: live.header.id };
  const newest = await Promise.all(
    stores.dirs.map(async (dir) => (await listRuns(dir)).slice(0, 1).map((run) => ({ dir, run }))),
  );
  return newest.flat().sort((a, b) => b.run.localeCompare(a.run))[0];
}
