import { dirname, sep } from 'node:path';
import * as vscode from 'vscode';
import { isAtOrBelow } from '../base/text/paths';
import { kindOfFile } from '../suite/find';
import type { Suites } from './suites';

const TYPING_PAUSE_MS = 40;

/** Has a suite loaded again when its files change, in the editor or on disk. */
export function activateWatching(suites: Suites): vscode.Disposable[] {
  function touched({ scheme, fsPath: path }: vscode.Uri): void {
    const isForeign = ['node_modules', '.rehearse'].some((name) => path.split(sep).includes(name));
    if (scheme !== 'file' || isForeign) return;
    const kind = kindOfFile(path);
    const dirs = suites.dirs.filter(
      (dir) => (kind && isAtOrBelow(path, dir)) || suites.reads(dir, path),
    );
    if (kind === 'config') dirs.push(dirname(path));
    for (const dir of dirs) void suites.refresh(dir, { pauseMs: TYPING_PAUSE_MS });
  }

  const { workspace } = vscode;
  const watcher = workspace.createFileSystemWatcher('**/*');
  return [
    watcher,
    watcher.onDidCreate(touched),
    watcher.onDidChange(touched),
    watcher.onDidDelete(touched),
    workspace.onDidChangeTextDocument(({ document }) => touched(document.uri)),
    workspace.onDidCloseTextDocument(({ uri }) => touched(uri)),
    workspace.onDidGrantWorkspaceTrust(() => suites.discover()),
    workspace.onDidChangeWorkspaceFolders(({ removed }) => {
      for (const { uri } of removed) suites.forget(uri.fsPath);
      void suites.discover();
    }),
  ];
}
