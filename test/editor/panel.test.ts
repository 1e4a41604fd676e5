import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, delta, stream } from '../support/model-server';
import { modelServer } from '../support/play';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

test('a click on the lens plays an episode in the panel', async () => {
  const dir = workspace({}, 'examples/parcels');
  const { lens, openFile, panel, command, choose, page, screenshot } = await openInstalled(dir);
  await openFile('parcels.task.yaml');
  await lens('Run episode').first().click();

  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Passed');
  expect(await panel.locator('.notice').innerText()).toMatch(/Offline.*Select model/s);
  const conversation = await panel.getByRole('list', { name: 'Conversation' }).innerText();
  expect(conversation).toMatch(
    /Shall I go ahead\?.*Yes, yes, go ahead.*redirect_parcel.*owed: 0 → 2\.5/s,
  );
  await lens('Passed (offline)').waitFor();
  await command('View: Toggle Primary Side Bar Visibility');
  await page.mouse.move(0, 0);
  await lens('Passed (offline)').waitFor();
  await screenshot('episode');

  await lens('Run all').and(page.getByTitle('in this file')).click();
  await expect.poll(() => panel.locator('.verdict').innerText()).toContain('4 passed, 0 failed');
  await panel.getByRole('button', { name: 'locker-will-not-open' }).first().click();
  await panel.getByText('A door springs open.').first().waitFor();
  await screenshot('run-all');

  await command('View: Toggle Primary Side Bar Visibility');
  await command('View: Focus First Editor Group');
  await openFile('hurried.persona.yaml');
  await lens('100% passed, 1 of 1').waitFor();
  await expect.poll(() => lens('Run episode').count()).toBe(1);
  await lens('Run episode').click();
  await choose('damaged-parcel');
  await lens('100% passed, 2 of 2').waitFor();
  expect(await panel.locator('main').innerText()).toMatch(/damaged-parcel.*Persona hurried/s);
});

test('Select model, then a reply streams in, stays text, and fails with a diff', async () => {
  let finish;
  const server = await modelServer({
    user: ['Please send KP-4821 to North Station.', '###STOP###'],
    agent: [
      calls('redirect_parcel', { parcel_id: 'KP-4821', locker: 'Market Hall' }),
      (_, response) => {
        stream(response, [delta({ content: 'It is on its ' })], { open: true });
        finish = () => stream(response, [delta({ content: `way. ${MARKUP}` }, 'stop')]);
      },
    ],
  });
  const dir = workspace({}, 'examples/parcels');
  const { lens, openFile, panel, command, choose, answer, notifications, screenshot } =
    await openInstalled(dir, { theme: 'Default Light Modern' });
  await openFile('parcels.task.yaml');
  await lens('Run episode').first().waitFor();
  await command('Rehearse: Select model');
  await choose('Another server');
  await answer('base URL', server.url);
  await choose('Enter a key');
  await answer('The key for', 'secret-key-123');
  await choose('loopback-1');
  await notifications.getByText('The agent now runs on loopback-1').waitFor();
  expect(readFileSync(join(dir, 'rehearse.yaml'), 'utf8')).toContain(
    `models:\n  agent:\n    name: loopback-1\n    base_url: ${server.url}\n`,
  );

  await lens('Run episode').first().click();
  await panel.getByText('It is on its').waitFor();
  expect(await panel.getByRole('status').innerText()).toBe('Running');
  finish();
  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Failed');
  expect(server.headers.at(-1).authorization).toBe('Bearer secret-key-123');
  expect(await panel.locator('.speech').last().innerText()).toContain(MARKUP);
  expect(await panel.locator('img, b').count()).toBe(0);
  await panel.getByText('Also: The end state is wrong').click();
  expect(await panel.getByRole('list', { name: 'Differences' }).innerText()).toMatch(
    /deliver_to\s+should be "North Station" but is "Market Hall"/,
  );
  await lens(/Failed/).waitFor();
  await screenshot('failed');

  appendFileSync(join(dir, 'prompt.md'), 'Be brief.\n');
  await panel.getByText('Stale').waitFor();
});
