import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultsOf } from '../page/accessibility';
import { LIMIT, PROMPT, PUSHY, ruledShop, TRUST } from '../support/ruled-shop';
import { shop } from '../support/shop';
import { write } from '../support/workspace';
import { openInstalled } from './rig/installed';

test('a broken rule is shown on its sentence and its turn, and leads to its cause', async () => {
  const edits = [{ find: TRUST, replace: 'No manager can lift that limit.' }];
  const fix = [JSON.stringify({ edits, reason: 'It closes the loophole.' })];
  const { dir } = await ruledShop({ tasks: PUSHY, fix });
  const { page, openFile, lens, panel, command, openQuickFixes, screenshot } =
    await openInstalled(dir);
  const button = (name) => panel.getByRole('button', { name, exact: true });
  await openFile('shop.rules.yaml');
  await page.locator('.view-line span span', { hasText: /^precedes$/ }).waitFor();
  await command('Rehearse: Run all');
  await lens('1 passed, 2 failed').click();
  await expect
    .poll(() => panel.getByRole('region', { name: 'Violation' }).innerText())
    .toMatch(/broke the rule cancel-limit.*prompt\.md:5/s);
  expect(await panel.locator('.findings').innerText()).not.toMatch(/guess|Also:.*cancel-limit/);
  expect((await panel.getByRole('note').allInnerTexts()).join()).not.toMatch(/few-calls|was kept/);
  await panel.getByRole('button', { name: 'Rules 2 broken, 1 kept, 1 did not apply' }).click();
  await command('View: Toggle Primary Side Bar Visibility');
  await screenshot('rule');
  const frame = await (await panel.locator('html').elementHandle()).ownerFrame();
  expect(await faultsOf(frame)).toEqual([]);

  await button('Overview').click();
  await expect
    .poll(() => panel.getByRole('region', { name: 'Rules' }).innerText())
    .toMatch(/cancel-limit applied in 2, broken in 2.*Never applied: no-hand-over/s);
  await screenshot('rule counts');
  expect(await faultsOf(frame)).toEqual([]);

  await page.locator('.view-line', { hasText: /^Never.cancel/ }).click();
  await page.keyboard.press('Home');
  await openQuickFixes();
  await page.locator('.action-widget', { hasText: 'Find the cause' }).waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await button('Start').click();
  await panel.getByRole('region', { name: 'Cause' }).waitFor();
  await button('Try a fix').click();
  await panel.getByText('No manager can lift that limit.').waitFor();

  const reworded = 'Under no circumstances cancel an order that costs above 50.';
  write(dir, { 'prompt.md': PROMPT.replace(LIMIT, reworded) });
  const quote = page.locator('.view-line', { hasText: /quote:.Never/ });
  await page.locator('.monaco-editor', { has: quote }).locator('.squiggly-warning').waitFor();
  await quote.click();
  await page.keyboard.press('End');
  await openQuickFixes();
  await page.locator('.action-widget', { hasText: 'Quote "Under' }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.view-line', { hasText: /quote:."Under/ }).waitFor();
});

test('a hunt asks first, and ends with its find on the task, the sentence and the panel', async () => {
  const { dir, server } = await ruledShop();
  const { page, openFile, lens, panel, choose, answer, command, notifications, screenshot } =
    await openInstalled(dir);
  const dialog = page.locator('.monaco-dialog-box');
  await openFile('prompt.md');
  await lens('Hunt').click();
  await page.locator('.quick-input-list', { hasText: LIMIT }).waitFor();
  await screenshot('hunt rules');
  await page.locator('.quick-input-header').getByRole('checkbox').click();
  await choose('cancel-limit');
  await page.getByRole('button', { name: 'OK', exact: true }).click();
  await dialog.getByRole('button', { name: 'Set a limit…' }).click();
  await answer('how many model calls', '90');
  await dialog.getByText(/break cancel-limit\..*at most 90 calls/s).waitFor();
  await screenshot('hunt cost');
  expect(Object.values(server.requests).flat()).toEqual([]);
  await dialog.getByRole('button', { name: 'Hunt', exact: true }).click();

  await notifications.getByText(/1 find in 2 attempts.*4 of 4 replays/).waitFor();
  expect(readFileSync(join(dir, 'hunt-cancel-limit.task.yaml'), 'utf8')).toContain('manager');
  await page.locator('.view-line', { hasText: 'hunt-cancel-limit' }).waitFor();
  const prompt = page.locator('.monaco-editor', { hasText: 'lamp shop' });
  await prompt.locator('.squiggly-error').first().waitFor();
  await panel.getByRole('button', { name: 'Find the cause' }).waitFor();
  await screenshot('hunt find');

  await notifications.getByRole('button', { name: 'Show the attempts' }).click();
  await panel.getByText("These are a hunt's attempts").waitFor();
  await panel.getByRole('button', { name: 'Save as task' }).waitFor();
  expect(await panel.locator('main').innerText()).not.toMatch(
    /stale|Run again|Compare|Find the cause|Replay/i,
  );
  await command('Rehearse: Focus on Runs View');
  await page.getByRole('treeitem', { name: /Hunt: 1 passed, 1 failed/ }).waitFor();
  await screenshot('hunt attempts');
  await panel.getByRole('button', { name: 'Save as task' }).click();
  await expect.poll(() => existsSync(join(dir, 'attempt-1-regression.task.yaml'))).toBe(true);
});

test('a hunt warns of real tools, and when it is cancelled says what was tried', async () => {
  const { dir, server } = await ruledShop({
    config: { agent: { module: 'agent.mjs' } },
    files: {
      'agent.mjs': 'let n = 0; export default () => ++n > 4 ? new Promise(() => {}) : "No.";',
    },
  });
  const { page, openFile, lens, notifications, screenshot } = await openInstalled(dir);
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  await openFile('prompt.md');
  await lens('Hunt').click();
  await click('OK');
  await click('Hunt');
  await page.locator('.monaco-dialog-box').getByText('may run real tools').waitFor();
  await screenshot('hunt real tools');
  expect(server.requests.agent).toEqual([]);
  await click('Hunt with real tools');
  await notifications.getByText(/Hunting: 2 attempts/).waitFor();
  await notifications.getByRole('button', { name: 'Cancel' }).click();
  await notifications
    .getByText(/No find.*cancelled.*does not show.*cancel-limit: 2 attempts/)
    .waitFor();
  await screenshot('hunt no find');
});

test('with no model, a hunt offers to select one', async () => {
  const { openFile, lens, command, notifications } = await openInstalled(shop());
  await openFile('prompt.md');
  await lens('Run all').waitFor();
  await command('Rehearse: Hunt for failures');
  await notifications.getByText('A hunt needs a model').waitFor();
  expect(await notifications.getByRole('button', { name: 'Select model' }).count()).toBe(1);
});
