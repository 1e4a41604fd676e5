import * as vscode from 'vscode';

/** Registers lenses that are worked out again at each of `causes`. */
export function lensProvider(
  files: vscode.DocumentSelector,
  causes: readonly vscode.Event<unknown>[],
  provideCodeLenses: (document: vscode.TextDocument) => Promise<vscode.CodeLens[]>,
): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<void>();
  // An editor that loses the focus drops the refresh that it had in hand, so it is asked again.
  const focus = [vscode.window.onDidChangeActiveTextEditor, vscode.window.onDidChangeWindowState];
  return [
    changed,
    ...[...causes, ...focus].map((cause) => cause(() => changed.fire())),
    vscode.languages.registerCodeLensProvider(files, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses,
    }),
  ];
}
