import { basename } from 'node:path';
import * as vscode from 'vscode';
import { groupBy } from '../../base/data/collections';
import { excerpt } from '../../base/text/wording';
import type { Selection } from '../../suite/selection';
import { rangeOf, uriOf } from '../locations';
import type { Outline, TaskOutline } from '../worker/outline';

type Cell = NonNullable<Selection['cells']>[number];

/** What an item stands for: some of a suite's tasks, or one task under one condition. */
export interface Subject {
  dir: string;
  tasks: readonly string[];
  cell?: Cell;
}

/** Suite, file, task, condition. A task's conditions are made when it is opened, or has a result. */
export class TestTree {
  readonly #subjects = new WeakMap<vscode.TestItem, Subject>();
  readonly #suites = new Map<
    string,
    { outline: Outline; tasks: Map<string, { item: vscode.TestItem; task: TaskOutline }> }
  >();

  constructor(private readonly controller: vscode.TestController) {}

  subjectOf(item: vscode.TestItem): Subject | undefined {
    return this.#subjects.get(item);
  }

  taskOf(dir: string, id: string) {
    return this.#suites.get(dir)?.tasks.get(id);
  }

  /** Items that are still there are kept, with their results, which go stale if their task has changed. */
  update(dir: string, outline: Outline | undefined): void {
    const before = this.#suites.get(dir);
    if (outline === before?.outline) return;
    if (!outline) {
      this.#suites.delete(dir);
      this.controller.items.delete(dir);
      return;
    }
    const ids = (tasks: readonly TaskOutline[]) => ({ dir, tasks: tasks.map(({ id }) => id) });
    const suite = this.#child(
      this.controller.items,
      dir,
      basename(dir),
      ids(outline.tasks),
      vscode.Uri.file(dir),
    );
    suite.description = outline.models && !outline.models.agent ? 'offline' : undefined;
    const tasks = new Map<string, { item: vscode.TestItem; task: TaskOutline }>();
    const files = [...groupBy(outline.tasks, ({ location }) => location.file)].map(
      ([name, own]) => {
        const uri = uriOf(dir, name);
        const file = this.#child(suite.children, name, name, ids(own), uri);
        const items = own.map((task) => {
          const item = this.#child(file.children, task.id, task.id, ids([task]), uri);
          item.range = rangeOf(task.location);
          item.description = task.summary && excerpt(task.summary, 80);
          item.canResolveChildren = task.fingerprint !== undefined;
          tasks.set(task.id, { item, task });
          return item;
        });
        keepOnly(file.children, items);
        return file;
      },
    );
    keepOnly(suite.children, files);
    this.#suites.set(dir, { outline, tasks });
    const edited = [...tasks.values()].filter(
      ({ task }) =>
        before?.tasks.has(task.id) &&
        before.tasks.get(task.id)?.task.fingerprint !== task.fingerprint,
    );
    if (edited.length > 0) this.controller.invalidateTestResults(edited.map(({ item }) => item));
  }

  /** Lists the task's own condition, and those of the suite's sweep. */
  open(item: vscode.TestItem): void {
    const { dir = '', tasks: [task = ''] = [] } = this.subjectOf(item) ?? {};
    const own = this.taskOf(dir, task)?.task.persona ?? 'none';
    const { outline } = this.#suites.get(dir) ?? {};
    const {
      personas = [own],
      modalities = ['text', 'voice'],
      injections = ['none'],
    } = outline?.sweep ?? {};
    this.conditionOf(dir, { task, persona: own, modality: 'text', injection: 'none' });
    for (const typed of personas) {
      const persona =
        outline?.personas.find(({ id }) => id.toLowerCase() === typed.toLowerCase())?.id ?? typed;
      for (const modality of modalities)
        for (const injection of injections)
          this.conditionOf(dir, { task, persona, modality, injection });
    }
  }

  conditionOf(
    dir: string,
    { task, persona, modality, injection }: Cell,
  ): vscode.TestItem | undefined {
    const parent = this.taskOf(dir, task)?.item;
    const cell = { task, persona, modality, injection };
    const label = [
      persona,
      modality,
      ...(injection === 'none' ? [] : [`${injection} injection`]),
    ].join(', ');
    return (
      parent && this.#child(parent.children, label, label, { dir, tasks: [task], cell }, parent.uri)
    );
  }

  #child(
    parent: vscode.TestItemCollection,
    id: string,
    label: string,
    subject: Subject,
    uri?: vscode.Uri,
  ): vscode.TestItem {
    const known = parent.get(id);
    const item = known ?? this.controller.createTestItem(id, label, uri);
    if (!known) parent.add(item);
    this.#subjects.set(item, subject);
    return item;
  }
}

function keepOnly(collection: vscode.TestItemCollection, items: readonly vscode.TestItem[]): void {
  const wanted = new Set(items);
  for (const [id, item] of [...collection]) if (!wanted.has(item)) collection.delete(id);
}
