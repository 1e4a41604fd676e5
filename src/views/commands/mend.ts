import type * as vscode from 'vscode';
import type { Mending } from '../panel/mending';
import type { Panel } from '../panel/panel';
import { register, type Target } from '../register-command';
import type { Suites } from '../suites';
import { pickEpisode } from './pick-episode';

/** These only take the user to the panel, where each step is. */
export function activateMend(suites: Suites, panel: Panel, mending: Mending): vscode.Disposable[] {
  const begin = (type: 'find-cause' | 'try-fix') => async (target: Target) => {
    const picked = await pickEpisode(suites, target, 'failed');
    if (!picked) return;
    const {
      outline: { dir },
      run,
      episode,
    } = picked;
    await panel.show({ dir, run, episode });
    await mending.take({ dir, run }, { type, episode });
  };
  return [register('findCause', begin('find-cause')), register('tryFix', begin('try-fix'))];
}
