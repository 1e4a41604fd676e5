import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../base/text/finding';
import { inAnyCase, isSamePath, slashedPath } from '../base/text/paths';

/** The YAML files that Rehearse may own. Whether it does is settled by their names. */
export const YAML_FILES: vscode.DocumentSelector = {
  scheme: 'file',
  pattern: inAnyCase('**/*.{yaml,yml}'),
};

export function rangeOf({ line, column, endLine, endColumn }: Location): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

export function uriOf(suiteDir: string, file: string): vscode.Uri {
  return vscode.Uri.file(resolve(suiteDir, file));
}

export function fileOf(suiteDir: string, { fsPath }: vscode.Uri): string {
  return slashedPath(suiteDir, fsPath);
}

/** Shows a file in the group that shows it or has it open already, or else in the first. */
export async function reveal(uri: vscode.Uri, selection?: vscode.Range): Promise<void> {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(
      ({ input }) =>
        input instanceof vscode.TabInputText && isSamePath(input.uri.fsPath, uri.fsPath),
    );
  const tab = tabs.find(({ isActive }) => isActive) ?? tabs[0];
  await vscode.window.showTextDocument(uri, {
    viewColumn: tab?.group.viewColumn ?? vscode.ViewColumn.One,
    selection,
  });
}
