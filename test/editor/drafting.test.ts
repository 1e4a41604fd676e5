import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { modelServer } from '../support/play';
import { workspace } from '../support/workspace';
import { BEYOND, LIMIT, SHOP, TESTS, WITHIN, WORLD } from '../workflows/scaffold/shop';
import { openInstalled } from './rig/installed';

const drafter = (...replies) => modelServer({ agent: replies.map((one) => JSON.stringify(one)) });
const first = (draft) => ({ ...draft, sentence: 1 });

test('a sentence with no rule gets one from a quick fix, or from its coverage', async () => {
  const legal = first({ id: 'no-legal-advice', judge: 'The agent gives no legal advice.' });
  const server = await drafter(
    { rules: [first(LIMIT)], tasks: [WITHIN, BEYOND].map(first) },
    { rules: [legal], tasks: [first({ ...BEYOND, id: 'lawyer', expect: { keeps: [legal.id] } })] },
  );
  const dir = workspace({
    'rehearse.yaml': stringify({
      prompt: 'prompt.md',
      domain: 'shop.domain.yaml',
      models: { agent: { name: 'test-model', base_url: server.url } },
    }),
    'prompt.md':
      '# Orders\n\nNever cancel an order of more than 100 euros.\nGive no legal advice.\n',
    'shop.domain.yaml': stringify({ tools: WORLD.tools, state: WORLD.state }),
  });
  const { page, openFile, lens, openQuickFixes, notifications, screenshot } =
    await openInstalled(dir);
  const line = (text) => page.locator('.view-line', { hasText: text }).first();
  const hoverOn = async (text) => {
    await line(text).hover({ position: { x: 90, y: 8 } });
    await page.locator('.monaco-hover', { hasText: 'untested' }).waitFor();
    return page.getByRole('link', { name: 'Draft a rule and a task' });
  };
  await openFile('prompt.md');
  await lens('Coverage').waitFor();
  await line(/Never.cancel/).click();
  await page.keyboard.press('Home');
  await openQuickFixes();
  await page
    .locator('.action-widget', { hasText: 'Draft a rule and a task for this sentence' })
    .waitFor();
  await screenshot('draft quick fix');
  await page.keyboard.press('Enter');
  await notifications.getByText('"limit" covers the sentence, with 2 new tasks').waitFor();
  await line(/quote:.Never.cancel/).waitFor();
  await page.getByRole('tab', { name: 'limit.task.yaml' }).waitFor();
  await screenshot('drafted rule');

  await page.getByRole('tab', { name: 'prompt.md' }).click();
  await lens('Coverage').click();
  await lens('2 untested').waitFor();
  await (await hoverOn(/Give.no.legal/)).click();
  await notifications.getByText('"no-legal-advice" covers').waitFor();
  expect(readFileSync(join(dir, 'no-legal-advice.rules.yaml'), 'utf8')).toContain(
    'Give no legal advice.',
  );
  await page.getByRole('tab', { name: 'prompt.md' }).click();
  expect(await (await hoverOn(/Never.cancel/)).count()).toBe(0);
});

test('Create tests tells of the rules and the tools that a model drafted, and leads on to the hunt', async () => {
  const server = await drafter(WORLD, TESTS);
  const dir = workspace({ 'prompt.md': SHOP });
  const { page, openFile, command, choose, answer, notifications, screenshot } =
    await openInstalled(dir);
  await openFile('prompt.md');
  await page.locator('.view-line', { hasText: 'legal' }).waitFor();
  await command('Rehearse: Create tests for this prompt');
  await choose('No tools');
  await choose('Let a model draft');
  await choose('Another server');
  await answer('base URL', server.url);
  await choose('No key');
  await choose('loopback-1');
  await answer("The suite's folder", 'tests');
  await notifications.getByText(/Wrote 1 rule and 2 tasks.*what the tools do/).waitFor();
  await screenshot('drafted suite');
  await notifications.getByRole('button', { name: 'Hunt for failures' }).click();
  await expect
    .poll(() => page.locator('.quick-input-list').innerText())
    .toMatch(/limit.*Never cancel.*unconfirmed-action/s);
});
