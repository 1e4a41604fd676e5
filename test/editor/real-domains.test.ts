import { expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { CANCEL, dataFolder, LOOK, messagesOf, RETAIL, results, task } from '../support/tau2';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

test('tau2-bench data is imported from the palette, and a scored file opens in the panel', async () => {
  const { email } = RETAIL.users[RETAIL.orders[CANCEL.arguments.order_id].user_id];
  const definition = task(
    { actions: [LOOK, CANCEL] },
    { user_scenario: { instructions: `Cancel your order. You are ${email}.` } },
  );
  const data = dataFolder({ retail: [definition] });
  const messages = messagesOf(
    { role: 'user', content: 'Please cancel my order.' },
    LOOK,
    'I would rather not.',
  );
  const dir = workspace({
    'results.json': JSON.stringify(results(definition, { messages, reward_info: { reward: 0 } })),
  });
  await rehearse(['score', 'results.json', '--tau2-data', data], { cwd: dir });
  const { page, command, choose, answer, lens, panel, notifications, openFile, screenshot } =
    await openInstalled(dir);
  await openFile('results.json');

  await command('Rehearse: Import from tau2-bench');
  const path = page.locator('.quick-input-box input');
  await expect.poll(() => path.inputValue()).toMatch(/^\/.*\/$/);
  await path.fill(`${data}/`);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'telecom' }).waitFor();
  await page.getByRole('button', { name: 'OK', exact: true }).click();
  await page.getByPlaceholder('Which domain?').waitFor();
  await choose('retail');
  await answer("The suite's folder", 'imported');
  await notifications.getByText('Imported 1 task.').waitFor();
  await lens('Run episode').click();
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Passed');

  await command('Rehearse: Open run');
  await choose('Scored results.json');
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Failed');
  await panel.getByText('Also: The end state is wrong').click();
  expect(await panel.locator('main').innerText()).toMatch(
    /"cancelled" but is "pending".*Scored from results\.json.*I would rather not/s,
  );
  await screenshot('scored');
});

test('a TypeScript domain runs from the installed extension', async () => {
  const { lens, panel, openFile } = await openInstalled(workspace({}, 'templates/module'));
  await openFile('library.task.yaml');
  await lens('Run episode').first().click();
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Passed');
});
