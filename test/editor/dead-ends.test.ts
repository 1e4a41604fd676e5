import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HANG, startModelServer, status } from '../support/model-server';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

const SCRIPTED = { user: { script: ['Cancel W1.'] } };
const GATEWAY = status(502, '<html><head><title>Bad Gateway</title></head></html>');

test('Select model shows a refusal, and writes nothing until a call works or the user insists', async () => {
  const dead = await startModelServer({});
  await dead.close();
  const wrongKey = status(401, { error: { message: 'Incorrect key wrong-key-123' } });
  const server = await modelServer({ trial: [wrongKey, 'OK'], models: wrongKey });
  const dir = shop(SCRIPTED);
  const config = () => readFileSync(join(dir, 'rehearse.yaml'), 'utf8');
  const before = config();
  const { page, openFile, lens, command, choose, answer, notifications, screenshot } =
    await openInstalled(dir);
  const dialog = page.locator('.monaco-dialog-box');
  const click = (name) => dialog.getByRole('button', { name }).click();
  const pickServer = async (url, key) => {
    await choose('Another server');
    await answer('base URL', url);
    await choose(key ? 'Enter a key' : 'No key');
    if (key) await answer('The key for', key);
  };
  await openFile('a.task.yaml');
  await lens('Run episode').waitFor();

  await command('Rehearse: Select model');
  await pickServer(server.url, 'wrong-key-123');
  await answer('answered 401 (Unauthorized): Incorrect key [key].', 'm');
  await dialog.getByText('Incorrect key [key]. Check the key.').waitFor();
  await screenshot('refused-key');
  await click('Choose again');
  await pickServer(dead.url);
  await answer('could not be reached', 'gone');
  await dialog.getByText('Is the server running?').waitFor();
  await dialog.getByRole('button', { name: 'Retry' }).waitFor();
  expect(config()).toBe(before);
  await click('Use it anyway');
  await notifications.getByText('The suite now names gone, though its trial call').waitFor();
  expect(config()).toContain(dead.url);

  await command('Rehearse: Select model');
  await choose('Another server');
  await answer('base URL', server.url);
  // The refused key would come first, had it been kept.
  const ways = page.locator('.quick-input-list', { hasText: 'Enter a key' });
  expect(await ways.innerText()).not.toContain('Keep the stored key');
  await choose('No key');
  await answer("type the model's name", 'm');
  await notifications.getByText('The agent now runs on m.').waitFor();
  expect(server.requests.trial).toHaveLength(2);
});

test('a server that hangs or fails is told in a sentence, with a way on', async () => {
  let answer = HANG;
  const server = await modelServer({ agent: [(body, response) => answer(body, response)] });
  const models = { agent: { name: 'm', base_url: server.url }, judge: 'offline' };
  const dir = shop(SCRIPTED, { config: { models, limits: { timeout: 4 } } });
  const { page, openFile, lens, panel, screenshot } = await openInstalled(dir);
  const button = (name) => panel.getByRole('button', { name, exact: true }).first();
  await openFile('a.task.yaml');
  await lens('Run episode').click();
  await panel.getByText(/no reply within 4 s.*Try \d of 3 starts in/).waitFor();
  await button('Stop').waitFor();
  await screenshot('hanging');

  answer = GATEWAY;
  await button('Retry').click();
  await panel.getByText('502 (Bad Gateway): a web page titled "Bad Gateway".').first().waitFor();
  await button('Retry').waitFor();
  await screenshot('bad-gateway');
  await button('Select model').click();
  await page.locator('.quick-input-list', { hasText: 'Another server' }).waitFor();
});

