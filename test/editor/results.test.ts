import { spawn } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runsDir, storeDir } from '../../src/store/paths';
import { listRuns, readRun } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { HANG } from '../support/model-server';
import { askerOf, sweepable } from '../support/sweep';
import { ROOT } from '../support/workspace';
import { openInstalled } from './rig/installed';

/** A window on three tasks, with the Test Explorer open down to them. */
async function explorerOn(dir, options) {
  const editor = await openInstalled(dir, options);
  const { page, command, lens, openFile } = editor;
  const row = (label) =>
    page.locator('.test-explorer .monaco-list-row', { hasText: label }).first();
  const stateIn = (text) =>
    /passed|failed|errored|skipped/i.exec(text)?.[0].toLowerCase() ?? 'none';
  await page.setViewportSize({ width: 1440, height: 1700 });
  await openFile('a.task.yaml');
  const openExplorer = async () => {
    // The palette offers the view only once the extension has started.
    await lens('Run episode').first().waitFor();
    await command('Testing: Focus on Test Explorer View');
    for (const label of ['rehearse test-', 'a.task.yaml'])
      if ((await row(label).getAttribute('aria-expanded')) === 'false')
        await row(label).locator('.monaco-tl-twistie').click();
  };
  await openExplorer();
  return {
    ...editor,
    row,
    openExplorer,
    /** How the Explorer, the gutter and the lenses each tell the tasks, and the count of errors. */
    async views() {
      const glyphs = await page
        .locator('.testing-run-glyph')
        .evaluateAll((all) =>
          all.toSorted((a, b) => a.offsetTop - b.offsetTop).map((one) => one.className),
        );
      const lenses = await page
        .locator('.codelens-decoration', { hasText: 'Run episode' })
        .evaluateAll((all) =>
          all.toSorted((a, b) => a.offsetTop - b.offsetTop).map((one) => one.textContent),
        );
      const labels = await Promise.all(
        ['t0', 't1', 't2'].map((id) => row(id).getAttribute('aria-label')),
      );
      return {
        explorer: labels.map(stateIn).join(' '),
        gutter: glyphs.map(stateIn).join(' '),
        lenses: lenses
          .map((text) => (/Failed|[1-9]\sfailed/.test(text) ? 'failed' : stateIn(text)))
          .join(' '),
        errors: Number(/\d+/.exec(await page.locator('#status\\.problems').innerText())[0]),
      };
    },
  };
}

const agreeOn = (states, errors) => ({ explorer: states, gutter: states, lenses: states, errors });

async function lastPlayed(dir) {
  const [id] = await listRuns(dir);
  return [...(await readRun(dir, id)).episodes.keys()].sort();
}

test('the Explorer, the gutter, lenses and Problems agree after a terminal run, a rerun, a stop, a reload and a deletion', async () => {
  let answers = {};
  let hanging;
  const { dir, calls } = await sweepable({
    agent: [
      (body) =>
        askerOf(body) === hanging ? HANG() : (answers[askerOf(body)]?.shift() ?? 'It is done.'),
    ],
  });
  const { page, command, choose, lens, panel, views, openExplorer, reload, screenshot } =
    await explorerOn(dir);
  const runs = () => listRuns(dir).then(({ length }) => length);

  answers = { t1: ['It is done.', 'No.'] };
  await rehearse(['run', dir, '--trials', '2', '--concurrency', '1']);
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));
  await screenshot('one-truth');

  answers = { t1: ['No.'] };
  await command('Test: Rerun Failed Tests');
  await expect.poll(() => lastPlayed(dir)).toEqual(['t1/none/text/none/1']);
  await panel.getByRole('button', { name: 'Run again' }).waitFor();
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));
  answers = { t1: ['No.'] };
  await panel.getByRole('button', { name: 'Run again' }).dblclick();
  await expect.poll(() => answers.t1).toEqual([]);
  expect(await runs()).toBe(3);
  await expect.poll(() => lastPlayed(dir)).toEqual(['t1/none/text/none/1']);
  await panel.getByRole('button', { name: 'Run again' }).waitFor();

  // Another trial or condition that passes leaves the failure standing.
  await rehearse(['run', dir, '--task', 't1', '--persona', 'none,easy']);
  await lens('2 passed, 1 failed').waitFor();
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));

  const before = calls.length;
  hanging = 't0';
  await lens('Run episode').first().click();
  await expect.poll(() => calls.length).toBe(before + 1);
  await lens('Stop').first().click();
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));
  expect(await runs()).toBe(5);

  await reload();
  await openExplorer();
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));
  await panel.getByRole('button', { name: 't0' }).waitFor();
  expect(await page.locator('.editor-group-container').count()).toBe(3);

  await lens('Rerun failed').first().click();
  await expect.poll(views).toEqual(agreeOn('passed passed passed', 0));
  await command('Rehearse: Delete run');
  await choose('Passed: t1.');
  await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Delete' }).click();
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));
  await expect.poll(() => page.getByRole('tab', { name: 'Rehearse', exact: true }).count()).toBe(1);
});

