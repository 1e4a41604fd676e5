import * as vscode from 'vscode';
import type { Proposal } from '../../events/events';
import { runFile } from '../../store/paths';
import { readHeader } from '../../store/runs';
import { withEdits } from '../../workflows/fix/edits';
import type { Panel } from '../panel/panel';
import { chooseSuite } from '../pickers';
import { withCancelButton } from '../progress';
import { promptOfSuite } from '../prompts';
import { closeDiffs, rewrite, showProposal } from '../proposals';
import { inert, register, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { SuiteState, Suites } from '../suites';
import { pickEpisode } from './pick-episode';

export function activateFix(suites: Suites, runs: Runs, panel: Panel): vscode.Disposable[] {
  async function showDiff(state: SuiteState, proposal: Proposal): Promise<void> {
    for (const { uri, file, text } of changesOf(state, proposal))
      await showProposal(uri, text, `${file}: proposed fix`);
  }

  return [
    register('tryFix', async (target) => {
      const picked = await pickEpisode(suites, target, 'failed');
      if (!picked) return;
      const { outline, run, episode, byVoice } = picked;
      const { dir } = outline;
      const input = { ...(await runs.inputFor(outline, { byVoice, run })), run, episode };
      const offer = await withCancelButton('Asking for a fix', (options) =>
        runs.alone('propose', input, options),
      );
      const state = await suites.current(dir);
      if (!offer || !state) return;
      const { proposal, test } = offer;
      await showDiff(state, proposal);
      const question = inert(`${proposal.model} proposes this: ${proposal.reason} ${test}`);
      if (!(await vscode.window.showInformationMessage(question, 'Test it'))) return;

      const comparison = await withCancelButton('Testing the fix', (options) =>
        runs.alone('testFix', { ...input, proposal }, options),
      );
      if (!comparison) return;
      await suites.refresh(dir, { runsOnly: true });
      await panel.showStored(dir, comparison.runs.after, { comparison });
    }),

    register('acceptFix', async ({ dir, run }) => {
      const state = dir && run && requireTrust() && (await chooseSuite(suites, dir));
      const proposal = state && (await readHeader(runFile(dir, run)))?.proposal;
      if (!state || !proposal) return;
      await closeDiffs();
      const changes = changesOf(state, proposal);
      for (const { uri, text } of changes) await rewrite(uri, text);
      void vscode.window.showInformationMessage(
        changes.length > 0
          ? 'The edit is made. Undo takes it back.'
          : 'The prompt has this edit already.',
      );
    }),
  ];
}

function changesOf(state: SuiteState, proposal: Proposal) {
  const { files, uriOf } = promptOfSuite(state);
  return withEdits(files, proposal)
    .filter(({ text }, at) => text !== files[at]?.text)
    .map((changed) => ({ ...changed, uri: uriOf(changed.file) }));
}
