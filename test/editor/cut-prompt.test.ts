import { expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../support/cli';
import { status } from '../support/model-server';
import { sweepable } from '../support/sweep';
import { launchChromium } from './rig/window';

test("the panel's page says that the server cut the prompt", async () => {
  const usage = { prompt_tokens: 2048, completion_tokens: 2 };
  const agent = [status(200, { choices: [{ message: { content: 'Done.' } }], usage })];
  const { dir, sweep, edit } = await sweepable({ agent });
  edit('prompt.md', () => 'Always read the order back to the customer. '.repeat(700));
  await sweep();
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent((await rehearse(['report', '--format', 'html'], { cwd: dir })).stdout);
  expect(await page.locator('.notice').innerText()).toContain('The server of m counted far fewer');
});
