import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../../base/text/finding';
import { isPromptFile } from '../../suite/find';
import type { Review } from '../../workflows/review/review';
import { fileOf, rangeOf } from '../locations';
import {
  filesOfSuite,
  type OpenPrompt,
  type PromptFinding,
  promptsOfSuite,
  promptsOnTheirOwn,
  suitesUsing,
} from '../prompts';
import { commandFor } from '../register-command';
import type { SuiteState } from '../standing';
import type { Suites } from '../suites';
import { diagnosticOf, episodeActions, fixAction, quickFix } from './diagnostics';

export const REWRITE_COMMAND = 'rehearse.rewriteSentence';
const TYPING_PAUSE_MS = 120;

type Shown = { finding: PromptFinding; prompt: OpenPrompt };

/** Keeps the underlines in prompts in step with their text, their suites and their last results. */
export class PromptDiagnostics implements vscode.Disposable, vscode.CodeActionProvider {
  readonly #collection = vscode.languages.createDiagnosticCollection('rehearse-prompts');
  /** Files that are linted because the user asked, whatever their names. */
  readonly #adopted = new Set<string>();
  readonly #reviews = new Map<string, Review>();
  readonly #disposables: vscode.Disposable[];
  #shown = new Map<string, Shown[]>();
  #timer: NodeJS.Timeout | undefined;
  #disposed = false;

  constructor(private readonly suites: Suites) {
    const { workspace, languages, CodeActionKind } = vscode;
    const touched = ({ uri }: vscode.TextDocument) => this.concerns(uri) && this.#schedule();
    this.#disposables = [
      this.#collection,
      suites.onDidChange(() => this.#schedule()),
      workspace.onDidOpenTextDocument(touched),
      workspace.onDidCloseTextDocument((document) => {
        touched(document);
        // The next untitled file will have the same name.
        if (document.isUntitled)
          for (const known of [this.#adopted, this.#reviews]) known.delete(document.uri.toString());
      }),
      workspace.onDidChangeTextDocument(({ document }) => touched(document)),
      workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('rehearse.lint') && this.#schedule(),
      ),
      languages.registerCodeActionsProvider('*', this, {
        providedCodeActionKinds: [CodeActionKind.QuickFix],
      }),
    ];
    workspace.textDocuments.forEach(touched);
  }

  /** Lints a file from now on, and gives how many findings it has. */
  async adopt(uri: vscode.Uri): Promise<number> {
    this.#adopted.add(uri.toString());
    await this.#update();
    return this.#shown.get(uri.toString())?.length ?? 0;
  }

  reviewOf(prompt: OpenPrompt): Review | undefined {
    return this.#reviews.get(nameOf(prompt));
  }

  /** A review replaces the last one of that prompt. */
  setReview(prompt: OpenPrompt, review: Review): void {
    this.#reviews.set(nameOf(prompt), review);
    this.#schedule();
  }

  async provideCodeActions(
    { uri }: vscode.TextDocument,
    range: vscode.Range,
  ): Promise<vscode.CodeAction[]> {
    if (!this.concerns(uri)) return [];
    // A fix from before the last keystroke would edit the wrong place.
    if (this.#timer) await this.#update();
    const here =
      this.#shown
        .get(uri.toString())
        ?.filter(({ finding }) => rangeOf(finding).intersection(range)) ?? [];
    const offered = here.flatMap(({ finding, prompt }) => {
      const { fix, silence, outcome } = finding;
      const actions = [fix, silence].flatMap((one) =>
        one ? fixAction(finding, one, prompt.uriOf(one.location.file)) : [],
      );
      if (finding.isRewritable) actions.unshift(rewriteAction(uri, finding));
      return outcome ? [...actions, ...episodeActions(prompt.dir, outcome)] : actions;
    });
    // A broken rule and its cause may lie on one sentence, and lead to the same episode.
    const keyOf = (one: vscode.CodeAction) => (one.command ? JSON.stringify(one.command) : one);
    const distinct = new Map(offered.map((one) => [keyOf(one), one]));
    return [
      ...distinct.values(),
      ...(await draftActions(suitesUsing(this.suites, uri), uri, range)),
    ];
  }

  dispose(): void {
    this.#disposed = true;
    clearTimeout(this.#timer);
    vscode.Disposable.from(...this.#disposables).dispose();
  }

  concerns(uri: vscode.Uri): boolean {
    return this.#standsAlone(uri) || suitesUsing(this.suites, uri).length > 0;
  }

  #standsAlone(uri: vscode.Uri): boolean {
    return this.#adopted.has(uri.toString()) || (uri.scheme === 'file' && isPromptFile(uri.fsPath));
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#update(), TYPING_PAUSE_MS);
  }

  async #update(): Promise<void> {
    // The rules are imported on first use, which keeps activation quick.
    const { findingsOn } = await import('./prompt-findings');
    if (this.#disposed) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { suites } = this;
    const alone = vscode.workspace.textDocuments.filter(({ uri }) => this.#standsAlone(uri));
    const prompts = await Promise.all([
      ...suites.states.map(promptsOfSuite),
      ...alone.map((document) => promptsOnTheirOwn(suites, document)),
    ]);

    this.#shown = new Map();
    for (const prompt of prompts.flat()) {
      for (const finding of findingsOn(prompt, this.reviewOf(prompt)?.remarks ?? [])) {
        const key = prompt.uriOf(finding.file).toString();
        const known = this.#shown.get(key) ?? [];
        // Suites that share a prompt find the same things in it.
        const isNew = !known.some(
          (other) =>
            other.finding.line === finding.line &&
            other.finding.column === finding.column &&
            other.finding.message === finding.message,
        );
        if (isNew) this.#shown.set(key, [...known, { finding, prompt }]);
      }
    }
    this.#collection.clear();
    for (const [key, shown] of this.#shown) {
      this.#collection.set(
        vscode.Uri.parse(key),
        shown.map(({ finding }) => diagnosticOf(finding)),
      );
    }
  }
}

function rewriteAction(uri: vscode.Uri, finding: PromptFinding): vscode.CodeAction {
  const title = 'Ask a model for a rewrite…';
  return quickFix(title, {
    diagnostics: [diagnosticOf(finding)],
    command: { command: REWRITE_COMMAND, title, arguments: [uri, finding] },
  });
}

/** For a sentence that could be a rule, and that no rule quotes. */
async function draftActions(
  suites: readonly SuiteState[],
  uri: vscode.Uri,
  { start }: vscode.Range,
) {
  const { ruleSentences } = await import('../../prompt/rule-sentences');
  const files = await Promise.all(suites.map(filesOfSuite));
  return suites.flatMap((state, index) => {
    const { dir, rules, models } = state.outline;
    if (!models || !vscode.workspace.isTrusted) return [];
    const isHere = (at?: Location) => at?.file === fileOf(dir, uri) && rangeOf(at).contains(start);
    const at = ruleSentences(files[index] ?? []).find(isHere);
    if (!at || rules.some(({ sentence }) => isHere(sentence))) return [];
    const title = `Draft a rule and a task for this sentence${suites.length > 1 ? ` in ${basename(dir)}` : ''}`;
    return quickFix(title, { command: commandFor('draftRule', title, { dir, at }) });
  });
}

function nameOf({ files, uriOf }: OpenPrompt): string {
  return files.map(({ file, part }) => uriOf(file).with({ fragment: part?.name })).join(' ');
}
