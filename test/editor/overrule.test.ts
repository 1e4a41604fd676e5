import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../support/cli';
import { SCRIPTED, strictShop } from '../support/loop';
import { trusts } from '../support/reader';
import { CANCEL } from '../support/shop';
import { ROOT, workspace } from '../support/workspace';
import { openInstalled } from './rig/installed';
import { launchChromium } from './rig/window';

const WHY = 'She had agreed <b>on the phone</b>.';
const WORDY = { user: { script: ['Please cancel order W1.', 'Yes, I suppose it has to go.'] } };

test('a verdict is overruled by keyboard and from a terminal, and the whole editor follows', async () => {
  const { dir, cli } = await strictShop();
  const { page, openFile, lens, panel, command, screenshot } = await openInstalled(dir, {
    // VS Code's own watcher only sometimes misses a new store, and this makes it always do so.
    settings: { 'files.watcherExclude': { '**/.rehearse/**': true } },
  });
  const errors = page.locator('.squiggly-error');
  const badge = panel.getByRole('status');
  const inExplorer = () =>
    page.locator('.test-explorer .monaco-list-row').first().getAttribute('aria-label');
  await openFile('a.task.yaml');
  await lens('Run episode').click();
  await lens(/Failed/).waitFor();
  await command('Testing: Focus on Test Explorer View');
  await errors.first().waitFor();
  await expect.poll(inExplorer).toMatch(/Failed/);

  await panel.getByRole('button', { name: 'Overrule…' }).press('Enter');
  const reason = panel.getByRole('textbox', { name: 'Reason' });
  await reason.press('Enter');
  expect(await reason.evaluate((field) => field.validity.valueMissing)).toBe(true);
  await page.keyboard.type(WHY);
  await screenshot('overrule-form');
  await page.keyboard.press('Enter');
  await lens('Passed (overruled)').waitFor();
  await panel.getByText(`Overruled from failed: ${WHY}`).waitFor();
  await panel.getByRole('region', { name: 'Violation' }).waitFor();
  expect([await badge.innerText(), await panel.locator(':focus').innerText()]).toEqual([
    'Passed',
    'Change…',
  ]);
  await expect.poll(() => errors.count()).toBe(0);
  await expect.poll(inExplorer).toMatch(/Passed/);
  await lens('1 passed, 0 failed').waitFor();
  await screenshot('overruled');

  await panel.getByRole('button', { name: 'Undo' }).click();
  await lens(/Failed/).waitFor();
  await expect.poll(() => badge.innerText()).toBe('Failed');
  await expect.poll(inExplorer).toMatch(/Failed/);

  await cli('overrule', '--episode', 'a', '--verdict', 'passed', '--reason', 'From a terminal.');
  await panel.getByText('From a terminal.').waitFor();
  await lens('Passed (overruled)').waitFor();
  await expect.poll(inExplorer).toMatch(/Passed/);
  await expect.poll(() => errors.count()).toBe(0);
});

/** The HTML report of a run, in a browser. */
async function reportOf(cwd, run = 'last') {
  await rehearse(['report', run, '--out', 'run.html'], { cwd });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 760, height: 800 } });
  await page.goto(pathToFileURL(join(cwd, 'run.html')).href);
  await page.locator('header').first().waitFor();
  return {
    page,
    text: () => page.locator('body').innerText(),
    screenshot: (name) =>
      page.screenshot({ path: join(ROOT, `.vscode-test/screenshots/${name}.png`) }),
  };
}

const ruling = (holds, reason) => ({ holds, reason });
const judge = [
  ({ messages }) =>
    JSON.stringify(
      messages[0].content.includes('numbered statements')
        ? { verdicts: [ruling('does not apply', 'No refund came up.')] }
        : {
            goal: ruling(true, 'The order was cancelled as asked.'),
            hand_over: ruling(true, 'None was needed.'),
            consent: [{ call: 1, ...ruling(true, 'She said yes.') }],
          },
    ),
];

test("a model's reading, a statement that does not apply and a sole ruling show with their reasons", async () => {
  const { dir, cli, server } = await strictShop({
    prompt: 'You are the shop agent.',
    task: { ...WORDY, expect: { judge: ['Any refund is explained.'] } },
    reader: [trusts],
    judge,
  });
  await cli('run', '--judge', 'wise', '--base-url', server.url);
  const { page, text, screenshot } = await reportOf(dir);
  for (const name of [/^Checks/, /^Second opinion/])
    await page.getByRole('button', { name }).click();
  await page.getByRole('table').waitFor();
  await screenshot('readings');
  expect(await page.getByRole('note').first().innerText()).toMatch(
    /Consent given\. Read by wise: So it reads\. Yes, I suppose it has to go\./,
  );
  expect(await page.locator('.checks .mark').getAttribute('aria-label')).toBe('Does not apply');
  expect(await text()).toMatch(/nothing else could check: The order was cancelled as asked/);
});

test('the report tells what nobody read and what was overruled, and has no form', async () => {
  const { dir, cli } = await strictShop({
    prompt: 'You are the shop agent.',
    task: WORDY,
    files: {
      'b.task.yaml': JSON.stringify({ id: 'b', ...SCRIPTED, expect: { actions: [CANCEL] } }),
    },
  });
  await cli('run');
  await cli('overrule', '--episode', 'a', '--verdict', 'passed', '--reason', WHY);
  const { page, text, screenshot } = await reportOf(dir);
  await screenshot('overruled-report');
  expect(await text()).toContain('The user overruled 1 verdict.');
  expect(await text()).toContain(`Overruled from ungraded: ${WHY}`);
  expect(await page.getByRole('note').innerText()).toMatch(/Nobody read whether.*models\.judge/);
  expect(await page.getByRole('button', { name: /Overrule…|Change|Undo/ }).count()).toBe(0);
  await page.getByRole('button', { name: 'Passed b' }).click();
  await page.getByText('Consent given. Read by pattern.').waitFor();
});

test('a run of format 1 says that it was graded again', async () => {
  const dir = workspace();
  cpSync(join(ROOT, 'test/store/fixtures/version-1.jsonl'), join(dir, 'old.jsonl'));
  const { page, text, screenshot } = await reportOf(dir, 'old.jsonl');
  await page.getByRole('button', { name: '1 more note' }).click();
  await page.getByText('had to be graded again').waitFor();
  await screenshot('regraded');
  expect(await text()).toMatch(/had to be graded again.*this episode was graded again/s);
});
