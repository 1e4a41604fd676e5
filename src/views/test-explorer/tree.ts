import { basename } from 'node:path';
import * as vscode from 'vscode';
import { groupBy } from '../../base/data/collections';
import { excerpt } from '../../base/text/wording';
import type { ChosenCell } from '../../suite/selection';
import { rangeOf, uriOf } from '../locations';
import { showResults, showTaskMark } from '../marks';
import { type Condition, conditionsOf, type SuiteState } from '../standing';
import { hasModel, type TaskOutline } from '../worker/outline';

export interface TaskRow {
  dir: string;
  item: vscode.TestItem;
  task: TaskOutline;
  conditions: ConditionRow[];
}

export interface ConditionRow extends Condition {
  item: vscode.TestItem;
}

/** Suite, file, task, condition. To run an item is to run all below it, so a task lists only what it has played. */
export class TestTree {
  readonly #suites = new Map<string, TaskRow[]>();

  constructor(private readonly controller: vscode.TestController) {}

  get dirs(): string[] {
    return [...this.#suites.keys()];
  }

  rowsOf(dir: string): readonly TaskRow[] {
    return this.#suites.get(dir) ?? [];
  }

  /** Items that are still there are kept, and with them what VS Code knows of them. */
  update(
    dir: string,
    state: SuiteState | undefined,
    playing: (task: string) => ChosenCell[],
  ): void {
    if (!state) {
      this.#suites.delete(dir);
      this.controller.items.delete(dir);
      return;
    }
    const { tasks, models } = state.outline;
    const suite = this.#child(this.controller.items, dir, basename(dir), vscode.Uri.file(dir));
    suite.description = models && !hasModel(state.outline) ? 'offline' : '';
    const files = [...groupBy(tasks, ({ location }) => location.file)].map(([name, own]) => {
      const file = this.#child(suite.children, name, name, uriOf(dir, name));
      const rows = own.map((task) =>
        this.#taskRow(dir, file, task, conditionsOf(state, task, playing(task.id))),
      );
      keepOnly(file.children, rows);
      return { item: file, rows };
    });
    keepOnly(suite.children, files);
    this.#suites.set(
      dir,
      files.flatMap(({ rows }) => rows),
    );
  }

  #taskRow(dir: string, file: vscode.TestItem, task: TaskOutline, all: Condition[]): TaskRow {
    const item = this.#child(file.children, task.id, task.id, file.uri);
    item.range = rangeOf(task.location);
    item.description = showTaskMark(task) ?? excerpt(task.summary ?? '', 80);
    const conditions = all.map((condition) => {
      const { persona, modality, injection } = condition.cell;
      const label = `${persona}, ${modality}${injection === 'none' ? '' : `, ${injection} injection`}`;
      const own = this.#child(item.children, label, label, file.uri);
      // VS Code keeps a description that is set to undefined.
      own.description = condition.results.length > 0 ? showResults(condition.results) : '';
      return { ...condition, item: own };
    });
    keepOnly(item.children, conditions);
    return { dir, item, task, conditions };
  }

  #child(parent: vscode.TestItemCollection, id: string, label: string, uri?: vscode.Uri) {
    const known = parent.get(id);
    const item = known ?? this.controller.createTestItem(id, label, uri);
    if (!known) parent.add(item);
    return item;
  }
}

function keepOnly(
  collection: vscode.TestItemCollection,
  rows: readonly { item: vscode.TestItem }[],
): void {
  const wanted = new Set(rows.map(({ item }) => item));
  for (const [id, item] of [...collection]) if (!wanted.has(item)) collection.delete(id);
}
