import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { pack } from '../../src/formats/panel-messages';
import { rehearse } from '../support/cli';
import { strictShop } from '../support/loop';
import { calls, status } from '../support/model-server';
import { bikeTeam, CANCEL, FIND, to } from '../support/team';
import { ROOT, workspace } from '../support/workspace';
import { faultsOf } from './accessibility';
import { fingerprintsOf, openPage, storedRun } from './rig';
import { fixOf, interrupted, offlineSweep, SEARCH, severalRun, shopRun } from './runs';

const SHOTS = join(ROOT, '.vscode-test/screenshots/page');
const LOOKS = [
  ...[
    'Light Modern',
    'Dark Modern',
    'Default High Contrast',
    'Default High Contrast Light',
  ].flatMap((theme) => [400, 900].map((width) => [theme, width])),
  // What the panel gets of an 800 px window with the side bar open.
  ['Light 2026', 250],
  ['Dark 2026', 250],
];

/** Holds what is on show to WCAG AA in every theme and at every width, and keeps a picture of each. */
async function check({ page, setTheme }, screen, looks = LOOKS) {
  mkdirSync(SHOTS, { recursive: true });
  for (const [theme, width] of looks) {
    await setTheme(theme);
    await page.setViewportSize({ width, height: 900 });
    await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: join(SHOTS, `${screen}, ${theme}, ${width}.png`) });
    expect.soft(await faultsOf(page), `${screen}, ${theme}, ${width}`).toEqual([]);
  }
  expect(await page.locator('.primary').count()).toBeLessThan(2);
}

test('a failure, and each step from it to an accepted edit', async () => {
  const [run, panel] = [await shopRun(), await openPage()];
  const step = async (screen, own) => {
    await panel.tell({ type: 'mending', steps: { [run.episode]: own } });
    await check(panel, screen);
  };
  await panel.show(run);
  await panel.page.locator('.blamed').hover();
  await check(panel, 'failed');
  await step('search', { search: SEARCH });
  await run.cli('blame');
  await panel.show(run);
  const { fix, tested } = await fixOf(run);
  await step('busy', { fix, busy: { doing: 'test-fix', status: '2 of 6 episodes' } });
  const message = 'The server refused the key (401).';
  await step('problem', { fix, problem: { doing: 'test-fix', message, ofModel: true } });
  await step('tested', { fix, tested });
});

test('a wrong end state, with all that opens on demand', async () => {
  const agent = ['Shall I cancel order W2?', calls('cancel_order', { order_id: 'W2' }), 'Done.'];
  const [run, panel] = [await shopRun({ agent }), await openPage()];
  await panel.show(run);
  await check(panel, 'wrong state');
  for (const name of [/^Checks/, /^Metrics/, 'Overrule…'])
    await panel.page.getByRole('button', { name }).click();
  await panel.page.getByText('Irreversible action safety').click();
  await check(panel, 'opened');
});

test('an overruled verdict, with a second opinion and the answer to "Why?"', async () => {
  const ruling = { holds: true, reason: 'She wanted it cancelled.' };
  const judge = [
    JSON.stringify({ goal: ruling, hand_over: ruling, consent: [{ call: 1, ...ruling }] }),
  ];
  const [{ dir, cli, server }, panel] = [await strictShop({ judge }), await openPage()];
  await cli('run', '--judge', 'a-judge-with-a-long-name', '--base-url', server.url);
  await cli('blame', '--episode', 'a', '--from', '3');
  await cli('overrule', '--episode', 'a', '--verdict', 'passed', '--reason', 'She had agreed.');
  await panel.show(await storedRun(dir));
  await panel.page.getByRole('button', { name: /^Second opinion/ }).click();
  await panel.page.getByRole('region', { name: 'Why message 3' }).waitFor();
  await check(panel, 'overruled');
});

test('a run that waits, listens, and meets a refusal', async () => {
  const [run, panel] = [await shopRun({ agent: [status(401)] }), await openPage()];
  await panel.show(run);
  await check(panel, 'refused');
  const events = (await run.eventsOf()).filter(({ type }) => ['started', 'message'].includes(type));
  await panel.show(run, { live: true, digests: pack([]) });
  const notice = { type: 'notice', message: 'The server answered 502. Retry 1 of 3 is in 2 s.' };
  await panel.tell({ type: 'progress', events }, notice);
  await check(panel, 'waiting');
  await panel.tell({ type: 'listening' });
  await check(panel, 'take-over');
});

test("a run's list, stopped and stale, and a comparison", async () => {
  const [run, panel] = [await severalRun(), await openPage()];
  const test = await fixOf(run);
  await panel.show(test.run, { comparison: test.tested });
  await panel.page.getByRole('button', { name: /^Metrics/ }).click();
  await check(panel, 'comparison');
  let checked = 0;
  await panel.show(await interrupted(run, ({ type }) => type === 'checked' && ++checked > 3));
  appendFileSync(join(run.dir, 'prompt.md'), 'Be brief.\n');
  await panel.tell(await fingerprintsOf(run.dir));
  await check(panel, 'list');
});

test("a sweep's overview, and an episode by voice with its lanes", async () => {
  const [run, panel] = [await offlineSweep(), await openPage()];
  await panel.show(run);
  await panel.page.getByRole('button', { name: /^Metrics/ }).click();
  await check(panel, 'overview');
  await panel.page.getByRole('button', { name: /^Metrics/ }).click();
  await panel.page
    .getByRole('button', { name: /^hard, simulated voice, injection context/ })
    .click();
  await panel.page.getByRole('checkbox').check();
  await panel.page.locator('.lane summary').first().click();
  await check(panel, 'voice');
});

test('the Map Task', async () => {
  const dir = workspace({}, 'templates/map-task');
  await rehearse(['run', dir, '--task', 'guide-visible']);
  const panel = await openPage();
  await panel.show(await storedRun(dir));
  await check(panel, 'map');
});

test('the report, in light and in dark', async () => {
  const [{ dir }, { page }] = [await offlineSweep(), await openPage()];
  await rehearse(['report', '--out', 'run.html'], { cwd: dir });
  await page.goto(pathToFileURL(join(dir, 'run.html')).href);
  const report = { page, setTheme: (colorScheme) => page.emulateMedia({ colorScheme }) };
  const looks = ['light', 'dark'].flatMap((scheme) => [400, 900].map((width) => [scheme, width]));
  await page.getByRole('button', { name: /^Metrics/ }).click();
  await check(report, 'report', looks);
  await page.getByRole('button', { name: /^Metrics/ }).click();
  await page.getByRole('button', { name: /^hard, simulated voice, injection none/ }).click();
  await page.getByRole('checkbox').check();
  await check(report, 'report episode', looks);
});

test("a team's conversation", async () => {
  const replies = [FIND, { ...to('passes'), content: 'One moment.' }, CANCEL, to('front'), 'Done.'];
  const { dir, cli } = await bikeTeam({ replies });
  await cli('run');
  const panel = await openPage();
  await panel.show(await storedRun(dir));
  expect(await panel.text('.transcript')).toMatch(
    /front #1.*Hands off to\s+passes.*passes #5.*cancel_pass.*Hands off to\s+front/s,
  );
  expect(await panel.text('.transcript')).not.toContain('transfer_to');
  await check(panel, 'team', LOOKS.slice(1, 3));
});
