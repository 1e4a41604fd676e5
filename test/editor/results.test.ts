import { expect, test } from 'vitest';
import { listRuns, readRun } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { HANG } from '../support/model-server';
import { askerOf, sweepable } from '../support/sweep';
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
  await lens('Run episode').first().waitFor();
  await command('Testing: Focus on Test Explorer View');
  for (const label of ['rehearse test-', 'a.task.yaml'])
    await row(label).locator('.monaco-tl-twistie').click();
  return {
    ...editor,
    row,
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
  const { dir, calls } = await sweepable({
    agent: [(body) => answers[askerOf(body)]?.shift() ?? 'It is done.'],
  });
  const { page, command, choose, lens, panel, row, views, screenshot } = await explorerOn(dir);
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
  await expect.poll(runs).toBe(3);
  await expect.poll(() => lastPlayed(dir)).toEqual(['t1/none/text/none/1']);
  await panel.getByRole('button', { name: 'Run again' }).waitFor();

  // Another trial or condition that passes leaves the failure standing.
  await rehearse(['run', dir, '--task', 't1', '--persona', 'none,easy']);
  await lens('2 passed, 1 failed').waitFor();
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));

  const before = calls.length;
  answers = { t0: [HANG] };
  await lens('Run episode').first().click();
  await expect.poll(() => calls.length).toBe(before + 1);
  await lens('Stop').first().click();
  await expect.poll(views).toEqual(agreeOn('passed failed passed', 1));
  expect(await runs()).toBe(5);

  await page.reload();
  await row('t1').waitFor();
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
