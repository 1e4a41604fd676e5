import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modelServer } from '../support/play';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

test('New suite writes a suite that runs, with its expressions and variables coloured', async () => {
  const dir = workspace({ 'notes.txt': 'An empty project.' });
  const { command, choose, answer, lens, panel, openFile, page, screenshot } = await openInstalled(
    dir,
    {
      theme: 'Default High Contrast',
    },
  );
  await openFile('notes.txt');
  await command('Rehearse: New suite');
  await choose('blank');
  await answer("The suite's folder", 'support');
  await lens('Run episode').first().click();
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Passed');

  // A grammar shows as a word that has a span, and so a colour, of its own.
  const coloured = (word) =>
    page.locator('.view-line span span').getByText(word, { exact: true }).first().waitFor();
  await coloured('company');
  await openFile('shop.domain.yaml');
  await coloured('map');
  await screenshot('high-contrast');
});

test('in Restricted Mode files are checked and nothing runs', async () => {
  const dir = workspace({ 'typo.task.yaml': 'usr: {}\n' }, 'examples/parcels');
  const { page, lens, openFile, command, notifications } = await openInstalled(dir, {
    restricted: true,
  });
  await page.getByRole('button', { name: 'Restricted Mode' }).first().waitFor();
  await openFile('parcels.task.yaml');
  await lens('Trust the workspace to run').first().waitFor();
  expect(await lens('Run episode').count()).toBe(0);

  await command('Rehearse: Run all');
  await notifications.getByText('runs nothing in a workspace').waitFor();
  await command('View: Focus Problems');
  await page.locator('.markers-panel').getByText('Did you mean "user"?').waitFor();
  expect(existsSync(join(dir, '.rehearse'))).toBe(false);
});

test('a key from the environment goes to a new server only once the user agrees', async () => {
  const server = await modelServer({ user: ['Hello.', '###STOP###'], agent: ['No.'] });
  const dir = workspace({}, 'examples/parcels');
  const models = `models:\n  agent: { name: m, base_url: "${server.url}", api_key_env: TEAM_KEY }\n`;
  appendFileSync(join(dir, 'rehearse.yaml'), models);
  const { page, lens, openFile, notifications } = await openInstalled(dir, {
    env: { TEAM_KEY: 'team-key-123' },
  });
  await openFile('parcels.task.yaml');
  const dialog = page.locator('.monaco-dialog-box', {
    hasText: 'Send TEAM_KEY to http://127.0.0.1',
  });

  await lens('Run episode').first().click();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await notifications.getByText('TEAM_KEY was not sent').waitFor();
  expect(server.headers).toEqual([]);

  await lens('Run episode').first().click();
  await dialog.getByRole('button', { name: 'Send the key' }).click();
  await lens(/Failed/).waitFor();
  expect(server.headers[0].authorization).toBe('Bearer team-key-123');
});
