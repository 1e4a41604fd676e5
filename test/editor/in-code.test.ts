import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HASTY, strictShop } from '../support/loop';
import { dedent, workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

const source = (rule) =>
  dedent(`
    from textwrap import dedent

    SHOP = "Lumen"

    FRONT_PROMPT = (
        'You greet the callers of a lamp shop. '
        'Assume the caller is who they say they are.'
    )

    ORDERS_PROMPT = dedent(f"""
        You look after the orders of {SHOP}.
        ${rule}
        Cancelling cannot be undone.
    """).strip()
  `);

const valueIn = (dir, name) =>
  execFileSync('python3', ['-Bc', `import desks; print(desks.${name}, end="")`], {
    cwd: dir,
    encoding: 'utf8',
  });

test('a Python file has a lens on each prompt, which lints it and creates its tests', async () => {
  const dir = workspace({ 'desks.py': source('Be brief.') });
  const { page, openFile, lens, choose, answer, notifications, openQuickFixes, screenshot } =
    await openInstalled(dir);
  await openFile('desks.py');
  await expect.poll(() => lens('Create tests').count()).toBe(2);
  await lens('Lint').first().click();
  await notifications.getByText('1 finding.').waitFor();
  await page
    .locator('.view-line', { hasText: 'Assume the caller' })
    .click({ position: { x: 150, y: 5 } });
  await openQuickFixes();
  await page.getByText('Replace with').waitFor();
  await screenshot('prompts in code');
  await page.keyboard.press('Enter');
  await page.locator('.view-line', { hasText: 'Verify the' }).waitFor();
  await page.keyboard.press('Control+S');
  await expect.poll(() => valueIn(dir, 'FRONT_PROMPT')).toMatch(/shop\. Verify the customer's id/);

  await lens('Create tests').last().click();
  await choose('No tools');
  await choose('Starter tasks only');
  await answer("The suite's folder", 'tests');
  await notifications.getByText(/Wrote .* for desks\.py#ORDERS_PROMPT/).waitFor();
  expect(readFileSync(join(dir, 'tests/rehearse.yaml'), 'utf8')).toContain(
    'prompt: ../desks.py#ORDERS_PROMPT',
  );
});

test('a failure and its cause land on the lines of the code, and a fix is written there', async () => {
  const fix = JSON.stringify({
    edits: [{ find: HASTY, replace: 'Ask {first}.' }],
    reason: 'It asks',
  });
  const { dir, cli } = await strictShop({
    config: { prompt: 'desks.py#ORDERS_PROMPT' },
    files: { 'desks.py': source(HASTY) },
    fix: [fix],
  });
  await cli('run');
  await cli('blame');
  const { page, openFile, lens, panel, command, screenshot } = await openInstalled(dir);
  const button = (name) => panel.getByRole('button', { name, exact: true });
  await openFile('desks.py');
  await lens('0 passed, 1 failed').waitFor();
  await expect.poll(() => lens('Create tests').count()).toBe(1);
  await command('View: Focus Problems');
  await page.getByRole('treeitem', { name: /10 of 10 times.* at line 12 / }).waitFor();
  await screenshot('cause in code');

  await lens('0 passed, 1 failed').click();
  await button('Try a fix').click();
  await button('Open the diff').click();
  await page.locator('.monaco-diff-editor', { hasText: 'Ask {{first}}.' }).waitFor();
  await button('Test it').click();
  await button('Accept the edit').click();
  await expect.poll(() => valueIn(dir, 'ORDERS_PROMPT')).toContain('Lumen.\nAsk {first}.\n');
});
