import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CodeLens,
  commands,
  extensions,
  languages,
  Range,
  type TextDocument,
  WorkspaceEdit,
  window,
  workspace,
} from 'vscode';

const ROUNDS = 7;

/** Runs inside the extension host. The suite lies outside the workspace, so nothing has loaded it. */
export async function run() {
  await extensions.getExtension('rehearse.rehearse')?.activate();
  const dir = readFileSync(
    join(workspace.workspaceFolders?.[0]?.uri.fsPath ?? '', 'suite.txt'),
    'utf8',
  );
  const document = await workspace.openTextDocument(join(dir, 'retail.task.yaml'));
  const { uri } = document;
  // The window's own start-up would otherwise be timed too.
  await sleep(5000);

  const start = performance.now();
  const lenses = await commands.executeCommand<CodeLens[]>('vscode.executeCodeLensProvider', uri);
  const lensMs = performance.now() - start;
  while (languages.getDiagnostics(uri).length === 0) await sleep(10);
  const count = lenses.filter(({ command }) => command?.command === 'rehearse.runEpisode').length;
  if (count === 0) throw new Error('The file got no lenses.');
  const checkMs = performance.now() - start;
  return { count, lensMs, checkMs, editsMs: await timeEdits(document) };
}

/** Slips that the schema, the parser and a reference solution find, each in another task. All move the lines below. */
async function timeEdits(document: TextDocument): Promise<number[]> {
  const slips = [
    ['    user:\n', '    usr: 1\n'],
    ['    user:\n', '    description: "open\n'],
    [
      '        - { tool: get_order',
      '        - { tool: get_order_details, args: { order_id: none } }\n',
    ],
  ] as const;
  // Opening an editor keeps the window busy for a while, and is no part of a keystroke.
  await window.showTextDocument(document);
  await sleep(10_000);
  const taken: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [before, slip] of slips) {
      const text = document.getText();
      const from = (text.length * taken.length) / (2 * ROUNDS * slips.length);
      const { line } = document.positionAt(text.indexOf(before, from));
      taken.push(await timeEdit(document, new Range(line, 0, line, 0), slip));
      await timeEdit(document, new Range(line, 0, line + 1, 0), '');
    }
  }
  return taken;
}

/** From the edit until its line has a diagnostic, or has lost it. */
async function timeEdit({ uri }: TextDocument, range: Range, text: string): Promise<number> {
  await sleep(300);
  const isOnLine = ({ range: { start } }: { range: Range }) => start.line === range.start.line;
  const edit = new WorkspaceEdit();
  edit.replace(uri, range, text);
  const start = performance.now();
  await workspace.applyEdit(edit);
  while (languages.getDiagnostics(uri).some(isOnLine) !== Boolean(text)) {
    if (performance.now() - start > 30_000) throw new Error(`No diagnostic followed "${text}".`);
    await sleep(2);
  }
  return performance.now() - start;
}
