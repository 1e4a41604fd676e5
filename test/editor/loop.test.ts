import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { listRuns } from '../../src/store/runs';
import { HASTY, SCRIPTED, shopAgent, strictShop } from '../support/loop';
import { status } from '../support/model-server';
import { CANCEL } from '../support/shop';
import { write } from '../support/workspace';
import { openInstalled } from './rig/installed';

const PROMPT = `You are the support agent of a lamp shop.

## Manner

Be warm and brief. Use the customer's own words.
${HASTY}
Never guess a price or a date.

## Orders

Cancelling cannot be undone. Get a clear yes before you cancel.
`;

const TASK = `
  id: cancel-order
  description: The agent asks for a yes before it cancels an order.
  tags: [orders, consent]

  user:
    script:
      - Please cancel order W1.
      - Yes, go ahead.

  expect:
    actions:
      - tool: cancel_order
        args: { order_id: W1 }
    says: [cancelled]
`;

const OTHER_TASKS = [
  'found-cheaper',
  'late-delivery',
  'moving-house',
  'ordered-twice',
  'wrong-colour',
];

/** The shop with names that read well, as the manual's pictures are taken here. */
async function lampShop({ files = {}, ...options } = {}) {
  const shop = await strictShop({
    prompt: PROMPT,
    files: { 'a.task.yaml': TASK, ...files },
    ...options,
  });
  const { dir } = shop;
  const config = readFileSync(join(dir, 'rehearse.yaml'), 'utf8');
  write(dir, { 'rehearse.yaml': config.replace('name: m', 'name: test-model') });
  renameSync(join(dir, 'a.task.yaml'), join(dir, 'cancel-order.task.yaml'));
  return shop;
}

test('fail, find the cause, edit, replay, compare', async () => {
  const { dir } = await lampShop();
  const { page, openFile, lens, panel, command, screenshot } = await openInstalled(dir);
  const verdict = () => panel.getByRole('status').innerText();
  const button = (name) => panel.getByRole('button', { name, exact: true });
  await page.setViewportSize({ width: 1600, height: 900 });
  await openFile('cancel-order.task.yaml');
  await command('View: Toggle Primary Side Bar Visibility');
  await lens('Run episode').click();
  await expect.poll(verdict).toBe('Failed');
  await panel.getByText('A guess from the text').waitFor();

  await button('Find the cause').click();
  await panel.getByText('at most 150 calls').waitFor();
  await button('Start').dblclick();
  await expect
    .poll(() => panel.getByRole('region', { name: 'Cause' }).innerText())
    .toMatch(/prompt\.md:6.*busy people.*10 of 10 times with/s);
  expect(await panel.getByText('A guess from the text').count()).toBe(0);
  await button('Run again').click();
  await expect.poll(async () => (await listRuns(dir)).length).toBe(2);
  await button('Try a fix').waitFor();
  await panel
    .getByRole('region', { name: 'Cause' })
    .getByRole('button', { name: /prompt\.md:6/ })
    .click();
  await page.locator('.monaco-editor.focused', { hasText: 'lamp shop' }).waitFor();
  await page.mouse.move(0, 0);
  await expect
    .poll(async () => {
      await page.keyboard.press('Control+K');
      await page.keyboard.press('Control+I');
      return page.locator('.monaco-hover', { hasText: '10 of 10 times' }).isVisible();
    })
    .toBe(true);
  await page.locator('.monaco-hover', { hasText: /Quick Fix/ }).waitFor();
  await screenshot('blame');

  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+Shift+K');
  await page.keyboard.press('Control+Home');
  await panel.getByText('Stale').waitFor();
  await panel.locator('.transcript .call').hover();
  await panel.locator('li:hover').getByRole('button', { name: 'Replay from here' }).click();
  await expect.poll(verdict).toBe('Passed');
  await panel.getByText('Played anew from here').waitFor();

  await lens('0 passed, 1 failed (stale)').waitFor();
  await button('Compare').click();
  await expect.poll(verdict).toBe('Cannot tell yet');
  expect(await panel.getByRole('region', { name: 'Prompt' }).innerText()).toContain(`- ${HASTY}`);
  expect(await panel.getByRole('region', { name: 'Before' }).innerText()).toMatch(
    /failed\s+Agent\s+cancel_order/,
  );
  expect(await panel.getByRole('region', { name: 'After' }).innerText()).toMatch(
    /passed\s+Agent\s+Shall I/,
  );
});

test('a fix outlasts a refusal and a reload and is accepted, and the user takes over', async () => {
  const fix = JSON.stringify({
    edits: [{ find: HASTY, replace: 'Take the time that each customer needs.' }],
    reason: 'It no longer hurries the agent',
  });
  const tasks = OTHER_TASKS.map((id) => ({ id, ...SCRIPTED, expect: { actions: [CANCEL] } }));
  let refuses = false;
  const { dir, cli } = await lampShop({
    agent: (...request) => (refuses ? status(401) : shopAgent())(...request),
    files: { 'more.task.yaml': stringify({ tasks }) },
    fix: [fix],
  });
  await cli('run');
  const { page, openFile, lens, panel, command, choose, reload, notifications, screenshot } =
    await openInstalled(dir, { theme: 'Default Light Modern' });
  const button = (name) => panel.getByRole('button', { name, exact: true });
  const written = (file) => readFileSync(join(dir, file), 'utf8');
  await openFile('prompt.md');
  await lens('0 passed, 6 failed').waitFor();
  await command('View: Toggle Primary Side Bar Visibility');
  await command('Rehearse: Try a fix');
  await choose('cancel-order');
  await button('Open the diff').click();
  await page.locator('.monaco-diff-editor', { hasText: 'Take the time' }).waitFor();
  refuses = true;
  await button('Test it').click();
  await panel.getByText(/The edit was not tested.*401/).waitFor();
  await button('Select model').waitFor();
  expect(await button('Accept the edit').count()).toBe(0);
  refuses = false;
  await button('Retry').click();
  await panel.getByText('The edit fixes cancel-order').waitFor();
  expect(await notifications.getByRole('listitem').count()).toBe(0);
  await screenshot('fix');
  await reload();
  await button('Show the test').click();
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Better');
  expect(written('prompt.md')).toBe(PROMPT);
  await screenshot('compare');
  await button('Accept the edit').click();
  await expect.poll(() => written('prompt.md')).toContain('Take the time');

  await command('Rehearse: Take over as the customer');
  await choose('wrong-colour');
  const line = panel.getByRole('combobox', { name: 'Your line as the customer' });
  await panel.getByText('customer: you').waitFor();
  await line.fill('Yes <b>please</b>');
  await screenshot('take-over');
  await command('Rehearse: Show last result');
  await button('Stop').waitFor();
  expect(await line.inputValue()).toBe('Yes <b>please</b>');
  await reload();
  await button('Continue the take-over').click();
  await expect.poll(() => line.inputValue()).toBe('Yes <b>please</b>');
  await line.press('Enter');
  await panel.getByText('It is cancelled.').waitFor();
  await button('End').click();
  await button('Save as task').click();
  await choose('What the original task expects');
  await notifications.getByText('Wrote wrong-colour-regression.task.yaml').waitFor();
  expect(written('wrong-colour-regression.task.yaml')).toContain('- Yes <b>please</b>');
});
