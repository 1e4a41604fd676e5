import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import { showCondition } from '../../metrics/conditions';
import { pickSuite } from '../pickers';
import { requireTrust, type Target } from '../register-command';
import type { Suites } from '../suites';
import type { Outline } from '../worker/outline';
import { NO_RESULTS } from '../worker/protocol';

const MAX_OFFERED = 300;

export interface Picked {
  outline: Outline;
  run: string;
  episode: string;
  byVoice: boolean;
}

/** The episode that a lens or the panel names, or else the user's choice among the suite's results. */
export async function pickEpisode(
  suites: Suites,
  { dir, run, episode }: Target,
  among: 'failed' | 'all',
): Promise<Picked | undefined> {
  const state = requireTrust() && (await pickSuite(suites, dir));
  if (!state) return undefined;
  const { outline, results } = state;
  const picked = (ids: { run: string; episode: string }) => ({
    outline,
    ...ids,
    byVoice: ids.episode.split('/').at(-3) === 'voice',
  });
  if (run && episode) return picked({ run, episode });

  const failed = results.filter(({ verdict }) => verdict === 'failed');
  const offered = among === 'failed' ? failed : [...new Set([...failed, ...results])];
  if (offered.length === 0)
    throw new SetupError(results.length > 0 ? 'No task failed when it last ran.' : NO_RESULTS);
  const items = offered.slice(0, MAX_OFFERED).map((outcome) => ({
    ids: { run: outcome.run, episode: outcome.id },
    label: outcome.task,
    description: `${outcome.verdict} · ${showCondition(outcome, outcome.trial > 0)}`,
    detail: outcome.cause,
  }));
  const choice =
    items.length === 1
      ? items[0]
      : await vscode.window.showQuickPick(items, { title: 'Which episode?', matchOnDetail: true });
  return choice && picked(choice.ids);
}
