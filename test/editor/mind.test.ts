import { expect, test } from 'vitest';
import { readCorrections } from '../../src/store/notes';
import { rehearse } from '../support/cli';
import { strictShop } from '../support/loop';
import { FOUND } from '../support/misunderstanding';
import { workspace } from '../support/workspace';
import { SHORT, sessionFiles } from '../workflows/almanac/support';
import { openInstalled } from './rig/installed';

test("offline, the lanes show the stand-ins' rules and what was misheard, and a label can be corrected", async () => {
  const dir = workspace({}, 'templates/retail');
  const run = (...flags) =>
    rehearse(['run', dir, '--task', 'cancel-order', '--modality', 'voice', '--json', ...flags]);
  for (
    let seed = 0;
    !(await run('--seed', String(seed))).json.episodes[0].misalignment?.misheard;
    seed++
  )
    expect(seed).toBeLessThan(20);
  const { lens, openFile, panel, command, screenshot } = await openInstalled(dir);
  await openFile('pending.task.yaml');
  await lens('simulated voice').click();

  await panel.getByRole('checkbox', { name: 'probably believed' }).check();
  await panel.getByText('The misunderstanding starts here').waitFor();
  expect(await panel.getByRole('region', { name: 'Misunderstanding' }).innerText()).toMatch(
    /At turn \d .*heard but never said.*Unclear communication/,
  );
  const lane = panel.locator('.lane.astray').first();
  expect(await lane.innerText()).toMatch(/unclear communication.*offline: its own rule/s);
  await command('View: Toggle Primary Side Bar Visibility');
  await panel
    .locator('.conversation')
    .evaluate((heading) => scrollBy(0, heading.getBoundingClientRect().top - 36));
  await screenshot('mind offline');

  await lane.locator('summary').click();
  await lane.getByLabel('Partner intent').selectOption('no-signal');
  await expect.poll(() => lane.locator('summary').innerText()).toMatch(/no signal\s+yours/);
  expect(await readCorrections(dir)).toMatchObject([
    { episode: 'cancel-order/easy/voice/none/0', labels: { partner_intent: 'no-signal' } },
  ]);
  await screenshot('mind-form');
});

test('a failure is explained when it is opened, and its lanes are priced first', async () => {
  const labels = {
    team_goal: 'clear',
    partner_intent: 'understood',
    self_reasoning: 'executing',
    aligned: 'yes',
  };
  const { dir, cli, server } = await strictShop({
    explain: [FOUND],
    mind: [JSON.stringify(labels)],
  });
  await cli('run');
  const { lens, openFile, panel, command, page, screenshot } = await openInstalled(dir);
  await openFile('prompt.md');
  await lens('0 passed, 1 failed').waitFor();
  expect(server.requests.explain).toEqual([]);
  await lens('0 passed, 1 failed').click();
  await expect
    .poll(() => panel.getByRole('region', { name: 'Misunderstanding' }).innerText())
    .toMatch(/At turn 1 the customer believes.*never find out.*Please cancel.*prompt\.md:5/s);

  await panel.getByRole('checkbox', { name: 'probably believed' }).check();
  await panel.getByText('It takes at most 5 calls to m').waitFor();
  expect(server.requests.mind).toEqual([]);
  await panel.getByRole('button', { name: 'Predict', exact: true }).click();
  await expect
    .poll(() => panel.locator('.lane .source').allInnerTexts())
    .toEqual(Array(5).fill('predicted by a model'));
  await screenshot('misunderstanding');
  await command('View: Focus Problems');
  await page.getByRole('treeitem', { name: /In a: At turn 1.* at line 5 / }).waitFor();
  expect([server.requests.explain.length, server.requests.mind.length]).toEqual([1, 5]);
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
