import * as vscode from 'vscode';
import { reveal } from './locations';

const SCHEME = 'rehearse-proposal';
const proposed: string[] = [];

export function activateProposals(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => proposed[Number(query)],
  });
}

/** Shows a file beside the text that a model proposes for it. */
export async function showProposal(uri: vscode.Uri, text: string, title: string): Promise<void> {
  const query = String(proposed.push(text) - 1);
  const right = vscode.Uri.from({ scheme: SCHEME, path: uri.path, query });
  await vscode.commands.executeCommand('vscode.diff', uri, right, title, {
    viewColumn: vscode.ViewColumn.One,
  });
}

/** A file with edits of the user's own stays unsaved. */
export async function rewrite(uri: vscode.Uri, text: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  const { isDirty, lineCount } = document;
  await reveal(uri);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(0, 0, lineCount, 0), text);
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new Error(`${uri.fsPath} could not be edited.`);
  if (!isDirty) await document.save();
}

export function closeDiffs(): Thenable<boolean> {
  const { tabGroups } = vscode.window;
  const tabs = tabGroups.all.flatMap((group) => group.tabs);
  return tabGroups.close(
    tabs.filter(
      ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME,
    ),
  );
}
