import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { encodeWav } from '../../src/runner/voice/audio/wav';
import { serve, tone } from '../runner/voice/support';
import { status } from '../support/model-server';
import { modelServer } from '../support/play';
import { workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';

/** Audio routes that hear whatever was last spoken, but get one letter of an email address wrong. */
function mishearingServer() {
  let spoken = '';
  let pitch = 300;
  return serve(async (request, response) => {
    const body = await buffer(request);
    if (request.url.endsWith('/speech')) {
      spoken = JSON.parse(body).input;
      return response.end(encodeWav(tone(pitch++)));
    }
    return status(200, { text: spoken.replace('mira', 'mora') })(request, response);
  });
}

test('a voice episode shows what was misheard and injected, plays its sound, and marks its metrics', async () => {
  const ruling = (holds, reason) => ({ holds, reason });
  const rubric = {
    goal: ruling(true, 'The parcel was sent on.'),
    hand_over: ruling(true, 'None was needed.'),
    consent: [{ call: 1, ...ruling(false, 'The fee was not named.') }],
  };
  const judge = await modelServer({ judge: [JSON.stringify(rubric)] });
  const config = {
    prompt: 'prompt.md',
    domain: 'parcels.domain.yaml',
    variables: { company: 'Kestrel Parcels' },
    models: { judge: { name: 'loopback-judge', base_url: judge.url } },
    voice: { backend: 'openai', base_url: `${await mishearingServer()}/v1` },
  };
  const dir = workspace({ 'rehearse.yaml': stringify(config) }, 'examples/parcels');
  const { lens, openFile, panel, command, choose, page, screenshot } = await openInstalled(dir);
  await openFile('parcels.task.yaml');
  await lens('With…').first().click();
  for (const choice of ['easy', 'voice', 'context']) await choose(choice);

  await expect.poll(() => panel.getByRole('status').innerText()).toBe('Passed');
  expect(await panel.locator('main').innerText()).toMatch(
    /Persona easy · openai voice.* · context injection/,
  );
  expect(await panel.locator('del').first().innerText()).toBe('mira@example.com.');
  expect(await panel.locator('ins').first().innerText()).toBe('mora at example dot com.');
  expect(await panel.locator('.fields .failed').allInnerTexts()).toEqual(['email misheard']);
  expect(await panel.locator('.injected').first().innerText()).toMatch(
    /inferred by rules.*Technical skill: high/s,
  );
  await panel.getByRole('button', { name: /Second opinion.*1 disagreement/ }).click();
  expect(await panel.getByRole('list', { name: 'Disagreements' }).innerText()).toMatch(
    /loopback-judge.*Consent for redirect_parcel.*The fee was not named/,
  );
  await lens('Passed (offline, openai voice)').waitFor();

  await panel.getByRole('button', { name: 'Play' }).first().click();
  await expect.poll(() => panel.locator('audio').evaluate((audio) => audio.played.length)).toBe(1);
  await command('View: Toggle Primary Side Bar Visibility');
  await panel.getByText('Second opinion').click();
  await screenshot('voice');

  await panel.getByRole('button', { name: /^Metrics/ }).click();
  await panel.getByText('Critical field accuracy').click();
  await screenshot('metrics');
  await panel.getByRole('button', { name: /email was "mora@/ }).click();
  expect(await panel.locator('li:focus').innerText()).toContain('mora@example.com');

  await command('View: Focus Problems');
  await page
    .locator('.markers-panel')
    .getByText(/Critical field accuracy \(cfa\) is 0\.\d\d, under 1/)
    .waitFor();
});
