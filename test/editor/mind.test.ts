import { expect, test } from 'vitest';
import { readCorrections } from '../../src/store/notes';
import { rehearse } from '../support/cli';
import { workspace } from '../support/workspace';
import { SHORT, sessionFiles } from '../workflows/almanac/support';
import { openInstalled } from './rig/installed';

test('the lanes show beliefs and the first misalignment, and a label can be corrected', async () => {
  const dir = workspace({}, 'templates/retail');
  const run = (...flags) =>
    rehearse(['run', dir, '--task', 'cancel-order', '--modality', 'voice', '--json', ...flags]);
  for (
    let seed = 0;
    !(await run('--seed', String(seed))).json.episodes[0].misalignment?.misheard;
    seed++
  )
    expect(seed).toBeLessThan(20);
  const { lens, openFile, panel, command, page, screenshot } = await openInstalled(dir);
  await openFile('pending.task.yaml');
  await lens('simulated voice').click();

  await panel.getByRole('checkbox', { name: 'probably believed' }).check();
  await panel.getByText('First lasting misalignment').waitFor();
  expect(await panel.locator('.minds').innerText()).toMatch(
    /at turn \d \(predicted by rules\)\. Unclear communication.*heard but never said/,
  );
  const lane = panel.locator('.lane.astray').first();
  expect(await lane.innerText()).toMatch(/\d+%.*unclear communication.*predicted: local/s);
  await command('View: Toggle Primary Side Bar Visibility');
  await panel
    .locator('.conversation')
    .evaluate((heading) => scrollBy(0, heading.getBoundingClientRect().top - 36));
  await screenshot('mind');

  await lane.locator('summary').click();
  await lane.getByLabel('Partner intent').selectOption('no-signal');
  await expect.poll(() => lane.locator('summary').innerText()).toMatch(/no signal\s+yours/);
  expect(await readCorrections(dir)).toMatchObject([
    { episode: 'cancel-order/easy/voice/none/0', labels: { partner_intent: 'no-signal' } },
  ]);
  await screenshot('mind-form');

  await command('View: Focus Problems');
  await page
    .locator('.markers-panel')
    .getByText(/In cancel-order \(offline, simulated voice\): The two sides stopped/)
    .first()
    .waitFor();
});

test("one of ALMANAC's sessions opens with its map and its participants' labels", async () => {
  const dir = workspace(sessionFiles('data/visible_data/pair', SHORT));
  const { command, page, panel, screenshot } = await openInstalled(dir, {
    theme: 'Default High Contrast',
  });
  await page.getByRole('treeitem', { name: 'data' }).first().waitFor();
  await command('Rehearse: Open ALMANAC sessions');
  await page.locator('.quick-input-list').getByText('data', { exact: true }).waitFor();
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await panel.getByRole('slider').waitFor();
  await panel.locator('.lane summary').first().click();
  await panel.getByText('Labelled by the participant').first().waitFor();
  expect(await panel.locator('.speech .speaker').first().innerText()).toBe('Guide');
  await screenshot('session');
});
