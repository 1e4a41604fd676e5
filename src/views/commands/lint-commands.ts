import { basename } from 'node:path';
import * as vscode from 'vscode';
import { normalise } from '../../base/text/decode';
import type { Finding } from '../../base/text/finding';
import { explainError, SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { overridesOf } from '../../models/access';
import { chooseReviewer, describeModel, type Endpoint } from '../../models/endpoints';
import { noPromptIn } from '../../prompt/in-file';
import type { Review } from '../../workflows/review/review';
import { type PromptDiagnostics, REWRITE_COMMAND } from '../diagnostics/prompt-diagnostics';
import type { Keys } from '../keys';
import { chooseSuite } from '../pickers';
import { withCancelButton } from '../progress';
import {
  changesOf,
  type OpenPrompt,
  promptsOfSuite,
  promptsOnTheirOwn,
  suitesUsing,
} from '../prompts';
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
    return { prompts: await promptsIn(document, own && suite), endpoint, key };
  }

  /** A file may be part of the prompts of several agents. */
  async function promptsIn(document: vscode.TextDocument, suite?: SuiteState) {
    const inSuite = suite ? await promptsOfSuite(suite) : [];
    return [
      ...inSuite.filter((prompt) => fileIn(prompt, document.uri)),
      ...(await promptsOnTheirOwn(suites, document)),
    ];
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
    for (const prompt of await promptsIn(document, own)) {
      const earlier = diagnostics.reviewOf(prompt) ?? NO_REVIEW;
      const review = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: 'Reviewing the prompt' },
        () => runs.alone('review', { ...inputOf(prompt, { endpoint, key }), earlier }),
      );
      diagnostics.setReview(prompt, review);
    }
    lastComplaint = '';
  }

  async function offerRewrite(uri: vscode.Uri, finding: Finding): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    const before = normalise(document.getText());
    const chosen = await chosenFor(document);
    if (!chosen) return;
    const model = describeModel(chosen.endpoint);
    const { sentencesAt } = await import('../../prompt/sentences');
    const placedIn = (prompt: OpenPrompt) => ({ ...finding, file: fileIn(prompt, uri) ?? '' });
    const prompt = chosen.prompts.find((one) => sentencesAt(one.files, placedIn(one)).length > 0);
    if (!prompt) throw new SetupError('The sentence is no longer in the prompt.');
    const after = await withCancelButton(`Asking ${model}…`, (options) =>
      runs.alone('rewrite', { ...inputOf(prompt, chosen), finding: placedIn(prompt) }, options),
    );
    const [{ text } = { text: undefined }] = after
      ? await changesOf(prompt.uriOf, prompt.files, after)
      : [];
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
      const document = activeDocument();
      const [suite] = suitesUsing(suites, document.uri);
      if ((await promptsIn(document, suite)).length === 0)
        throw new SetupError(noPromptIn(basename(document.fileName)));
      const found = await diagnostics.adopt(document.uri);
      void vscode.window.showInformationMessage(
        `${count(found, 'finding')}. This file is now linted as you type.`,
      );
    }),

    register('reviewPrompt', async () => {
      const document = activeDocument();
      const chosen = await chosenFor(document);
      if (!chosen) return;
      // It starts afresh, and takes notes only if later saves will use them.
      const earlier = reviewsOnSave(document) ? NO_REVIEW : undefined;
      let [found, unquoted] = [0, 0];
      for (const prompt of chosen.prompts) {
        const review = await withCancelButton(
          `Asking ${describeModel(chosen.endpoint)}…`,
          (options) => runs.alone('review', { ...inputOf(prompt, chosen), earlier }, options),
        );
        if (!review) return;
        diagnostics.setReview(prompt, review);
        found += review.remarks.length;
        unquoted += review.unquoted;
      }
      await diagnostics.adopt(document.uri);
      const dropped = unquoted > 0 ? ` Left out: ${unquoted} that did not quote the prompt.` : '';
      void vscode.window.showInformationMessage(
        `The model has ${count(found, 'finding')}.${dropped}`,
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

function inputOf(
  { files, context }: OpenPrompt,
  { endpoint, key }: { endpoint: Endpoint; key?: string },
) {
  return { files, context, endpoint, key };
}

function fileIn({ files, uriOf }: OpenPrompt, uri: vscode.Uri): string | undefined {
  return files.find(({ file }) => `${uriOf(file)}` === `${uri}`)?.file;
}

function activeDocument(): vscode.TextDocument {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) throw new SetupError('Open the prompt first.');
  return document;
}
