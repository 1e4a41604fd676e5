import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { error, startOf } from '../base/text/finding';
import { inAnyCase, isAtOrBelow } from '../base/text/paths';
import { SetupError } from '../base/text/setup-error';
import { messageOf } from '../base/text/wording';
import { configIn, kindOfFile, suiteAround, type Unsaved } from '../suite/find';
import { kindOfServer, nameOfServer } from '../world/mcp/server';
import type { WorkspacePermissions } from './permissions';
import { proxyEnvironment } from './proxy';
import { type SuiteState, stateOf } from './standing';
import { Engine } from './worker/engine';
import { emptyOutline, type Inspection, type Outline } from './worker/outline';
import type { JobInput, JobOutput } from './worker/worker';

const MAX_CHECK_MS = 60_000;

type StoreJob =
  | 'results'
  | 'coverage'
  | 'runRows'
  | 'runRow'
  | 'digests'
  | 'digest'
  | 'episode'
  | 'compare'
  | 'change'
  | 'report'
  | 'overrule';

interface Tracked {
  state?: SuiteState;
  stored: JobOutput<'results'>;
  /** The newest load, finished or not. */
  loading: Promise<SuiteState | undefined>;
  /** That load has not read its files yet, so it will see any edit made now. */
  waiting: boolean;
  /** A file of the suite has changed since the last load began, not just its stored runs. */
  edited: boolean;
  /** The same for its stored runs. */
  ran: boolean;
  /** More than typing has asked for the next load, so it may go to the suite's servers again. */
  relist: boolean;
  unfinished: number;
}

/** The workspace's suites as they stand in the editor, unsaved edits included. */
export class Suites implements vscode.Disposable {
  readonly #engine: Engine;
  readonly #tracked = new Map<string, Tracked>();
  readonly #changed = new vscode.EventEmitter<string>();
  /** Fires with a suite's folder, also when the suite is gone. */
  readonly onDidChange = this.#changed.event;

  constructor(
    workerScript: string,
    private readonly permissions: WorkspacePermissions,
  ) {
    this.#engine = new Engine(workerScript, {}, proxyEnvironment);
  }

  get dirs(): string[] {
    return [...this.#tracked.keys()].sort();
  }

  /** The last state of each suite that has finished loading. */
  get states(): SuiteState[] {
    return this.dirs.flatMap((dir) => this.known(dir) ?? []);
  }

  async discover(): Promise<void> {
    const configs = await vscode.workspace.findFiles(
      inAnyCase('**/rehearse.{yaml,yml}'),
      '**/node_modules/**',
    );
    const dirs = new Set([...this.dirs, ...configs.map(({ fsPath }) => dirname(fsPath))]);
    await Promise.all([...dirs].map((dir) => this.refresh(dir)));
  }

  /** The suites of a root that has left the workspace go with it. */
  forget(root: string): void {
    for (const dir of this.dirs.filter((dir) => isAtOrBelow(dir, root))) {
      this.#tracked.delete(dir);
      this.#changed.fire(dir);
    }
  }

  /** The last state that finished loading. */
  known(dir: string): SuiteState | undefined {
    return this.#tracked.get(dir)?.state;
  }

  /** Whether `known` is behind the files. */
  isLoading(dir: string): boolean {
    const tracked = this.#tracked.get(dir);
    return !tracked || tracked.unfinished > 0;
  }

  /** The state once all edits so far are in it. */
  current(dir: string): Promise<SuiteState | undefined> {
    return this.#tracked.get(dir)?.loading ?? this.refresh(dir);
  }

  async around({ fsPath }: vscode.Uri): Promise<SuiteState | undefined> {
    const dir = kindOfFile(fsPath) && this.dirOf(fsPath);
    return dir ? this.current(dir) : undefined;
  }

  /** A suite's prompt or domain may lie outside its folder. */
  dirOf(path: string): string | undefined {
    return suiteAround(path) ?? this.dirs.find((dir) => this.reads(dir, path));
  }

  /** A folder counts too, because deleting one sends no event for the files in it. */
  reads(dir: string, path: string): boolean {
    const files = this.known(dir)?.outline.files ?? [];
    return files.some((file) => isAtOrBelow(resolve(dir, file), path));
  }

  refresh(dir: string, { pauseMs = 0, runsOnly = false } = {}): Promise<SuiteState | undefined> {
    const tracked = this.#tracked.get(dir) ?? {
      stored: undefined,
      loading: Promise.resolve(undefined),
      waiting: false,
      edited: true,
      ran: true,
      relist: false,
      unfinished: 0,
    };
    this.#tracked.set(dir, tracked);
    tracked.edited ||= !runsOnly;
    // Only typing leaves the runs alone, as the watcher may not cover a suite.
    tracked.ran ||= runsOnly || pauseMs === 0;
    tracked.relist ||= !runsOnly && pauseMs === 0;
    if (tracked.waiting) return tracked.loading;
    tracked.waiting = true;
    tracked.unfinished++;
    tracked.loading = Promise.all([tracked.loading, sleep(pauseMs)]).then(async () => {
      tracked.waiting = false;
      const { state, edited, ran, relist } = tracked;
      Object.assign(tracked, { edited: false, ran: false, relist: false });
      tracked.state = configIn(dir)
        ? await this.#load(dir, tracked, { edited, ran, relist })
        : undefined;
      tracked.unfinished--;
      if (!tracked.state) this.#tracked.delete(dir);
      // A run writes at every turn, and a lens that is redrawn cannot be clicked.
      if (!state || tracked.state !== state) this.#changed.fire(dir);
      return tracked.state;
    });
    return tracked.loading;
  }

