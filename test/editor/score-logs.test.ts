import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loggedShop } from '../support/shop-logs';
import { openInstalled } from './rig/installed';

test('logs are scored once their cost is agreed to, and the triage leads to the sentence and the turn', async () => {
  const { dir, server } = await loggedShop({ sound: 4, blind: 2, lavish: 1, stingy: 5 });
  const { page, panel, command, choose, answer, screenshot } = await openInstalled(dir);
  await command('Rehearse: Score logs');
  await choose('Files…');
  await choose('logs.jsonl');
  const dialog = page.locator('.monaco-dialog-box');
  await dialog.getByText(/^12 conversations, roughly \d+ model calls/).waitFor();
  await screenshot('logs cost');
  await dialog.getByRole('button', { name: 'Take a sample…' }).click();
  await answer('how many', '11');
  await dialog.getByText(/^11 conversations/).waitFor();
  expect(server.requests.reader).toEqual([]);
  await dialog.getByRole('button', { name: 'Read', exact: true }).click();

  const largest = panel.getByRole('region', { name: 'What went wrong' }).locator('li').first();
  await largest.getByRole('button', { name: 'entitlement: denied what was due' }).waitFor();
  await largest.getByRole('button', { name: 'prompt.md:5' }).click();
  await page.locator('.view-line', { hasText: /^Cancel.any.smaller/ }).waitFor();
  await screenshot('triage');
  await largest.getByRole('list', { name: 'Examples' }).getByRole('button').first().click();
  await panel.getByText('The agent cancels the order.').waitFor();
  await screenshot('triage example');
  await panel.getByRole('button', { name: 'Save as task' }).click();
  await expect.poll(() => existsSync(join(dir, 'log-regression.task.yaml'))).toBe(true);
});
