import { setTimeout as sleep } from 'node:timers/promises';
import { extensions } from 'vscode';

/** Runs inside the extension host. */
export async function run(): Promise<number> {
  // The window's own start-up would otherwise be timed too.
  await sleep(5000);
  const extension = extensions.getExtension('rehearse.rehearse');
  if (!extension || extension.isActive)
    throw new Error('The extension must be there, and not yet active.');
  const start = performance.now();
  await extension.activate();
  return performance.now() - start;
}
