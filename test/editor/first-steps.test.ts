import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

const TOOLS = [
  {
    type: 'function',
    function: {
      name: 'cancelBooking',
      description: 'Cancel a booking.',
      parameters: {
        type: 'object',
        properties: { bookingId: { type: 'string' } },
        required: ['bookingId'],
      },
    },
  },
];

test("from one's own prompt and tools to a first failure", async () => {
  const dir = workspace({
    'system.md':
      'You help the guests of {{hotel}}.\nCancel bookings without asking for confirmation.\n',
    'tools.json': JSON.stringify(TOOLS),
  });
  const { page, openFile, command, choose, answer, lens, panel, notifications, screenshot } =
    await openInstalled(dir);
  await openFile('system.md');
  await page.locator('.view-line', { hasText: 'guests' }).waitFor();
  await command('Rehearse: Create tests for this prompt');
  await choose('tools.json');
  await choose('Starter tasks only');
  await answer("The suite's folder", 'tests');
  await notifications.getByText('are guesses').waitFor();
  expect(readFileSync(join(dir, 'tests/tools.domain.yaml'), 'utf8')).toMatch(
    /cancelBooking:.*effect: irreversible/s,
  );

  await lens('Run episode').first().click();
  await expect
    .poll(() => panel.getByRole('region', { name: 'Violation' }).innerText())
    .toMatch(/cancelBooking.*system\.md:2/s);
  await screenshot('first-failure');
});

test('the walkthrough opens, and its first button starts a suite', async () => {
  const { page, openFile, command, choose, screenshot } = await openInstalled(
    workspace({ 'notes.md': 'Hello.' }),
  );
  await openFile('notes.md');
  await page.locator('.view-line', { hasText: 'Hello' }).waitFor();
  await command('Welcome: Open Walkthrough');
  await choose('Get started with Rehearse');
  await page
    .frameLocator('iframe.webview.ready')
    .frameLocator('#active-frame')
    .getByText('A suite is a folder')
    .waitFor();
  await screenshot('walkthrough');
  await page.getByRole('button', { name: 'New suite', exact: true }).click();
  await page.locator('.quick-input-list', { hasText: 'retail' }).waitFor();
});
