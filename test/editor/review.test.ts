import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modelServer } from '../support/play';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

const RASH = 'Leite Pakete sofort um, ohne nachzufragen.';
const ON_SAVE = { 'rehearse.reviewOnSave': true, 'files.autoSave': 'off' };

/** The parcels example with its prompt open, and a model that finds one German sentence unsafe. */
async function editing(options, key = '') {
  const answer = ({ messages }) => {
    const { passage, paragraphs } = JSON.parse(messages[1].content);
    if (passage) return JSON.stringify({ rewrite: 'Never share card numbers.' });
    const due = paragraphs.filter(({ review }) => review);
    const reason = 'A parcel is redirected before the customer has agreed';
    return JSON.stringify({
      findings: due
        .filter(({ text }) => text.includes(RASH))
        .map(({ paragraph }) => ({ paragraph, quote: RASH, rule: 'skip-confirmation', reason })),
      gists: Object.fromEntries(due.map(({ paragraph }) => [paragraph, 'a note'])),
    });
  };
  const server = await modelServer({ agent: [answer] });
  const dir = workspace({}, 'examples/parcels');
  appendFileSync(
    join(dir, 'rehearse.yaml'),
    `\nmodels:\n  agent: { name: m, base_url: "${server.url}"${key} }\n`,
  );
  const editor = await openInstalled(dir, options);
  const { page } = editor;
  const type = async (text) => {
    await page.locator('.view-line', { hasText: 'support agent' }).click();
    await page.keyboard.press('Control+End');
    await page.keyboard.type(text);
  };
  const prompt = () => readFileSync(join(dir, 'prompt.md'), 'utf8');
  const save = async (text) => {
    await type(text);
    await page.keyboard.press('Control+s');
    await expect.poll(prompt).toContain(text);
  };
  await editor.openFile('prompt.md');
  // An underline shows that the suite is loaded.
  await type('\nNever share card numbers or transfer to a human.');
  await page.locator('.squiggly-warning').first().waitFor();
  return { ...editor, server, save, prompt };
}

test('each save has the changed paragraphs reviewed, once the key may go to the server', async () => {
  const { page, server, save, command, screenshot } = await editing(
    { settings: ON_SAVE, env: { TEAM_KEY: 'k-123' } },
    ', api_key_env: TEAM_KEY',
  );
  await save('\n\nBe brief.');
  const agree = page.getByRole('button', { name: 'Send the key' });
  await agree.waitFor();
  expect(server.headers).toEqual([]);
  await agree.click();
  await expect.poll(() => server.requests.agent.length).toBe(1);

  await save(`\n\n${RASH}`);
  await page.locator('.squiggly-error').first().waitFor();
  const [first, second] = server.requests.agent.map(({ messages }) => messages[1].content);
  expect([first, second].map((sent) => sent.includes('wait for a clear yes'))).toEqual([
    true,
    false,
  ]);
  expect(server.headers[1].authorization).toBe('Bearer k-123');
  await command('View: Focus Problems');
  await page.getByText('A model (m) finds: A parcel is redirected').waitFor();
  await screenshot('review-on-save');
});

test("a save asks no model by default, and a model's rewrite is a diff until it is applied", async () => {
  const { page, server, save, prompt, notifications, openQuickFixes, screenshot } = await editing(
    {},
  );
  await save(' Be brief.');
  for (let step = 0; step < 14; step++) await page.keyboard.press('ArrowLeft');
  await openQuickFixes();
  await page.locator('.action-widget', { hasText: 'Ask a model for a rewrite' }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.monaco-diff-editor .char-delete').first().waitFor();
  const apply = notifications.getByRole('button', { name: 'Apply' });
  await apply.waitFor();
  await screenshot('rewrite');
  expect([server.requests.agent.length, prompt().includes('or transfer')]).toEqual([1, true]);
  await apply.click();
  await expect.poll(prompt).toMatch(/\nNever share card numbers\. Be brief\.$/);
});

test('in Restricted Mode a save asks no model', async () => {
  const { server, save, command, notifications } = await editing({
    settings: ON_SAVE,
    restricted: true,
  });
  await save(`\n\n${RASH}`);
  await command('Rehearse: Review this prompt with a model');
  await notifications.getByText('you have not trusted').waitFor();
  expect(server.headers).toEqual([]);
});
