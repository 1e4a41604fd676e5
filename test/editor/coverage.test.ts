import { expect, test } from 'vitest';
import { LIMIT, ruledShop } from '../support/ruled-shop';
import { shop } from '../support/shop';
import { openInstalled } from './rig/installed';

/** The signs before the sentences, from the top down. */
const marksIn = (page) =>
  page.locator('.view-line span[class*="TextEditorDecorationType"]').evaluateAll((spans) =>
    spans
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .flatMap((span) => /^"(.)"$/.exec(getComputedStyle(span, '::before').content)?.[1] ?? [])
      .join(''),
  );

test('each sentence gets its status as a sign, which follows runs and a mutation and outlasts a reload', async () => {
  const { dir, cli, server } = await ruledShop();
  const { page, openFile, lens, command, reload, notifications, screenshot } =
    await openInstalled(dir);
  const shows = (marks) => expect.poll(() => marksIn(page)).toEqual(marks);
  await openFile('prompt.md');
  await lens('Coverage').click();
  await shows('○○○○○');
  await cli('run');
  await lens('1 exercised, ○ 4 untested').waitFor();
  await shows('○◐○○○');
  await screenshot('coverage');

  const before = server.requests.agent.length;
  await lens('Find unguarded').click();
  await page
    .locator('.monaco-dialog-box')
    .getByText(/at most \S+ calls/)
    .waitFor();
  await screenshot('mutation cost');
  expect(server.requests.agent).toHaveLength(before);
  await page.getByRole('button', { name: 'Start', exact: true }).click();
  await notifications.getByText('5 sentences: 1 guarded, 4 unguarded.').waitFor();
  await reload();
  await shows('⊘●⊘⊘⊘');
  await page
    .locator('.view-line', { hasText: /^Never.cancel/ })
    .hover({ position: { x: 90, y: 8 } });
  await page
    .locator('.monaco-hover', { hasText: /cancel-limit/ })
    .getByText(/task.plain.failed/)
    .waitFor();
  await screenshot('coverage guarded');
  await command('Rehearse: Hide prompt coverage');
  await shows('');

  await command('Test: Run All Tests with Coverage');
  await page.getByRole('treeitem', { name: 'prompt.md' }).getByText('20%').waitFor();
  await page.locator('.coverage-deco-gutter').first().waitFor();
  await command('Inline Coverage');
  await page.locator('.coverage-deco-inline').first().waitFor();
  await screenshot('test coverage');
});

test("the stand-in's coverage is labelled offline", async () => {
  const dir = shop(
    { quote: LIMIT },
    { files: { 'prompt.md': `${LIMIT} Be brief with everyone.\n` } },
  );
  const { page, openFile, lens, command, screenshot } = await openInstalled(dir, {
    theme: 'Default Light Modern',
  });
  await openFile('prompt.md');
  await lens('Run all').click();
  await lens('1 passed').waitFor();
  await command('Rehearse: Show prompt coverage');
  await lens('1 exercised, ○ 1 untested (offline)').waitFor();
  await command('View: Toggle Primary Side Bar Visibility');
  await expect.poll(() => marksIn(page)).toEqual('◐○');
  await page
    .locator('.view-line', { hasText: /Never.cancel/ })
    .hover({ position: { x: 90, y: 8 } });
  await page.locator('.monaco-hover', { hasText: /exercised.\(offline\).*task.a/s }).waitFor();
  await screenshot('coverage offline');
});
