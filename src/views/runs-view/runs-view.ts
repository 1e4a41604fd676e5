import * as vscode from 'vscode';
import { commandFor, register, showError } from '../register-command';
import type { Runs } from '../runs';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import { type Branch, branchesOf, type Node } from './nodes';

const PAGE = 50;

const ICONS: Record<NonNullable<Node['status']>, [icon: string, colour?: string]> = {
  passed: ['pass', 'testing.iconPassed'],
  failed: ['error', 'testing.iconFailed'],
  ungraded: ['question', 'testing.iconQueued'],
  unfinished: ['debug-pause'],
  running: ['loading~spin'],
  damaged: ['warning', 'list.warningForeground'],
};
const KINDS = { suite: 'folder', prompt: 'edit', run: 'circle-large-outline', older: 'ellipsis' };

/** The view in the activity bar. It reads nothing while it is hidden. */
export function activateRunsView(suites: Suites, stores: Stores, runs: Runs): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<Node | undefined>();
  const limits = new Map<string, number>();
  /** VS Code knows a row by its object, so each is kept for as long as the tree keeps its shape. */
  let nodes = new Map<string, Node>();
  let children = new Map<string | undefined, string[]>();
  let reading: Promise<void> | undefined;
  let isBehind = true;

  async function read(): Promise<void> {
    isBehind = false;
    const listings = await Promise.all(
      stores.dirs.map(async (dir) => ({
        dir,
        ...(await suites.read('runRows', { dir, limit: limits.get(dir) ?? PAGE })),
      })),
    );
    isBehind ||= listings.some(({ rows }) => rows.some((row) => !row.counts && !row.problem));
    show(branchesOf(listings, runs));
  }

  /** Redraws only the rows that differ, so that one can be clicked while a run goes on. */
  function show(branches: readonly Branch[]): void {
    const [fresh, shape] = [new Map<string, Node>(), new Map<string | undefined, string[]>()];
    const add = (parent: string | undefined, own: readonly Branch[]) => {
      shape.set(
        parent,
        own.map(({ id }) => id),
      );
      for (const { children: below, ...node } of own) {
        fresh.set(node.id, node);
        if (below) add(node.id, below);
      }
    };
    add(undefined, branches);
    if (JSON.stringify([...shape]) !== JSON.stringify([...children])) {
      [nodes, children] = [fresh, shape];
      changed.fire(undefined);
      return;
    }
    for (const [id, node] of nodes)
      if (JSON.stringify(node) !== JSON.stringify(fresh.get(id)))
        changed.fire(Object.assign(node, fresh.get(id)));
  }

  /** One reading at a time, and another if there was a change during it. */
  function catchUp(): Promise<void> {
    reading ??= read().finally(() => {
      reading = undefined;
      if (isBehind) refresh();
    });
    return reading;
  }

  function refresh(): void {
    isBehind = true;
    if (view.visible) catchUp().catch(showError);
  }

  const view = vscode.window.createTreeView<Node>('rehearse.runs', {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => itemOf(node, children.has(node.id)),
      async getChildren(parent) {
        if (children.size === 0) await catchUp();
        return (children.get(parent?.id) ?? []).flatMap((id) => nodes.get(id) ?? []);
      },
    },
  });

  let known = '';
  function noteSuites(): void {
    if (known === JSON.stringify(suites.dirs)) return;
    known = JSON.stringify(suites.dirs);
    void vscode.commands.executeCommand('setContext', 'rehearse.hasSuite', suites.dirs.length > 0);
    refresh();
  }

  return [
    changed,
    view,
    view.onDidChangeVisibility(refresh),
    stores.onDidChange(refresh),
    runs.onDidChange(refresh),
    suites.onDidChange(noteSuites),
    register('showOlderRuns', ({ dir = '' }) => {
      limits.set(dir, 2 * (limits.get(dir) ?? PAGE));
      refresh();
    }),
  ];
}

function itemOf(node: Node, hasChildren: boolean): vscode.TreeItem {
  const { id, dir, run, kind, label, description, tooltip, status, can = [], isPinned } = node;
  const [icon, colour] = status ? ICONS[status] : [KINDS[kind]];
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  const opens = run ? 'showResult' : kind === 'older' ? 'showOlderRuns' : undefined;
  return {
    id,
    label,
    description,
    tooltip,
    iconPath: new vscode.ThemeIcon(
      isPinned ? 'pinned' : icon,
      colour ? new vscode.ThemeColor(colour) : undefined,
    ),
    collapsibleState: hasChildren ? Expanded : None,
    contextValue: [kind, ...can].join(' '),
    command: opens && commandFor(opens, 'Open', { dir, run }),
    accessibilityInformation: {
      label: kind === 'prompt' ? `Prompt: ${label}` : (tooltip ?? label),
    },
  };
}
