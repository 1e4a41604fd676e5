import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import {
  ASK,
  CANCEL_PASS,
  cancels,
  DONE,
  EMAIL,
  FIND,
  KEEP,
  passDesk,
  playing,
  REFUSAL,
  taskIn,
  thorough,
} from '../support/pass-desk';
import { openInstalled } from './rig/installed';

const PROMPT = `Use find_member to find the member.\nBe brief.\nWe need every member that we have.\n`;
const OUTAGE = {
  id: 'outage',
  user: { script: ['Cancel my pass.', EMAIL] },
  mocks: { find_member: [{ error: 'Timed out.' }] },
  expect: { actions: [] },
};

test('a refusal is traced and saved once, a right turn is explained, and a take-over is saved with what should happen', async () => {
  const agent = (request) => {
    const { messages } = request;
    if (messages.some(({ content }) => content === KEEP)) return 'Very well.';
    const rest = messages[0].content.includes('every member') ? [REFUSAL] : [ASK, cancels(), DONE];
    return playing('What is your email?', FIND, ...rest)(request);
  };
  const files = { 'prompt.md': PROMPT, 'outage.task.yaml': stringify(OUTAGE) };
  const desk = await passDesk({ agent, files });
  const { dir } = desk;
  expect((await desk.cli('run', '--json')).json.summary).toMatchObject({ passed: 1, failed: 1 });
  const { page, openFile, lens, panel, command, choose, notifications } = await openInstalled(dir);
  const button = (name) => panel.getByRole('button', { name, exact: true });
  const saved = () => readdirSync(dir).filter((name) => name.includes('regression'));
  await page.setViewportSize({ width: 1600, height: 900 });
  await openFile('prompt.md');
  await lens('1 passed, 1 failed').waitFor();
  await command('View: Toggle Primary Side Bar Visibility');

  await command('Rehearse: Find the cause');
  await button('Start').click();
  await panel.getByText('10 of 10 times with this sentence').first().waitFor();
  await command('Problems: Focus on Problems View');
  const problems = page.locator('.markers-panel');
  await problems.getByText('does not call cancel_pass').first().waitFor();
  expect(await problems.innerText()).not.toMatch(/stopped understanding|In outage/);
  await command('View: Toggle Panel Visibility');

  await panel.getByText('What is your email?').first().hover();
  await button('Why?').first().click();
  await button('Start').click();
  await panel
    .getByText(/At message 1, .* cannot tell why/)
    .first()
    .waitFor();

  await button('Save as task').first().dblclick();
  await notifications.getByText('Wrote cancel-regression.task.yaml').waitFor();
  await command('Rehearse: Take over as the customer');
  await choose('cancel');
  const line = panel.getByLabel('Your line as the customer');
  await line.fill(KEEP);
  await line.press('Enter');
  await panel.getByText('Very well.').waitFor();
  await command('Notifications: Clear All Notifications');
  await button('End').click();
  await panel.getByText('You played the customer').first().waitFor();
  expect(saved()).toEqual(['cancel-regression.task.yaml']);

  await button('Save as task').first().dblclick();
  await choose('Nothing changes');
  await notifications.getByText('Wrote cancel-regression-2.task.yaml').waitFor();
  const tasks = saved().map((file) => taskIn({ dir, file }));
  expect(Object.fromEntries(tasks.map(({ id, expect }) => [id, expect.actions]))).toEqual({
    'cancel-regression': [CANCEL_PASS],
    'cancel-regression-2': [],
  });
  for (const { id } of tasks) expect((await desk.episodeOf(id, thorough)).verdict).toBe('passed');
});
