import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

export const execute = vscode.commands.executeCommand;

export function uriOf(file) {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'parcels', file);
}

/** Tries an assertion until it holds, because the editor catches up in its own time. */
export async function eventually(assertion) {
  for (let tries = 0; ; tries++) {
    try {
      return await assertion();
    } catch (thrown) {
      if (tries === 150) throw thrown;
      await sleep(100);
    }
  }
}

/** Edits a file in the editor, and does not save it. */
export async function replace(file, old, text) {
  const document = await vscode.workspace.openTextDocument(uriOf(file));
  const edit = new vscode.WorkspaceEdit();
  const start = await positionOf(file, old);
  edit.replace(
    document.uri,
    new vscode.Range(start, document.positionAt(document.offsetAt(start) + old.length)),
    text,
  );
  await vscode.workspace.applyEdit(edit);
}

export async function positionOf(file, text, further = 0) {
  const document = await vscode.workspace.openTextDocument(uriOf(file));
  const offset = document.getText().indexOf(text);
  if (offset < 0) throw new Error(`${file} does not hold ${text}`);
  return document.positionAt(offset + further);
}

export async function discardEdits() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await execute('workbench.action.files.revert');
  }
}

/** The lenses above the line that holds `text`, without their icons. */
export async function lensesAt(file, text) {
  const { line } = await positionOf(file, text);
  const lenses = await execute('vscode.executeCodeLensProvider', uriOf(file));
  return lenses
    .filter(({ range }) => range.start.line === line)
    .map(({ command }) => ({
      title: command.title.replace(/\$\(.*?\) /, ''),
      click: () => execute(command.command, ...(command.arguments ?? [])),
    }));
}

/** Leaves out the other ways to run, which every sound task has. */
export async function titlesAt(file, text) {
  const titles = (await lensesAt(file, text)).map(({ title }) => title);
  return titles.filter((title) => !['By voice', 'With…'].includes(title));
}

/** Each diagnostic of a file as `Severity on «underlined text»: message`. */
export async function problemsOf(file) {
  const document = await vscode.workspace.openTextDocument(uriOf(file));
  return vscode.languages
    .getDiagnostics(document.uri)
    .map(
      ({ severity, range, message }) =>
        `${vscode.DiagnosticSeverity[severity]} on «${document.getText(range)}»: ${message}`,
    );
}
