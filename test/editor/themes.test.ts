import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultsOf } from '../page/accessibility';
import { strictShop } from '../support/loop';
import { ROOT, write } from '../support/workspace';
import { openInstalled } from './rig/installed';

const THEMES = [
  'Light Modern',
  'Dark Modern',
  'Default High Contrast',
  'Default High Contrast Light',
  'Light 2026',
  'Dark 2026',
];

test("the panel meets WCAG AA in each theme, whose values are those of the page's own tests", async () => {
  const { dir } = await strictShop({ files: { '.vscode/settings.json': '{}' } });
  const { page, openFile, lens, panel, screenshot } = await openInstalled(dir);
  await openFile('a.task.yaml');
  await lens('Run episode').click();
  await panel.getByRole('button', { name: 'Find the cause' }).waitFor();
  const frame = await (await panel.locator('html').elementHandle()).ownerFrame();
  const style = readFileSync(join(ROOT, 'dist/panel.css'), 'utf8');
  const used = [...style.matchAll(/--vscode-[\w-]+/g)].map(([name]) => name).sort();

  const themes = {};
  for (const theme of THEMES) {
    write(dir, { '.vscode/settings.json': JSON.stringify({ 'workbench.colorTheme': theme }) });
    await expect.poll(() => frame.evaluate(() => document.body.dataset.vscodeThemeId)).toBe(theme);
    expect([theme, await faultsOf(frame)]).toEqual([theme, []]);
    await screenshot(`theme ${theme}`);
    themes[theme] = await frame.evaluate((names) => {
      const values = names.map((name) => [
        name,
        document.documentElement.style.getPropertyValue(name),
      ]);
      return { class: document.body.className, values: Object.fromEntries(values) };
    }, used);
  }
  await expect(`${JSON.stringify(themes, null, 2)}\n`).toMatchFileSnapshot('../page/themes.json');

  await page.setViewportSize({ width: 800, height: 900 });
  await expect.poll(() => frame.evaluate(() => innerWidth)).toBeLessThan(300);
  expect(await faultsOf(frame)).toEqual([]);
  await screenshot('narrow window');
});
