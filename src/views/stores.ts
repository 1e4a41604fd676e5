import { type FSWatcher, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { runsDir, storeDir } from '../store/paths';
import { hasWriter } from '../store/run-lock';
import type { Suites } from './suites';

/** Every store has one. */
const MARK = '**/.rehearse/.gitignore';
const WRITER_POLL_MS = 2000;
const MIN_PAUSE_MS = 400;
/** A sweep writes all the time, so a reading waits this many times as long as the last one took. */
const PAUSE_FACTOR = 8;
/** By its folder, the entries that lead to results. Any entry of `runs` does. */
const WATCHED: [folder: (dir: string) => string, entries?: string[]][] = [
  [(dir) => dir, ['.rehearse']],
  [storeDir, ['runs', 'causes.jsonl', 'guards.jsonl', 'baseline.txt']],
  [runsDir],
];

/** The workspace's `.rehearse` folders, whoever writes to them. Each goes by the folder that holds it. */
export class Stores implements vscode.Disposable {
  /** A file that was scored outside any suite has its run in the folder where that was done. */
  readonly #outsideSuites = new Set<string>();
  readonly #watchers = new Map<string, FSWatcher[]>();
  readonly #pauses = new Map<string, number>();
  readonly #polls = new Map<string, NodeJS.Timeout>();
  readonly #due = new Map<string, Promise<void>>();
  readonly #changed = new vscode.EventEmitter<string>();
  readonly #disposables: vscode.Disposable[];
  /** Fires once the results of that folder's suite have been read again. */
  readonly onDidChange = this.#changed.event;

  constructor(private readonly suites: Suites) {
    const ignores = vscode.workspace.createFileSystemWatcher(MARK);
    const watchNew = () => {
      for (const dir of this.dirs) if (!this.#watchers.has(dir)) this.#watch(dir);
    };
    watchNew();
    this.#disposables = [
      this.#changed,
      ignores,
      ignores.onDidCreate((uri) => this.readSoon(ownerOf(uri))),
      suites.onDidChange(watchNew),
    ];
  }

  get dirs(): string[] {
    const roots = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
    const others = [...this.#outsideSuites].filter((dir) =>
      vscode.workspace.getWorkspaceFolder(vscode.Uri.file(dir)),
    );
    return [...new Set([...this.suites.dirs, ...roots, ...others])].sort();
  }

  async discover(): Promise<void> {
    const found = await vscode.workspace.findFiles(MARK, '**/node_modules/**');
    for (const dir of found.map(ownerOf)) if (!this.dirs.includes(dir)) await this.read(dir);
  }

  /** Brings every view up to what is stored now. */
  async read(dir: string): Promise<void> {
    this.#watch(dir);
    const start = performance.now();
    if (this.suites.dirs.includes(dir)) await this.suites.refresh(dir, { runsOnly: true });
    else this.#outsideSuites.add(dir);
    this.#pauses.set(dir, PAUSE_FACTOR * (performance.now() - start));
    this.#changed.fire(dir);
  }

  /** The same after a pause, which all who ask in it share. */
  readSoon(dir: string): Promise<void> {
    const due =
      this.#due.get(dir) ??
      sleep(Math.max(MIN_PAUSE_MS, this.#pauses.get(dir) ?? 0)).then(() => {
        this.#due.delete(dir);
        return this.read(dir);
      });
    this.#due.set(dir, due);
    return due;
  }

  dispose(): void {
    vscode.Disposable.from(...this.#disposables).dispose();
    this.#polls.forEach(clearTimeout);
    for (const watcher of [...this.#watchers.values()].flat()) watcher.close();
  }

  /** VS Code's watcher starts late, can be told to skip a folder, and misses one that is made along with its parent. */
  #watch(dir: string): void {
    // A folder may have been made or deleted since, so the watchers are renewed.
    const earlier = this.#watchers.get(dir) ?? [];
    const watchers = WATCHED.flatMap(([folderOf, entries]) => {
      const touched = (_: string, name: string | null) => {
        if (!entries || !name || entries.includes(name)) void this.readSoon(dir);
      };
      try {
        return watch(folderOf(dir), touched).on('error', () => this.readSoon(dir));
      } catch {
        // It is not there yet, and its parent's watcher tells when it is.
        return [];
      }
    });
    this.#watchers.set(dir, watchers);
    for (const watcher of earlier) watcher.close();
    void this.#awaitWriter(dir);
  }

  /** A process that is killed leaves no trace that a watcher could see. */
  async #awaitWriter(dir: string): Promise<void> {
    if (!(await hasWriter(runsDir(dir)))) return;
    clearTimeout(this.#polls.get(dir));
    this.#polls.set(
      dir,
      setTimeout(() => this.readSoon(dir), WRITER_POLL_MS),
    );
  }
}

function ownerOf(mark: vscode.Uri): string {
  return vscode.Uri.joinPath(mark, '..', '..').fsPath;
}
