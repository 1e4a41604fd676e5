import * as vscode from 'vscode';
import type { BlameRequest } from '../../workflows/blame/blame';
import {
  type BlameEstimate,
  OFFLINE_BLAME,
  showOutcome,
  showPrice,
  showSearch,
} from '../../workflows/blame/wording';
import { rangeOf, reveal, uriOf } from '../locations';
import type { Panel } from '../panel/panel';
import { withCancelButton } from '../progress';
import { inert, register } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import type { OnEpisode } from '../worker/protocol';
import { pickEpisode } from './pick-episode';

const [START, LIMIT] = ['Find the cause', 'Change the limit…'];

export function activateBlame(suites: Suites, runs: Runs, panel: Panel): vscode.Disposable[] {
  /** Nothing is spent before the user has seen what it will come to. */
  async function agreedRequest(
    input: OnEpisode,
    request: BlameRequest,
  ): Promise<BlameRequest | undefined> {
    const estimate = await runs.alone('estimateBlame', { ...input, request });
    const detail = [showSearch(estimate), estimate.offline && OFFLINE_BLAME]
      .filter(Boolean)
      .join('\n\n');
    const choices = estimate.offline ? [START] : [START, LIMIT];
    const choice = await vscode.window.showInformationMessage(
      inert(showPrice(estimate)),
      { modal: true, detail: inert(detail) },
      ...choices,
    );
    if (choice !== LIMIT) return choice ? request : undefined;
    const maxCalls = await askLimit(estimate);
    return maxCalls ? agreedRequest(input, { ...request, maxCalls }) : undefined;
  }

  return [
    register('findCause', async (target) => {
      const picked = await pickEpisode(suites, target, 'failed');
      if (!picked) return;
      const { outline, run, episode } = picked;
      const { dir } = outline;
      const input = { ...(await runs.inputFor(outline, { byVoice: false, run })), run, episode };
      const request = await agreedRequest(input, { from: target.from });
      const found =
        request &&
        (await withCancelButton('Finding the cause', (options) =>
          runs.alone('blame', { ...input, request }, options),
        ));
      if (!found) return;
      if (found.outcome === 'stopped')
        return void vscode.window.showWarningMessage(inert(showOutcome(found)));
      await suites.refresh(dir, { runsOnly: true });
      await panel.showStored(dir, run, { episode });
      const [cause] = found.causes;
      if (cause) await reveal(uriOf(dir, cause.file), rangeOf(cause));
    }),
  ];
}

async function askLimit({ maxCalls }: BlameEstimate): Promise<number | undefined> {
  const typed = await vscode.window.showInputBox({
    prompt: 'Make at most how many model calls?',
    value: String(maxCalls),
    validateInput: (text) =>
      /^[1-9]\d{0,5}$/.test(text) ? undefined : 'Give a whole number above 0.',
  });
  return typed === undefined ? undefined : Number(typed);
}
