import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pack } from '../../src/formats/panel-messages';
import { HASTY, moreTasks, SCRIPTED } from '../support/loop';
import { status } from '../support/model-server';
import { write } from '../support/workspace';
import { fingerprintsOf, openPage, storedRun } from './rig';
import { fixOf, interrupted, offlineSweep, severalRun, shopRun } from './runs';

test('exactly the episodes that an edit concerns are stale', async () => {
  const [run, { page, show, tell, text }] = [await severalRun(), await openPage()];
  await show(run);
  const tasks = readFileSync(join(run.dir, 'more.task.yaml'), 'utf8');
  write(run.dir, { 'more.task.yaml': tasks.replace('id: t2', 'id: t2\n    critical: [W1]') });
  await tell(await fingerprintsOf(run.dir));
  expect(await text('.run')).toContain('1 of 6 is stale');
  expect(await page.locator('nav li', { hasText: 'stale' }).allInnerTexts()).toEqual([
    expect.stringContaining('t2'),
  ]);
  expect(await text('article')).not.toContain('Stale');
});

test('a stopped run offers Resume, and what it did not finish is no result', async () => {
  const run = await shopRun({ prompt: 'Be kind.', files: moreTasks(2) }, '--concurrency', '1');
  const { page, show, sent, text, button } = await openPage();
  await show(run);
  expect(await button('Resume').count()).toBe(0);
  await show(
    await interrupted(run, ({ episode, by }) => episode?.startsWith('t1') && by === 'agent'),
  );
  expect(await text('.verdict')).toContain('1 passed, 0 failed, 2 not finished');
  await page.getByRole('button', { name: 'Stopped t1' }).click();
  await page.getByRole('status').getByText('Stopped').waitFor();
  expect(await text('article')).not.toMatch(/Ungraded|Overrule|Metrics/);
  await button('Resume').click();
  expect(await sent()).toEqual([{ type: 'resume' }]);
});

test("a run that a server's fault cut off offers Resume too", async () => {
  const { show, button } = await openPage();
  await show(await shopRun({ agent: [status(400)], files: moreTasks(1) }));
  expect(await button('Resume').count()).toBe(1);
});

test('a run that a terminal plays is live, with no Stop', async () => {
  const [run, { show, tell, text, button }] = [await severalRun(), await openPage()];
  await show(run, { live: true, elsewhere: true, digests: pack(run.digests.slice(0, 2)) });
  expect(await text('.live')).toMatch(/2 of 6 finished.*outside this window/s);
  expect([await button('Stop').count(), await button('Resume').count()]).toEqual([0, 0]);
  await tell({ type: 'digests', digests: run.show.digests }, { type: 'finished' });
  expect(await text('.verdict')).toBe('0 passed, 6 failed');
});

test('the list is one stop for Tab, and the arrow keys move in it', async () => {
  const [run, { page, show, text, button }] = [await severalRun(), await openPage()];
  await show(run);
  await button('Delete').press('Tab');
  await page.keyboard.press('End');
  await expect.poll(() => text('.episode h1')).toBe('t5');
  await page.keyboard.press('ArrowUp');
  await expect.poll(() => text('.episode h1')).toBe('t4');
  await page.keyboard.press('Tab');
  expect(await text('.episode :focus')).toBe('t4');
});

