import { type FSWatcher, watch } from 'node:fs';
import { dirname, sep } from 'node:path';
import * as vscode from 'vscode';
import { isAtOrBelow } from '../base/text/paths';
import { runsDir } from '../store/paths';
import { kindOfFile } from '../suite/find';
import type { Suites } from './suites';

const TYPING_PAUSE_MS = 40;
/** A sweep in another process writes all the time, and each reading of its results takes a while. */
const RUNS_PAUSE_MS = 1000;
/** The entries of `.rehearse` that results are read from. */
const RESULTS = ['runs', 'causes.jsonl'];

/** Has a suite loaded again when its files or its stored runs change, in the editor or on disk. */
export function activateWatching(suites: Suites): vscode.Disposable[] {
  const timers = new Map<string, NodeJS.Timeout>();
  const runWatchers = new Map<string, FSWatcher>();

  function touched({ scheme, fsPath }: vscode.Uri): void {
    if (scheme !== 'file' || fsPath.includes(`${sep}node_modules${sep}`)) return;
    const [, owner, entry] = /^(.*)[\\/]\.rehearse(?:$|[\\/]([^\\/]+))/.exec(fsPath) ?? [];
    if (!owner) touchedFile(fsPath);
    else if (!entry || RESULTS.includes(entry)) touchedRuns(owner);
  }

  function touchedFile(path: string): void {
    const kind = kindOfFile(path);
    const dirs = suites.dirs.filter(
      (dir) => (kind && isAtOrBelow(path, dir)) || suites.reads(dir, path),
    );
    if (kind === 'config') dirs.push(dirname(path));
    for (const dir of dirs) void suites.refresh(dir, { pauseMs: TYPING_PAUSE_MS });
  }

  function touchedRuns(dir: string): void {
    if (timers.has(dir) || suites.isHeld(dir) || !suites.dirs.includes(dir)) return;
    const read = () => {
      timers.delete(dir);
      void suites.refresh(dir, { runsOnly: true });
    };
    timers.set(dir, setTimeout(read, RUNS_PAUSE_MS));
  }

  /** VS Code's watcher can miss a folder that is made along with its parent, as that of a suite's first run is. */
  function watchRuns(dir: string): void {
    // The folder may have been deleted and made again, so the watcher is renewed.
    const earlier = runWatchers.get(dir);
    try {
      const read = () => touchedRuns(dir);
      if (suites.known(dir)) runWatchers.set(dir, watch(runsDir(dir), read).on('error', read));
    } catch {
      // The suite has no runs yet.
    }
    earlier?.close();
  }

  const { workspace } = vscode;
  const watcher = workspace.createFileSystemWatcher('**/*');
  return [
    watcher,
    suites.onDidChange(watchRuns),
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
    new vscode.Disposable(() => {
      timers.forEach(clearTimeout);
      for (const one of runWatchers.values()) one.close();
    }),
  ];
}
