import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../support/cli';
import { ROOT, workspace } from '../support/workspace';
import { launchChromium } from './rig/window';

/** Plays one task of the template, and opens its episode in the report. `edit` changes stored events. */
async function open(edit = (event) => event) {
  const dir = workspace({}, 'templates/map-task');
  await rehearse(['run', dir, '--task', 'guide-visible']);
  const runs = join(dir, '.rehearse/runs');
  const stored = readdirSync(runs, { recursive: true }).find((name) => name.endsWith('.jsonl'));
  const lines = readFileSync(join(runs, stored), 'utf8').trim().split('\n');
  const edited = lines.map((line) => `${JSON.stringify(edit(JSON.parse(line)))}\n`);
  writeFileSync(join(runs, stored), edited.join(''));
  const file = join(dir, 'report.html');
  await rehearse(['report', '--suite', dir, '--out', file]);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width: 900, height: 1000 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(pathToFileURL(file).href);
  const map = page.getByRole('region', { name: 'Map' });
  const text = async () => (await map.innerText()).replace(/\s+/g, ' ');
  const shoot = (name) =>
    page.screenshot({ path: join(ROOT, `.vscode-test/screenshots/map-${name}.png`) });
  const goTo = async (step) => {
    await map.getByRole('slider').press('Home');
    for (let at = 0; at < step; at++) await page.keyboard.press('ArrowRight');
  };
  return { page, map, text, shoot, goTo, errors };
}

test('the scrubber replays the drawing by keyboard, with its scores', async () => {
  const { page, map, text, shoot, goTo, errors } = await open();
  expect(await text()).toContain('Step 33 of 33 Accuracy 100% Coverage 100%');
  await goTo(0);
  expect(await text()).toContain('Step 0 of 33 Accuracy – Coverage 0%');

  await goTo(12);
  expect(await text()).toMatch(/Accuracy 7\d.*Follower.* draw: 10 cells drawn/);
  expect(await map.getByRole('img').getAttribute('aria-label')).toContain('39 cells drawn');
  await shoot('light');
  await goTo(15);
  expect(await text()).toContain('erase: 11 cells erased');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 320, height: 1100 });
  await shoot('dark-narrow');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

  await map.getByRole('button', { name: 'Show the turn' }).click();
  expect(await page.locator(':focus').innerText()).toContain('11 cells erased');
  expect(await page.locator('.transcript').textContent()).not.toContain('.....');
  expect(errors).toEqual([]);
});

test('a board with no route and no landmarks is drawn at the size of its canvas', async () => {
  const { map, text, shoot, errors } = await open((event) => {
    if (event.board) return { ...event, board: { guide: 'agent' } };
    const changes = [{ path: ['canvas'], was: '', value: '.....\n.xx..\n...x.' }];
    return event.changes ? { ...event, changes } : event;
  });
  expect(await map.getByRole('img').getAttribute('viewBox')).toBe('-1 -1 6 4');
  expect(await text()).toContain('The route is not known');
  expect(await text()).not.toContain('Accuracy');
  await shoot('bare');
  expect(errors).toEqual([]);
});
