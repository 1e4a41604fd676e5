import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { normalise } from '../base/text/decode';
import type { Finding, Fix } from '../base/text/finding';
import type { LintContext } from '../prompt/context';
import type { PromptFile } from '../prompt/prompt';
import { uriOf } from './locations';
import type { Standing, SuiteState } from './standing';
import type { Suites } from './suites';

/** A prompt as it stands in the editor this instant: a suite's, or a file on its own. */
export interface OpenPrompt {
  dir: string;
  files: PromptFile[];
  context: LintContext;
  suite?: SuiteState;
  uriOf(file: string): vscode.Uri;
}

export interface PromptFinding extends Finding {
  silence?: Fix;
  /** No fix by pattern is safe, but a model can reword the sentence. */
  isRewritable?: boolean;
  /** The episode that it comes from. */
  outcome?: Standing;
}

export function promptOfSuite(suite: SuiteState): OpenPrompt {
  const { dir, prompt, lint } = suite.outline;
  const files = prompt.map(({ file, text }) => {
    const open = vscode.workspace.textDocuments.find(
      ({ uri }) => uri.toString() === uriOf(dir, file).toString(),
    );
    return { file, text: open ? normalise(open.getText()) : text };
  });
  return {
    dir,
    files,
    suite,
    context: { ...lint, severities: { ...severities(), ...lint.severities } },
    uriOf: (file) => uriOf(dir, file),
  };
}

export function promptOnItsOwn(document: vscode.TextDocument): OpenPrompt {
  const { uri } = document;
  const files = [{ file: basename(uri.fsPath), text: normalise(document.getText()) }];
  return {
    dir: dirname(uri.fsPath),
    files,
    context: { severities: severities() },
    uriOf: () => uri,
  };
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
