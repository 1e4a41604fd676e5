import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { isLikelyPrompt, kindOfFile, suiteAround } from '../../suite/find';
import { quickFix } from '../diagnostics/diagnostics';
import { YAML_FILES } from '../locations';
import type { Suites } from '../suites';

const MESSAGE =
  'This task file is in no suite, so it is neither checked nor run. It needs a rehearse.yaml in its folder, or in one above.';
const MAX_OFFERED = 5;

/** Only a hint, since another tool's files may be named like ours. */
export function activateStrayTasks(suites: Suites): vscode.Disposable[] {
  const hints = vscode.languages.createDiagnosticCollection('rehearse');
  const look = (document: vscode.TextDocument) => {
    const { uri } = document;
    if (uri.scheme !== 'file' || kindOfFile(uri.fsPath) !== 'task') return;
    const hint = new vscode.Diagnostic(
      document.lineAt(0).range,
      MESSAGE,
      vscode.DiagnosticSeverity.Hint,
    );
    Object.assign(hint, { source: 'Rehearse', code: 'no-suite' });
    hints.set(uri, suiteAround(uri.fsPath) ? undefined : [hint]);
  };
  const lookAtAll = () => vscode.workspace.textDocuments.forEach(look);
  lookAtAll();
  const fixes: vscode.CodeActionProvider = {
    provideCodeActions({ uri }) {
      const diagnostics = [...(hints.get(uri) ?? [])];
      if (diagnostics.length === 0) return [];
      const moves = suites.dirs.slice(0, MAX_OFFERED).flatMap((dir) => moveInto(dir, uri));
      return [...moves, startSuite(dirname(uri.fsPath))].map(({ title, edit }) =>
        quickFix(title, { edit, diagnostics }),
      );
    },
  };
  return [
    hints,
    vscode.workspace.onDidOpenTextDocument(look),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => hints.delete(uri)),
    suites.onDidChange(lookAtAll),
    vscode.languages.registerCodeActionsProvider(YAML_FILES, fixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  ];
}

function moveInto(dir: string, uri: vscode.Uri) {
  const target = join(dir, basename(uri.fsPath));
  if (existsSync(target)) return [];
  const edit = new vscode.WorkspaceEdit();
  edit.renameFile(uri, vscode.Uri.file(target));
  return [{ title: `Move it to ${vscode.workspace.asRelativePath(target)}`, edit }];
}

/** With no prompt in the folder, the new suite's first finding asks for one. */
function startSuite(dir: string) {
  const names = readdirSync(dir).sort();
  const prompt = names.find(isLikelyPrompt) ?? 'prompt.md';
  const domain = names.find((name) => kindOfFile(name) === 'domain');
  const lines = [
    'version: 1',
    `prompt: ${JSON.stringify(prompt)}`,
    ...(domain ? [`domain: ${JSON.stringify(domain)}`] : []),
  ];
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(vscode.Uri.file(join(dir, 'rehearse.yaml')), {
    contents: Buffer.from(`${lines.join('\n')}\n`),
  });
  return { title: `Start a suite in this folder, for ${prompt}`, edit };
}
