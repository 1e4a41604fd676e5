import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { normalise } from '../base/text/decode';
import type { Finding, Fix } from '../base/text/finding';
import type { LintContext } from '../prompt/context';
import { isCode, promptIn, promptsIn } from '../prompt/in-file';
import type { PromptFile } from '../prompt/prompt';
import { promptsOf } from '../suite/team';
import { editedFiles } from '../workflows/fix/edits';
import { uriOf } from './locations';
import type { Standing, SuiteState } from './standing';
import type { Suites } from './suites';

/** A prompt as it stands in the editor this instant: that of a suite's agent, or one on its own. */
export interface OpenPrompt {
  dir: string;
  files: readonly PromptFile[];
  context: LintContext;
  suite?: SuiteState;
  /** Its name, in a team. */
  agent?: string;
  uriOf(file: string): vscode.Uri;
}

export interface PromptFinding extends Finding {
  silence?: Fix;
  /** No fix by pattern is safe, but a model can reword the sentence. */
  isRewritable?: boolean;
  /** The episode that it comes from. */
  outcome?: Standing;
}

/** All of a suite's prompt files. A string that its code no longer gives, halfway through an edit, is left out. */
export async function filesOfSuite({ outline }: SuiteState): Promise<PromptFile[]> {
  const files = outline.prompt.map(async (prompt) => {
    const { file, part } = prompt;
    const open = vscode.workspace.textDocuments.find(
      ({ uri }) => uri.toString() === uriOf(outline.dir, file).toString(),
    );
    if (!open) return prompt;
    const text = normalise(open.getText());
    const now = part ? await promptIn(file, text, part.name) : { ...prompt, text };
    return 'problem' in now ? [] : now;
  });
  return (await Promise.all(files)).flat();
}

export async function promptsOfSuite(suite: SuiteState): Promise<OpenPrompt[]> {
  const { dir, lint } = suite.outline;
  return promptsOf({ ...suite.outline, prompt: await filesOfSuite(suite) }).map((own) => ({
    ...own,
    dir,
    suite,
    context: { ...own.context, severities: { ...severities(), ...lint.severities } },
    uriOf: (file) => uriOf(dir, file),
  }));
}

/** The prompts in a document that no suite names. */
export async function promptsOnTheirOwn(
  suites: Suites,
  document: vscode.TextDocument,
): Promise<OpenPrompt[]> {
  const { uri } = document;
  const using = suitesUsing(suites, uri);
  if (using.length > 0 && !isCode(uri.fsPath)) return [];
  const named = (await Promise.all(using.map(filesOfSuite))).flat();
  const found = await promptsIn(basename(uri.fsPath), normalise(document.getText()));
  return found
    .filter(({ text }) => !named.some((one) => one.text === text))
    .map((prompt) => ({
      dir: dirname(uri.fsPath),
      files: [prompt],
      context: { severities: severities() },
      uriOf: () => uri,
    }));
}

/** The text of each file that an edit of a prompt changes, by its URI. */
export async function changesOf(
  uriOfFile: OpenPrompt['uriOf'],
  before: readonly PromptFile[],
  after: readonly PromptFile[],
) {
  const read = async (file: string) =>
    normalise((await vscode.workspace.openTextDocument(uriOfFile(file))).getText());
  const texts = await editedFiles(before, after, read);
  return [...texts].map(([file, text]) => ({ file, text, uri: uriOfFile(file) }));
}

/** The suites whose prompt a file is part of. */
export function suitesUsing(suites: Suites, uri: vscode.Uri): SuiteState[] {
  return suites.states.filter(({ outline }) =>
    outline.prompt.some(({ file }) => uriOf(outline.dir, file).toString() === uri.toString()),
  );
}

function severities(): LintContext['severities'] {
  return vscode.workspace.getConfiguration('rehearse').get('lint', {});
}