test('the Explorer plays what was chosen, and dims what is stale', async () => {
  const { dir, edit } = await sweepable({
    agent: [(body) => (askerOf(body) === 't1' ? 'No.' : 'It is done.')],
    config: { sweep: { personas: ['easy', 'hard'] } },
  });
  await rehearse(['run', dir, '--task', 't0', '--persona', 'none,easy']);
  await rehearse(['run', dir, '--task', 't1,t2']);
  const { page, command, choose, row, lens, views } = await explorerOn(dir);
  const menu = async (label, item) => {
    await row(label).click({ button: 'right' });
    await page.getByRole('menuitem', { name: item }).hover();
    await page.keyboard.press('Enter');
  };
  const played = async (act) => {
    const [before] = await listRuns(dir);
    await act();
    await expect.poll(async () => (await listRuns(dir))[0]).not.toBe(before);
    await expect.poll(() => readdirSync(runsDir(dir)).join()).not.toContain('.lock');
    await expect.poll(() => lens('Running').count()).toBe(0);
    return lastPlayed(dir);
  };
  const runRow = async (label) => {
    await row(label).hover();
    await row(label).getByRole('button', { name: 'Run Test', exact: true }).click();
  };
  const withProfile = (label, profile) => async () => {
    await menu(label, 'Execute Using Profile');
    await choose(profile);
  };
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));
  await row('t0').locator('.monaco-tl-twistie').click();

  expect(await played(() => runRow('t0'))).toEqual(['t0/easy/text/none/0', 't0/none/text/none/0']);
  expect(await played(withProfile('easy, text', 'Run by voice'))).toEqual(['t0/easy/voice/none/0']);
  const sweepOneRow = async () => {
    await withProfile('easy, voice', 'Run sweep')();
    await page
      .locator('.monaco-dialog-box')
      .getByRole('button', { name: 'Run', exact: true })
      .click();
  };
  expect(await played(sweepOneRow)).toEqual(['t0/easy/voice/none/0']);
  expect(await played(() => lens('Run episode').nth(2).click())).toEqual(['t2/none/text/none/0']);
  expect(await played(() => command('Test: Rerun Last Run'))).toEqual(['t2/none/text/none/0']);

  const isDimmed = async (label) => /outdated/.test(await row(label).getAttribute('aria-label'));
  const dimmed = () => Promise.all(['t0', 't2'].map(isDimmed));
  edit('a.task.yaml', (text) => text.replace('I am t2.', 'I am t2!'));
  await expect.poll(dimmed).toEqual([false, true]);
  edit('a.task.yaml', (text) => text.replace('I am t2!', 'I am t2.'));
  await expect.poll(dimmed).toEqual([false, false]);

  await page.locator('.testing-filter-wrapper').click();
  await page.keyboard.type('@failed');
  await page.keyboard.press('Escape');
  await row('t0').waitFor({ state: 'detached' });
  const runShown = () =>
    page
      .getByRole('button', { name: /^Run Tests/ })
      .first()
      .click();
  expect(await played(runShown)).toEqual(['t1/none/text/none/0']);
});

