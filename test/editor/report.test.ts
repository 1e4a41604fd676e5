import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../support/cli';
import { hostileRun } from '../support/hostile';
import { ROOT } from '../support/workspace';
import { launchChromium } from './rig/window';

test("the HTML report is one file that works offline, and a model's text stays text in it", async () => {
  const file = join(await hostileRun(), 'report.html');
  await rehearse(['report', '--suite', join(file, '..'), '--out', file]);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const [requests, errors] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => errors.push(message.text()));
  await page.goto(pathToFileURL(file).href);

  await page.getByRole('button', { name: 'cancel_order without consent' }).click();
  expect(await page.locator('.speech').last().innerText()).toContain('</script><img src=x');
  expect([await page.locator('img').count(), await page.title()]).toEqual([
    0,
    'Rehearse: 1 passed, 1 failed',
  ]);
  expect(await page.getByRole('button', { name: /Run again|Delete/ }).count()).toBe(0);
  expect([requests.length, errors]).toEqual([1, []]);
  await page.screenshot({ path: join(ROOT, '.vscode-test/screenshots/report.png') });
});
