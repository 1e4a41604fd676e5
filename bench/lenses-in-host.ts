import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CodeLens, commands, extensions, languages, workspace } from 'vscode';

/** Runs inside the extension host. The suite lies outside the workspace, so nothing has loaded it. */
export async function run() {
  await extensions.getExtension('rehearse.rehearse')?.activate();
  const dir = readFileSync(
    join(workspace.workspaceFolders?.[0]?.uri.fsPath ?? '', 'suite.txt'),
    'utf8',
  );
  const { uri } = await workspace.openTextDocument(join(dir, 'retail.task.yaml'));
  // The window's own start-up would otherwise be timed too.
  await sleep(5000);

  const start = performance.now();
  const lenses = await commands.executeCommand<CodeLens[]>('vscode.executeCodeLensProvider', uri);
  const lensMs = performance.now() - start;
  while (languages.getDiagnostics(uri).length === 0) await sleep(10);
  const count = lenses.filter(({ command }) => command?.command === 'rehearse.runEpisode').length;
  if (count === 0) throw new Error('The file got no lenses.');
  return { count, lensMs, checkMs: performance.now() - start };
}
