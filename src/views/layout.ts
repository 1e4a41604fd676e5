import * as vscode from 'vscode';
import { isSamePath } from '../base/text/paths';

interface Layout {
  /** 0 is side by side. Each level below runs the other way. */
  orientation?: number;
  groups?: Layout[];
}

const { One, Two, Three, Beside } = vscode.ViewColumn;

/**
 * Makes room for the panel and gives its column. With one editor group, the prompt opens below the
 * current file and the panel beside both. Groups that the user has set side by side are left as they are.
 */
export async function columnBesidePrompt(
  place: vscode.Location | undefined,
): Promise<vscode.ViewColumn> {
  const editor = vscode.window.activeTextEditor;
  const { uri: prompt, range: selection } = place ?? {};
  const wanted = vscode.workspace.getConfiguration('rehearse').get('showPrompt', true);
  if (vscode.window.tabGroups.all.length > 1) return columnBesideAll();
  if (!prompt || !wanted) return Beside;
  if (!editor || isSamePath(editor.document.uri.fsPath, prompt.fsPath)) {
    // A diff of the prompt, such as a proposed fix, stays in view.
    const isDiff =
      vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTextDiff;
    if (!editor || !isDiff)
      await vscode.window.showTextDocument(prompt, {
        viewColumn: One,
        preview: false,
        selection: editor ? undefined : selection,
      });
    return Beside;
  }
  const left = { groups: [{ size: 0.62 }, { size: 0.38 }], size: 0.54 };
  await vscode.commands.executeCommand('vscode.setEditorLayout', {
    orientation: 0,
    groups: [left, { size: 0.46 }],
  });
  await vscode.window.showTextDocument(prompt, {
    viewColumn: Two,
    preview: false,
    preserveFocus: true,
    selection,
  });
  return Three;
}

/** Groups that are only stacked, as when the panel has been closed, get a column of their whole height. */
async function columnBesideAll(): Promise<vscode.ViewColumn> {
  const { commands, window } = vscode;
  const { orientation, groups = [] } =
    await commands.executeCommand<Layout>('vscode.getEditorLayout');
  const stack = orientation === 1 ? groups : groups.length === 1 ? (groups[0]?.groups ?? []) : [];
  if (stack.length !== window.tabGroups.all.length) return Beside;
  await commands.executeCommand('vscode.setEditorLayout', {
    orientation: 0,
    groups: [{ groups: stack, size: 0.54 }, { size: 0.46 }],
  });
  return stack.length + 1;
}
