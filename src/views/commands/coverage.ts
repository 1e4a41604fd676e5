import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import type { CoverageMarks } from '../coverage-marks';
import { reveal, uriOf } from '../locations';
import { agreeToCost, pickSuite } from '../pickers';
import { withCancelButton } from '../progress';
import { inert, register, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import type { Outline } from '../worker/outline';

export function activateCoverage(
  suites: Suites,
  runs: Runs,
  marks: CoverageMarks,
): vscode.Disposable[] {
  async function show({ dir, prompt, models }: Outline): Promise<void> {
    if (!models)
      throw new SetupError("Coverage cannot be told until the suite's errors are put right.");
    await marks.show(dir);
    const files = prompt.map(({ file }) => uriOf(dir, file));
    const isInView = vscode.window.visibleTextEditors.some(({ document }) =>
      files.some((uri) => `${uri}` === `${document.uri}`),
    );
    if (files[0] && !isInView) await reveal(files[0]);
  }

  return [
    register('showCoverage', async ({ dir }) => {
      const state = await pickSuite(suites, dir);
      if (state) await show(state.outline);
    }),

    register('hideCoverage', ({ dir }) => marks.hide(dir)),

    register('mutate', async ({ dir }) => {
      const state = requireTrust() && (await pickSuite(suites, dir));
      if (!state) return;
      const input = await runs.inputFor(state.outline, { byVoice: false });
      const estimate = await agreeToCost('Find unguarded sentences?', 'Start', (maxCalls) =>
        runs.alone('estimateMutation', { ...input, request: { maxCalls } }),
      );
      if (!estimate) return;
      const request = { maxCalls: estimate.maxCalls };
      const lines = await withCancelButton('Leaving sentences out', (options) =>
        runs.alone('mutate', { ...input, request }, options),
      );
      if (!lines) return;
      await show(state.outline);
      void vscode.window.showInformationMessage(inert(lines.join(' ')));
    }),
  ];
}
