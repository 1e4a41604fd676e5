import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { promptOf, shopAgent, strictShop } from '../support/loop';
import { CANCEL } from '../support/shop';
import { askerOf } from '../support/sweep';
import { write } from '../support/workspace';
import { openInstalled } from './rig/installed';

const MARKS = { t0: { skip: 'No refunds yet' }, t1: { known_failure: 'It is too keen' }, t2: {} };

test('marks stand above their tasks, and a comparison names what broke', async () => {
  const tasks = Object.entries(MARKS).map(([id, mark]) => ({
    id,
    ...mark,
    user: { script: [`I am ${id}. Cancel order W1.`, 'Yes, go ahead.'] },
    expect: { actions: [CANCEL] },
  }));
  const rash = new Set(['t1']);
  const { dir, cli } = await strictShop({
    prompt: promptOf(8),
    agent: (body, response) => shopAgent(() => rash.has(askerOf(body)))(body, response),
    files: { 'a.task.yaml': stringify({ tasks }) },
  });
  await cli('run', '--trials', '5');
  rash.add('t2');
  write(dir, { 'prompt.md': promptOf(8, { hasty: [4] }) });
  await cli('run', '--trials', '5');

  const { page, panel, openFile, command, screenshot } = await openInstalled(dir);
  await openFile('a.task.yaml');
  await page.locator('.codelens-decoration', { hasText: 'Skipped: No refunds yet' }).waitFor();
  await command('Rehearse: Compare with previous run');
  const regressions = panel.getByRole('region', { name: 'Regressions' });
  await regressions.getByText('t2 passed 5 of 5 trials and now passes 0 of 5').waitFor();
  expect(await regressions.innerText()).toMatch(/1 regression.*No refunds yet.*too keen/s);
  await screenshot('regressions');
});
