// VS Code keeps results of its own, which can only be written over. It takes a task's icon in the
// gutter from the newest test run that names the task, and forgets old test runs. So each test run
// ends by telling how every condition of its suite stands.

import * as vscode from 'vscode';
import { isOfTasks } from '../../events/run';
import { cellOf } from '../../metrics/totals';
import type { LiveRun } from '../live-run';
import { marked, showResults } from '../marks';
import type { Runs } from '../runs';
import { worstOf } from '../standing';
import { messagesOf } from './messages';
import type { ConditionRow, TaskRow, TestTree } from './tree';

interface Open {
  run: vscode.TestRun;
  /** Those that it has yet to tell of. */
  queued: Set<vscode.TestItem>;
  told: Set<vscode.TestItem>;
  /** A later test run has told of its suite, and so hides what this one tells. */
  isBehind?: boolean;
}

type Profiles = Record<'run' | 'sweep', vscode.TestRunProfile>;

const TOLD_OF = 'tasks in the Test Explorer';
const NO_RESULT = 'none';

/** Keeps the Test Explorer's and the gutter's results equal to the suite's own. */
export class Mirror {
  readonly #open = new Map<LiveRun, Open>();
  readonly #told = new WeakMap<vscode.TestItem, { state: string; stale: boolean }>();
  /** The tasks that VS Code may hold a result of, from before a reload too. */
  readonly #toldOf: Set<string>;
  /** The Explorer's own request, for the runs that it starts. */
  readonly requests = new Map<string, vscode.TestRunRequest>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
    private readonly runs: Runs,
    private readonly profiles: Profiles,
    private readonly memento: vscode.Memento,
  ) {
    this.#toldOf = new Set(memento.get<string[]>(TOLD_OF, []));
  }

  /** Call it whenever the tree of that suite has been updated. */
  update(dir: string): void {
    const rows = this.tree.rowsOf(dir);
    const live = this.runs.live.filter(
      (one) => one.dir === dir && one.header && isOfTasks(one.header),
    );
    for (const one of live) if (!this.#open.has(one)) this.#begin(one, rows);
    const settled = rows.flatMap((row) =>
      row.conditions
        .filter(
          ({ cell }) => !live.some(({ playing }) => playing.get(cell.task)?.has(cellOf(cell))),
        )
        .map((condition) => ({ row, condition })),
    );
    let isBehind = false;
    for (const [one, open] of this.#open) {
      if (one.dir !== dir) continue;
      const isOver = !live.includes(one);
      for (const { row, condition } of settled)
        if (open.queued.has(condition.item) || (isOver && !open.told.has(condition.item)))
          this.#tell(open, row, condition);
      if (!isOver) continue;
      open.run.end();
      this.#open.delete(one);
      isBehind ||= open.isBehind === true;
    }
    const changed = settled.filter(({ row, condition }) => this.#isOutdated(row, condition));
    if (changed.length > 0 || isBehind) {
      const items = changed.map(({ condition }) => condition.item);
      const open = this.#create(dir, 'Stored results', this.#quietRequest(items, 'run'));
      for (const { row, condition } of settled) this.#tell(open, row, condition);
      open.run.end();
    }
    this.#dimStale(rows);
    if (this.#toldOf.size > this.memento.get(TOLD_OF, []).length)
      void this.memento.update(TOLD_OF, [...this.#toldOf]);
  }

  #begin(live: LiveRun, rows: readonly TaskRow[]): void {
    const { dir, header, playing } = live;
    const items = rows.flatMap(({ task, conditions }) =>
      conditions.flatMap(({ cell, item }) => (playing.get(task.id)?.has(cellOf(cell)) ? item : [])),
    );
    const request =
      this.requests.get(dir) ?? this.#quietRequest(items, header?.sweep ? 'sweep' : 'run');
    const name = marked(header?.sweep ? 'Sweep' : 'Run', { offline: header?.offline ?? false });
    const open = this.#create(dir, name, request);
    open.run.token.onCancellationRequested(() => live.stop());
    for (const item of items) {
      open.queued.add(item);
      open.run.enqueued(item);
    }
    for (const task of playing.keys()) this.#toldOf.add(`${dir} ${task}`);
    this.#open.set(live, open);
  }

  #create(dir: string, name: string, request: vscode.TestRunRequest): Open {
    for (const [live, open] of this.#open) open.isBehind ||= live.dir === dir;
    return {
      run: this.controller.createTestRun(request, name, false),
      queued: new Set(),
      told: new Set(),
    };
  }

  /** With the focus kept, VS Code leaves its results view shut. With a profile, it can rerun the request. */
  #quietRequest(items: readonly vscode.TestItem[], profile: keyof Profiles): vscode.TestRunRequest {
    const include = items.length > 0 ? items : undefined;
    return new vscode.TestRunRequest(include, undefined, this.profiles[profile], false, true);
  }

  /** What is stale is only dimmed, but nothing undoes that. */
  #isOutdated(row: TaskRow, condition: ConditionRow): boolean {
    const told = this.#told.get(condition.item);
    const state = this.#stateOf(row, condition);
    return state !== told?.state || (told?.stale === true && !worstOf(condition.results)?.stale);
  }

  /** Changes when the condition has to be told again. Undefined if it has never had a result. */
  #stateOf({ dir, task }: TaskRow, { results }: ConditionRow): string | undefined {
    const worst = worstOf(results);
    if (worst) return `${worst.excuse ?? worst.verdict} ${worst.run} ${worst.id}`;
    return task.marks?.skip || this.#toldOf.has(`${dir} ${task.id}`) ? NO_RESULT : undefined;
  }

  #tell({ run, told, queued }: Open, row: TaskRow, condition: ConditionRow): void {
    const { item, results } = condition;
    const worst = worstOf(results);
    if (worst) this.#toldOf.add(`${row.dir} ${row.task.id}`);
    const state = this.#stateOf(row, condition);
    if (!state) return;
    const isNews = queued.delete(item) || state !== this.#told.get(item)?.state;
    told.add(item);
    this.#told.set(item, { state, stale: false });
    if (!worst) {
      // A result that has been deleted cannot be taken back, but it can be written over.
      run.skipped(item);
      return;
    }
    const line = `${showResults(results)}: ${row.task.id}, ${item.label}. ${worst.cause ?? ''}`;
    // The output is a terminal, which would obey control characters.
    if (isNews) run.appendOutput(`${line.replace(/\p{Cc}/gu, ' ')}\r\n`);
    if (worst.excuse) run.skipped(item);
    else if (worst.verdict === 'passed') run.passed(item);
    else run[worst.verdict === 'failed' ? 'failed' : 'errored'](item, messagesOf(worst, row));
  }

  #dimStale(rows: readonly TaskRow[]): void {
    const items = rows.flatMap(({ item, conditions }) => {
      const newlyStale = conditions.filter(({ item, results }) => {
        const told = this.#told.get(item);
        if (!told || told.stale || !worstOf(results)?.stale) return false;
        told.stale = true;
        return true;
      });
      const isAllStale = conditions.every(({ results }) => worstOf(results)?.stale ?? true);
      return newlyStale.length > 0 && isAllStale ? item : newlyStale.map((one) => one.item);
    });
    if (items.length > 0) this.controller.invalidateTestResults(items);
  }
}
