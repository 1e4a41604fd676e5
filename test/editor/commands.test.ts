import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shop } from '../support/shop';
import { openInstalled } from './rig/installed';

test("a prompt's command runs only once it is allowed", async () => {
  const files = { 'make.js': "require('fs').writeFileSync('ran', ''); console.log('Be brief.');" };
  const dir = shop({}, { config: { prompt: { command: 'node make.js' } }, files });
  const { page, lens, openFile, notifications } = await openInstalled(dir);
  const dialog = page.locator('.monaco-dialog-box', { hasText: "Run the prompt's command?" });

  await openFile('rehearse.yaml');
  await lens('Allow this command').click();
  await dialog.getByText('node make.js').waitFor();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await notifications.getByText('was left alone').waitFor();
  expect(existsSync(join(dir, 'ran'))).toBe(false);

  await openFile('a.task.yaml');
  await lens('Run episode').click();
  await dialog.getByRole('button', { name: 'Run the command' }).click();
  await lens('Passed (offline)').waitFor();
});
