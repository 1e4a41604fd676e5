import * as vscode from 'vscode';
import { chooseReviewer, describeModel } from '../models/endpoints';
import { overridesOf } from '../models/overrides';
import { SetupError } from '../text/setup-error';
import { count } from '../text/wording';
import { register, requireTrust } from './commands';
import type { Keys } from './keys';
import { chooseSuite } from './pickers';
import { withCancelButton } from './progress';
import type { PromptDiagnostics } from './prompt-diagnostics';
import { promptOfSuite, promptOnItsOwn, suitesUsing } from './prompts';
import type { Runs } from './runs';
import type { Suites } from './suites';

export function activateLintCommands(
  suites: Suites,
  runs: Runs,
  keys: Keys,
  diagnostics: PromptDiagnostics,
): vscode.Disposable[] {
  return [
    register('lintFile', async () => {
      const found = await diagnostics.adopt(activeDocument().uri);
      void vscode.window.showInformationMessage(
        `${count(found, 'finding')}. This file is now linted as you type.`,
      );
    }),

    register('reviewPrompt', async () => {
      const document = activeDocument();
      const [own] = suitesUsing(suites, document.uri);
      // A prompt on its own borrows a suite's model.
      const suite = requireTrust() && (await chooseSuite(suites, own?.outline.dir));
      if (!suite) return;
      const prompt = own ? promptOfSuite(suite) : promptOnItsOwn(document);
      const endpoint = chooseReviewer(suite.outline.models ?? {}, overridesOf());
      const input = {
        files: prompt.files,
        context: prompt.context,
        endpoint,
        key: await keys.keyFor(endpoint),
      };

      const review = await withCancelButton(`Asking ${describeModel(endpoint)}…`, (options) =>
        runs.alone('review', input, options),
      );
      if (!review) return;
      diagnostics.setReview(prompt, review.findings);
      await diagnostics.adopt(document.uri);
      const dropped =
        review.unquoted > 0 ? ` Left out: ${review.unquoted} that did not quote the prompt.` : '';
      void vscode.window.showInformationMessage(
        `The model has ${count(review.findings.length, 'finding')}.${dropped}`,
      );
    }),
  ];
}

function activeDocument(): vscode.TextDocument {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) throw new SetupError('Open the prompt first.');
  return document;
}
