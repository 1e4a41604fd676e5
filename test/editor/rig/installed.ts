import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../support/workspace';
import { startWindow } from './window';
import { workbench } from './workbench';

const SHOTS = join(ROOT, '.vscode-test/screenshots');

/** A window on `dir` with the packaged extension installed, and no other. It lasts for one test. */
export async function openInstalled(dir, { theme = 'Default Dark Modern', ...options } = {}) {
  const editor = await startWindow({
    vsix: join(ROOT, 'rehearse.vsix'),
    settings: { 'workbench.colorTheme': theme, 'window.title': 'Rehearse' },
    ...options,
  });
  const { page } = editor;
  mkdirSync(SHOTS, { recursive: true });
  const screenshot = (name) =>
    page.screenshot({ path: join(SHOTS, `${name}.png`), animations: 'disabled' });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') await screenshot(`failed ${task.name.slice(0, 40)}`);
    await editor.close();
  });
  await editor.open(dir);
  return { ...workbench(page), page, screenshot };
}