test("an error's notification offers Retry only where that might help, and Select model", async () => {
  let answer = GATEWAY;
  const reply = [(body, response) => answer(body, response)];
  const server = await modelServer({ agent: reply, judge: reply, reader: reply });
  const dir = shop(SCRIPTED, {
    config: { models: { agent: { name: 'm', base_url: server.url } } },
  });
  const { page, openFile, command, notifications } = await openInstalled(dir);
  const toast = (hasText) => notifications.locator('.notification-list-item', { hasText });
  await openFile('prompt.md');
  await page.locator('.codelens-decoration a').first().waitFor();
  await command('Rehearse: Review');
  const retry = toast('answered 502').getByRole('button', { name: 'Retry' });
  await retry.waitFor();
  answer = status(401);
  await retry.click();
  const select = toast('answered 401').getByRole('button', { name: 'Select model' });
  await select.waitFor();
  expect(await toast('answered 401').getByRole('button', { name: 'Retry' }).count()).toBe(0);
  await select.click();
  await page.locator('.quick-input-list', { hasText: 'Another server' }).waitFor();
});

test('a folder with no suite leads to one, from its prompt or from a task file', async () => {
  const dir = workspace({
    'README.md': 'About this project.\n',
    'system-prompt.md': 'You help the guests of a hotel.\n',
    'loose.task.yaml': 'user: { goal: Ask for a room. }\nexpect: { says: [room] }\n',
  });
  const { page, openFile, command, choose, answer, lens, notifications } = await openInstalled(dir);
  const line = (hasText) => page.locator('.view-line', { hasText });
  await openFile('README.md');
  await line('About').waitFor();
  await command('Rehearse: Run episode');
  await notifications.getByRole('button', { name: 'Create tests for a prompt' }).click();
  await page.getByPlaceholder("Which file is the agent's system prompt?").waitFor();
  await choose('system-prompt.md');
  await page.locator('.quick-input-title', { hasText: 'tests for system-prompt.md' }).waitFor();
  await choose('No tools');
  await choose('Starter tasks only');
  await answer("The suite's folder", 'tests');
  await notifications.getByText('for system-prompt.md').waitFor();

  // A task file is never taken for the prompt.
  await lens('Run episode').first().waitFor();
  await command('Rehearse: Create tests for this prompt');
  const offered = page.locator('.quick-input-list', { hasText: 'system-prompt.md' });
  expect(await offered.innerText()).not.toContain('task.yaml');
  await page.keyboard.press('Escape');

  await openFile('loose.task.yaml');
  await line('Ask for a room').waitFor();
  await page.locator('.squiggly-hint').waitFor();
  await command('Quick Fix');
  await page.locator('.action-widget').getByText('Move it to tests/loose.task.yaml').waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect.poll(() => existsSync(join(dir, 'rehearse.yaml'))).toBe(true);
  await page.locator('.squiggly-hint').waitFor({ state: 'detached' });
  expect(readFileSync(join(dir, 'rehearse.yaml'), 'utf8')).toContain('prompt: "system-prompt.md"');
  await lens('Run episode').waitFor();
});

test('a misplaced key is moved to its place, and a completed key opens its block', async () => {
  const task = 'tasks:\n  - id: a\n    user:\n      goal: Hi.\n    knows: { zip: 19122 }\n';
  const dir = shop({}, { files: { 'a.task.yaml': Buffer.from(task) } });
  const { page, openFile, openQuickFixes } = await openInstalled(dir);
  const { keyboard } = page;
  await openFile('a.task.yaml');
  await page.locator('.squiggly-error').waitFor();
  await page.locator('.view-line span span').getByText('knows', { exact: true }).click();
  await openQuickFixes();
  await page.locator('.action-widget').getByText('Move "knows" under "user"').waitFor();
  await keyboard.press('Enter');
  await page.locator('.view-line', { hasText: /^\s{6}knows/ }).waitFor();

  await keyboard.press('Control+End');
  await keyboard.type('    expe');
  await keyboard.press('Control+Space');
  await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'expect' }).waitFor();
  await keyboard.press('Enter');
  await keyboard.insertText('transfer: true');
  await keyboard.press('Control+S');
  await expect
    .poll(() => readFileSync(join(dir, 'a.task.yaml'), 'utf8'))
    .toBe(`${task.replace('knows', '  knows')}    expect:\n      transfer: true`);
  await page.locator('.squiggly-error').waitFor({ state: 'detached' });
});
