import * as vscode from 'vscode';
import { rangeOf } from '../locations';
import { promptsOnTheirOwn } from '../prompts';
import { commandFor } from '../register-command';
import type { Suites } from '../suites';
import { lensProvider } from './lens-provider';

const LANGUAGES = ['python', 'javascript', 'javascriptreact', 'typescript', 'typescriptreact'];
const MAX_LENGTH = 500_000;
/** A prompt is found by such a name, so most files need not be parsed. */
const MAY_HOLD_ONE = /prompt|instruction|system|policy|developer/i;

/** Above each prompt in code that no suite tests yet. */
export function activateCodeLenses(suites: Suites): vscode.Disposable[] {
  return lensProvider(
    LANGUAGES.map((language) => ({ scheme: 'file', language })),
    [suites.onDidChange, vscode.workspace.onDidChangeConfiguration],
    async (document) => {
      const { uri } = document;
      const text = document.getText();
      const isWanted = vscode.workspace.getConfiguration('rehearse', uri).get('findPrompts', true);
      if (!isWanted || text.length > MAX_LENGTH || !MAY_HOLD_ONE.test(text)) return [];
      return (await promptsOnTheirOwn(suites, document)).flatMap(({ files: [prompt] }) => {
        if (!prompt?.part) return [];
        const { name, declared } = prompt.part;
        return [
          commandFor(
            'createTests',
            '$(beaker) Create tests',
            { dir: `${uri.fsPath}#${name}` },
            'Write a Rehearse suite for this prompt',
          ),
          commandFor('lintFile', 'Lint', {}, "Underline unsafe sentences in this file's prompts"),
        ].map((command) => new vscode.CodeLens(rangeOf(declared), command));
      });
    },
  );
}