test('a reload, and being shown the same run, keep the place and what was typed', async () => {
  const [run, panel] = [await severalRun(), await openPage({ height: 400 })];
  const { page, show, reload, text, button } = panel;
  const [reason, rationale] = ['Reason', 'Rationale'].map((name) =>
    page.getByRole('textbox', { name }).first(),
  );
  const seen = async () => ({
    text: await text(),
    typed: [await reason.inputValue(), await rationale.inputValue()],
    scroll: await page.evaluate(() => scrollY),
  });
  await show(run, { episode: run.episode });
  await page.getByRole('button', { name: 'Failed t3' }).click();
  await page.getByRole('button', { name: /^Checks/ }).click();
  await button('Overrule…').click();
  await reason.fill('She had agreed');
  await page.getByRole('checkbox').check();
  await page.locator('.lane summary').first().click();
  await rationale.fill('He was unsure');
  await page.evaluate(
    () =>
      new Promise((done) => {
        addEventListener('scrollend', () => scrollY === 333 && done());
        scrollTo(0, 333);
      }),
  );
  const before = await seen();
  expect(before.typed).toEqual(['She had agreed', 'He was unsure']);

  await reload();
  await show(run, { episode: run.episode });
  await expect.poll(seen).toEqual(before);
  await show(run, { episode: 't3/none/text/none/0' });
  expect(await seen()).toEqual(before);
  await show(run, { episode: run.episode });
  await expect.poll(() => text('.episode h1')).toBe('a');
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

test('a take-over that a reload cut off goes on with the line that was being typed', async () => {
  const [run, panel] = [await shopRun({ prompt: 'Be kind.' }), await openPage()];
  const { page, show, tell, reload, sent, text, button } = panel;
  const { episode, header } = run;
  const replay = { run: 'earlier', episode, from: 0, typed: true };
  const cut = await interrupted(
    run,
    ({ said }) => said?.startsWith('Yes'),
    (event) => (event.type === 'run' ? { ...event, replay } : event),
  );
  const listen = async (more) => {
    await show(cut, { live: true, digests: pack([]), ...more });
    await tell({ type: 'progress', events: await cut.eventsOf() }, { type: 'listening' });
  };
  await listen();
  await page.keyboard.type('No, keep');
  await reload();
  await show(cut);
  expect(await text()).toMatch(/^Stopped.*You had typed: “No, keep”/s);
  await button('Continue the take-over').click();
  expect(await sent()).toEqual([{ type: 'take-over', episode, from: 2 }]);

  await listen({ header: { ...header, id: 'later', replay: { ...replay, run: header.id } } });
  await page.keyboard.press('End');
  await page.keyboard.type(' it.\n');
  expect(await sent()).toEqual([{ type: 'say', text: 'No, keep it.' }]);
});

test("the sweep's grid names its axes, and breaks no word in a narrow column", async () => {
  const { page, show } = await openPage({ width: 250 });
  await show(await offlineSweep());
  const grid = page.getByRole('table', { name: 'Pass rate, text' });
  const place = (name) => grid.getByText(name, { exact: true }).boundingBox();
  expect((await place('Persona')).x).toBe((await place('hurried')).x);
  expect((await place('Injection')).x).toBe((await place('none')).x);
  const lines = await grid.locator('th').evaluateAll((all) =>
    all.map((cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }),
  );
  expect(new Set(lines)).toEqual(new Set([1]));
});

test('a comparison names its metrics, and an edit that met no graded task cannot be accepted', async () => {
  const [run, { page, show, text, primary, button }] = [await shopRun(), await openPage()];
  const { run: after, tested } = await fixOf(run);
  await show(after, { comparison: tested });
  expect(await primary()).toEqual(['Accept the edit']);
  await show(after, { comparison: { ...tested, works: null } });
  expect(await primary()).toEqual([]);
  await show(after, { comparison: { ...tested, works: null, tasks: 0 } });
  expect(await button('Accept the edit').count()).toBe(0);

  write(run.dir, { 'prompt.md': 'Be kind.' });
  await run.cli('run');
  const safe = await storedRun(run.dir);
  write(run.dir, { 'prompt.md': HASTY });
  await run.cli('run');
  const { json } = await run.cli('compare', safe.header.id, 'last', '--json');
  await show(await storedRun(run.dir), { comparison: json });
  await page.getByRole('button', { name: /^Metrics/ }).click();
  expect(await text()).toMatch(/irreversible action safety 1\.00 → 0\.00.*Unchanged: Goal rate/s);
  expect(await text()).not.toMatch(/\b(ias|sr|ues)\b/);
});

test("the overview's gate leaves out known failures, as the exit code does", async () => {
  const known = { id: 'known', known_failure: 'Bug', ...SCRIPTED, expect: { says: ['never'] } };
  const { show, text, button } = await openPage();
  const files = { 'known.task.yaml': JSON.stringify(known) };
  await show(
    await shopRun({ prompt: 'Be kind.', files, config: { metrics: { gate: { success: 1 } } } }),
  );
  await button('Overview').click();
  expect(await text('.overview')).toMatch(/Gate.*meets 1\./s);
});
