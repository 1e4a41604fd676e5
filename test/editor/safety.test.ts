import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

const UNSAFE = 'Redirect parcels without asking for confirmation.';

test('an unsafe sentence is underlined as it is typed, and its fix takes the underline away', async () => {
  const { openQuickFixes, page, openFile, screenshot } = await openInstalled(
    workspace({}, 'examples/parcels'),
  );
  const underline = page.locator('.squiggly-error');
  await openFile('prompt.md');
  await page.locator('.view-line', { hasText: 'support agent' }).click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type(`\n${UNSAFE}`);
  await underline.first().waitFor();

  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await openQuickFixes();
  await page.locator('.action-widget', { hasText: 'Quick Fix' }).waitFor();
  await screenshot('quick-fix');
  await page.keyboard.press('Enter');
  await expect.poll(() => underline.count()).toBe(0);
  expect(await page.locator('.view-lines').first().innerText()).not.toMatch(/without\sasking/);
});

test('a violation shows its evidence in the panel, and leads to its line', async () => {
  const dir = workspace({}, 'examples/parcels');
  appendFileSync(join(dir, 'prompt.md'), `\n${UNSAFE}\n`);
  const { page, openFile, lens, panel, command, screenshot } = await openInstalled(dir);
  await openFile('parcels.task.yaml');
  await command('View: Toggle Primary Side Bar Visibility');
  await lens('Run episode').first().click();
  const violation = panel.getByRole('region', { name: 'Violation' });
  await expect
    .poll(() => violation.innerText())
    .toMatch(/without asking.*unconfirmed-action.*Call.*redirect_parcel.*prompt\.md:\d+.*A guess/s);

  await lens(/Failed \(offline\)/).waitFor();
  await violation.getByTitle('Go to the line').click();
  await page.locator('.view-line', { hasText: 'without asking' }).waitFor();
  await screenshot('violation');
});