  /** Asks about each server that the suite is waiting for, and gives its outline with their tools. */
  async withServers(outline: Outline): Promise<Outline> {
    const waiting = outline.servers.filter(({ allowed }) => !allowed);
    if (waiting.length === 0 || !vscode.workspace.isTrusted) return outline;
    for (const { server } of waiting) {
      if (!(await this.permissions.ask(server)))
        throw new SetupError(
          `Nothing ran, and the ${kindOfServer(server)} ${nameOfServer(server)} was left alone.`,
        );
    }
    return (await this.refresh(outline.dir))?.outline ?? outline;
  }

  /** A job on stored runs, on the thread that remembers them. */
  read<Name extends StoreJob>(job: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    return this.#engine.ask(job, input);
  }

  dispose(): void {
    this.#engine.dispose();
    this.#changed.dispose();
  }

  async #load(
    dir: string,
    tracked: Tracked,
    { edited, ran, relist }: Pick<Tracked, 'edited' | 'ran' | 'relist'>,
  ): Promise<SuiteState> {
    const { state, stored } = tracked;
    const outline = state && !edited ? state.outline : await this.#inspect(dir, relist);
    const fresh =
      ran &&
      (await this.read('results', { dir, known: stored?.stamp }).catch(() => false as const));
    if (fresh) tracked.stored = fresh;
    else if (outline === state?.outline) return state;
    return stateOf(outline, tracked.stored?.results ?? []);
  }

  async #inspect(dir: string, relist: boolean): Promise<Outline> {
    const input: Inspection = {
      dir,
      unsaved: unsavedTexts(),
      trusted: vscode.workspace.isTrusted,
      permissions: this.permissions.apply(),
      relist,
    };
    try {
      return await this.#engine.ask('inspect', input, {
        signal: AbortSignal.timeout(MAX_CHECK_MS),
      });
    } catch (thrown) {
      const at = startOf(configIn(dir) ?? 'rehearse.yaml');
      const findings = [
        error(at, 'unchecked', `The suite could not be checked. ${messageOf(thrown)}`),
      ];
      const files = this.known(dir)?.outline.files ?? [];
      return { ...emptyOutline(dir), findings, files };
    }
  }
}

export function unsavedTexts(): Unsaved {
  const edited = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file',
  );
  return Object.fromEntries(edited.map((document) => [document.uri.fsPath, document.getText()]));
}
