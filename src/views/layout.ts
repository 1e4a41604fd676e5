import * as vscode from 'vscode';
import { isSamePath } from '../base/text/paths';

const { One, Two, Three, Beside } = vscode.ViewColumn;

/**
 * Makes room for the panel and gives its column. With one editor group, the prompt opens below the
 * current file and the panel beside both. A layout that the user has made is left as it is.
 */
export async function columnBesidePrompt(
  prompt: vscode.Uri | undefined,
): Promise<vscode.ViewColumn> {
  const editor = vscode.window.activeTextEditor;
  const wanted = vscode.workspace.getConfiguration('rehearse').get('showPrompt', true);
  if (!prompt || !wanted || vscode.window.tabGroups.all.length > 1) return Beside;
  if (!editor || isSamePath(editor.document.uri.fsPath, prompt.fsPath)) {
    // A diff of the prompt, such as a proposed fix, stays in view.
    const isDiff =
      vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputTextDiff;
    if (!editor || !isDiff)
      await vscode.window.showTextDocument(prompt, { viewColumn: One, preview: false });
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
  });
  return Three;
}