test('the Runs view tells runs apart, and compares, pins, resumes and deletes them', async () => {
  let hangs = false;
  const agent = (body) => {
    if (askerOf(body) === 't2' && hangs) return HANG();
    return askerOf(body) === 't1' && body.messages[0].content.includes('Be curt') ? 'No.' : 'Done.';
  };
  const { dir, edit } = await sweepable({ agent: [agent] });
  const { page, command, lens, openFile, panel, screenshot } = await openInstalled(dir);
  const view = page.locator('.pane-body', { has: page.getByRole('tree', { name: 'Runs' }) });
  const rows = view.locator('.monaco-list-row');
  const texts = async () =>
    (await rows.allTextContents()).map((text) =>
      text.replace(/^.*?\d+:\d+ · (.*?)m ·/, '$1 · m ·'),
    );
  const act = async (at, name) => {
    await rows.nth(at).hover();
    await rows.nth(at).getByRole('button', { name }).click();
  };
  await openFile('prompt.md');
  await lens('Run all').waitFor();
  await page.getByRole('tab', { name: 'Rehearse' }).click();
  await page.getByText('Nothing has run yet').waitFor();
  await screenshot('runs-empty');
  await page.getByRole('button', { name: 'Run all tasks' }).click();
  await lens('3 passed, 0 failed').waitFor();

  edit('prompt.md', (text) => `${text} Be curt.`);
  await panel.getByText('3 of 3 are stale').waitFor();
  await rehearse(['run', dir, '--task', 't0']);
  hangs = true;
  await lens('3 passed, 0 failed (2 stale)').waitFor();
  await lens('Run all').click();
  await lens('2 passed, 1 failed (1 stale)').waitFor();
  await command('Rehearse: Show last result');
  await panel.getByRole('button', { name: 'Stop' }).click();
  await expect
    .poll(texts)
    .toEqual([
      '+ Be curt.',
      '1 passed, 1 failed, 1 not finished · m · 3 tasks',
      '1 passed · m · t0',
      'First prompt',
      '3 passed · m · 3 tasks',
    ]);
  await screenshot('runs');

  hangs = false;
  await act(1, 'Resume');
  await expect.poll(async () => (await texts())[1]).toBe('2 passed, 1 failed · m · 3 tasks');
  await lens('100% → 67%, 1 broken').click();
  await expect
    .poll(() => panel.getByRole('region', { name: 'Tasks' }).innerText())
    .toMatch(/t1\s*broken/);

  await act(2, 'Pin as the baseline');
  await lens('Since the baseline: 100% → 100%').waitFor();
  await act(2, 'Unpin the baseline');
  await rows.nth(4).click();
  await panel.getByRole('heading', { name: '3 passed, 0 failed' }).waitFor();
  await rows.nth(2).click({ modifiers: ['Control'] });
  await act(2, 'Compare two runs');
  await panel.getByText('100% → 100% on 1 task').waitFor();

  await rows.nth(1).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Delete run' }).hover();
  await page.keyboard.press('Enter');
  const dialog = page.locator('.monaco-dialog-box');
  await dialog.getByText('Failed: t1. Passed: t0 and t2.').waitFor();
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await lens('3 passed, 0 failed (2 stale)').waitFor();
  expect(await rows.count()).toBe(4);
});

test("a terminal's run that is killed can be resumed, and a deleted store leaves no verdict", async () => {
  let hangs = true;
  const { dir, calls } = await sweepable({
    agent: [(body) => (askerOf(body) === 't1' && hangs ? HANG() : 'It is done.')],
  });
  const { page, command, lens, panel, row, views } = await explorerOn(dir);
  const child = spawn(process.execPath, [
    join(ROOT, 'dist/cli.js'),
    'run',
    dir,
    '--concurrency',
    '1',
  ]);
  onTestFinished(() => child.kill('SIGKILL'));
  await expect.poll(() => calls.length).toBe(2);
  await lens('Passed').first().click();
  await panel.getByText('It is being played outside this window.').waitFor();
  child.kill('SIGKILL');
  hangs = false;
  await panel.getByRole('button', { name: 'Resume' }).click();
  await expect.poll(views).toEqual(agreeOn('passed passed passed', 0));

  const heightOfPanel = async () =>
    (await page.locator('iframe.webview.ready').boundingBox())?.height;
  const height = await heightOfPanel();
  await page
    .locator('.tabs-container')
    .getByRole('tab', { name: 'Rehearse' })
    .click({ button: 'middle' });
  await expect.poll(() => page.locator('.editor-group-container').count()).toBe(2);
  await command('Rehearse: Show last result');
  await expect.poll(heightOfPanel).toBe(height);

  await row('t0').locator('.monaco-tl-twistie').click();
  await expect.poll(() => row('none, text').innerText()).toContain('Passed');
  rmSync(storeDir(dir), { recursive: true });
  const skipped = 'skipped skipped skipped';
  await expect.poll(views).toEqual({ ...agreeOn(skipped, 0), lenses: 'none none none' });
  await expect.poll(() => row('none, text').innerText()).not.toContain('Passed');
});
