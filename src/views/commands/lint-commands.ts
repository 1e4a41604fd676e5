import { basename } from 'node:path';
import * as vscode from 'vscode';
import { normalise } from '../../base/text/decode';
import type { Finding } from '../../base/text/finding';
import { explainError, SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { overridesOf } from '../../models/access';
import { chooseReviewer, describeModel, type Endpoint } from '../../models/endpoints';
import type { Review } from '../../workflows/review/review';
import { type PromptDiagnostics, REWRITE_COMMAND } from '../diagnostics/prompt-diagnostics';
import type { Keys } from '../keys';
import { chooseSuite } from '../pickers';
import { withCancelButton } from '../progress';
import { type OpenPrompt, promptOfSuite, promptOnItsOwn, suitesUsing } from '../prompts';
import { closeDiffs, rewrite, showProposal } from '../proposals';
import { inert, register, requireTrust, showError } from '../register-command';
import type { Runs } from '../runs';
import type { SuiteState } from '../standing';
import type { Suites } from '../suites';
import { EDITOR_REMEDIES } from '../worker/protocol';

const NO_REVIEW: Review = { remarks: [], gists: {}, unquoted: 0 };

export function activateLintCommands(
  suites: Suites,
  runs: Runs,
  keys: Keys,
  diagnostics: PromptDiagnostics,
): vscode.Disposable[] {
  /** Saves are reviewed one after another, so that each builds on the last. */
  let saves = Promise.resolve();
  /** A save neither repeats a complaint, nor asks again about a key that was withheld. */
  let lastComplaint = '';
  const withheld = new Set<string>();

  /** A prompt on its own borrows a suite's model. */
  async function chosenFor(document: vscode.TextDocument) {
    const [own] = suitesUsing(suites, document.uri);
    const suite = requireTrust() && (await chooseSuite(suites, own?.outline.dir));
    if (!suite) return undefined;
    const endpoint = reviewerOf(suite);
    const key = await keys.keyFor(endpoint);
    withheld.delete(JSON.stringify(endpoint));
    return { prompt: own ? promptOfSuite(suite) : promptOnItsOwn(document), endpoint, key };
  }

  async function reviewSaved(document: vscode.TextDocument): Promise<void> {
    const [own] = suitesUsing(suites, document.uri);
    const [only, ...others] = suites.dirs;
    const dir = suites.dirOf(document.uri.fsPath) ?? (others.length > 0 ? undefined : only);
    const suite = own ?? (dir && (await suites.current(dir)));
    if (!suite) throw new SetupError('It is in no suite, so nothing names a model for it.');
    const endpoint = reviewerOf(suite);
    if (withheld.has(JSON.stringify(endpoint))) return;
    const key = await keys.keyFor(endpoint).catch((thrown) => {
      withheld.add(JSON.stringify(endpoint));
      throw thrown;
    });
    const prompt = own ? promptOfSuite(suite) : promptOnItsOwn(document);
    const earlier = diagnostics.reviewOf(prompt) ?? NO_REVIEW;
    const review = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Reviewing the prompt' },
      () => runs.alone('review', { ...inputOf({ prompt, endpoint, key }), earlier }),
    );
    diagnostics.setReview(prompt, review);
    lastComplaint = '';
  }

  async function offerRewrite(uri: vscode.Uri, finding: Finding): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    const before = normalise(document.getText());
    const chosen = await chosenFor(document);
    if (!chosen) return;
    const model = describeModel(chosen.endpoint);
    const { file = finding.file } =
      chosen.prompt.files.find((one) => `${chosen.prompt.uriOf(one.file)}` === `${uri}`) ?? {};
    const text = await withCancelButton(`Asking ${model}…`, (options) =>
      runs.alone('rewrite', { ...inputOf(chosen), finding: { ...finding, file } }, options),
    );
    if (text === undefined) return;
    await showProposal(uri, text, `${basename(uri.path)}: proposed rewrite`);
    const question = inert(`${model} proposes this rewrite.`);
    const choice = await vscode.window.showInformationMessage(question, 'Apply', 'Discard');
    await closeDiffs();
    if (choice !== 'Apply') return;
    if (normalise((await vscode.workspace.openTextDocument(uri)).getText()) !== before)
      throw new SetupError(
        'The prompt has changed since the model read it. Ask for a new rewrite.',
      );
    await rewrite(uri, text);
  }

  return [
    register('lintFile', async () => {
      const found = await diagnostics.adopt(activeDocument().uri);
      void vscode.window.showInformationMessage(
        `${count(found, 'finding')}. This file is now linted as you type.`,
      );
    }),

    register('reviewPrompt', async () => {
      const document = activeDocument();
      const chosen = await chosenFor(document);
      if (!chosen) return;
      // It starts afresh, and takes notes only if later saves will use them.
      const input = {
        ...inputOf(chosen),
        earlier: reviewsOnSave(document) ? NO_REVIEW : undefined,
      };
      const review = await withCancelButton(
        `Asking ${describeModel(chosen.endpoint)}…`,
        (options) => runs.alone('review', input, options),
      );
      if (!review) return;
      diagnostics.setReview(chosen.prompt, review);
      await diagnostics.adopt(document.uri);
      const dropped =
        review.unquoted > 0 ? ` Left out: ${review.unquoted} that did not quote the prompt.` : '';
      void vscode.window.showInformationMessage(
        `The model has ${count(review.remarks.length, 'finding')}.${dropped}`,
      );
    }),

    vscode.commands.registerCommand(REWRITE_COMMAND, (uri: vscode.Uri, finding: Finding) =>
      offerRewrite(uri, finding).catch(showError),
    ),

    vscode.workspace.onDidSaveTextDocument((document) => {
      if (!reviewsOnSave(document) || !diagnostics.concerns(document.uri)) return;
      saves = saves
        .then(() => reviewSaved(document))
        .catch((thrown) => {
          const complaint = `The prompt was not reviewed. ${explainError(thrown, EDITOR_REMEDIES)}`;
          if (complaint !== lastComplaint) showError(complaint);
          lastComplaint = complaint;
        });
    }),
  ];
}

function reviewsOnSave({ uri }: vscode.TextDocument): boolean {
  const { isTrusted, getConfiguration } = vscode.workspace;
  return isTrusted && getConfiguration('rehearse', uri).get('reviewOnSave', false);
}

function reviewerOf({ outline }: SuiteState): Endpoint {
  return chooseReviewer(outline.models ?? {}, overridesOf());
}

function inputOf({ prompt, ...model }: { prompt: OpenPrompt; endpoint: Endpoint; key?: string }) {
  return { files: prompt.files, context: prompt.context, ...model };
}

function activeDocument(): vscode.TextDocument {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) throw new SetupError('Open the prompt first.');
  return document;
}
