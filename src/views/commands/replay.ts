import * as vscode from 'vscode';
import { reveal, uriOf } from '../locations';
import type { Play } from '../playing';
import { inert, register, requireTrust, type Target } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import { pickEpisode } from './pick-episode';

export function activateReplay(suites: Suites, runs: Runs, play: Play): vscode.Disposable[] {
  async function replay(target: Target, takeOver: boolean): Promise<void> {
    const picked = await pickEpisode(suites, target, 'all');
    if (!picked) return;
    const { outline, run, episode, byVoice } = picked;
    await play(outline, { run, episode, from: target.from, takeOver }, byVoice);
  }

  /** A scored log may lie outside any suite. */
  async function toSave(target: Target) {
    const { dir, run, episode } = target;
    if (dir && run && episode) return requireTrust() && { dir, run, episode };
    const picked = await pickEpisode(suites, target, 'all');
    return picked && { dir: picked.outline.dir, run: picked.run, episode: picked.episode };
  }

  return [
    register('replay', (target) => replay(target, false)),

    register('takeOver', (target) => replay(target, true)),

    register('saveAsTask', async (target) => {
      const input = await toSave(target);
      if (!input) return;
      const { dir, file, notes } = await runs.alone('save', input);
      await suites.refresh(dir);
      await reveal(uriOf(dir, file));
      void vscode.window.showInformationMessage(inert(`Wrote ${file}. ${notes.join(' ')}`));
    }),
  ];
}
