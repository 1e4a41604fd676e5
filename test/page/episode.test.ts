import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pack } from '../../src/formats/panel-messages';
import { HASTY } from '../support/loop';
import { calls, status } from '../support/model-server';
import { fingerprintsOf, notesOf, openPage, storedRun } from './rig';
import { fixOf, offlineSweep, SEARCH, shopRun } from './runs';

const LONG = `${'It is a long story.\n'.repeat(60)}Shall I go on?`;

/** Whether the element's first line is what a user sees at that place, and not something pinned over it. */
const isUncovered = (element) => {
  const { left, top } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(left + 12, top + 6));
};

test('a failure leads with its sentence, its turn, a guess and one next step', async () => {
  const [run, { page, show, text, primary, button }] = [await shopRun(), await openPage()];
  await show(run);
  expect(await text()).toMatch(
    /^Failed\s+a\s+The agent called cancel_order without asking.*Call\s+cancel_order\(order_id: "W1"\).*prompt\.md\s+A guess/s,
  );
  expect(await text()).not.toMatch(/Irreversible action safety|reference solution|predicted/);
  expect(await primary()).toEqual(['Find the cause']);
  await button('Show the turn').click();
  expect(await text(':focus')).toMatch(/cancel_order.*This decided the verdict/s);
  await page.getByRole('button', { name: /^Metrics/ }).click();
  expect(await text('.sections')).toMatch(/Irreversible action safety\s+threshold 1\s+0\.00/);
});

test('a wrong end state is traced to its call, and a mishearing to its turn', async () => {
  const agent = ['Shall I cancel order W2?', calls('cancel_order', { order_id: 'W2' }), 'Done.'];
  const { page, show, text } = await openPage();
  await show(await shopRun({ agent }));
  expect(await text('.findings')).toMatch(
    /Call\s+cancel_order\(order_id: "W2"\).*W2\.status\s+should be "open" but is "cancelled"/s,
  );
  expect(await text('.blamed')).toContain('W2');

  await show(await offlineSweep());
  await page.getByRole('button', { name: 'A misheard email was never put right' }).click();
  await page.locator('dd', { hasText: 'never put right' }).getByRole('button').click();
  expect(await text(':focus')).toContain('email misheard');
  expect(await text('.episode')).toMatch(/offline\s+simulated voice/);
  expect(await page.getByRole('button', { name: 'Try a fix' }).count()).toBe(0);
});

test('the way from cause to accepted edit is walked by keyboard, and the focus stays with it', async () => {
  const [run, panel] = [await shopRun(), await openPage()];
  const { page, show, tell, sent, primary, button, text } = panel;
  const { episode } = run;
  const step = async (own) => {
    await tell({ type: 'mending', steps: { [episode]: own } });
    expect(await page.locator('#next-step:focus-within').count()).toBe(1);
  };
  const press = async (name) => {
    while ((await text(':focus')) !== name) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    return sent();
  };
  await show(run);
  await expect.poll(sent).toEqual([{ type: 'explain', episode, unasked: true }]);
  await page.keyboard.press('Tab');
  expect(await press('Find the cause')).toEqual([{ type: 'find-cause', episode }]);
  await step({ search: SEARCH });
  expect(await primary()).toEqual(['Start']);
  await page.getByRole('spinbutton').fill('60');
  await page.keyboard.press('Enter');
  expect(await sent()).toEqual([{ type: 'find-cause', episode, maxCalls: 60 }]);
  await step({ busy: { doing: 'find-cause' } });
  await step({ search: { ...SEARCH, maxCalls: 60 } });
  expect(await press('Start')).toEqual([{ type: 'start-search', episode }]);
  await step({ busy: { doing: 'start-search', status: '12 calls so far' } });
  expect(await text('.step')).toContain('Finding the cause… 12 calls so far');
  expect(await press('Stop')).toEqual([{ type: 'cancel-step', episode }]);

  await run.cli('blame');
  await tell(await notesOf(run.dir));
  await step({});
  expect(await text('.findings')).toMatch(/prompt\.md:5.*busy people.*10 of 10/s);
  expect([await primary(), await page.getByText('A guess').count()]).toEqual([['Try a fix'], 0]);
  expect(await press('Try a fix')).toEqual([{ type: 'try-fix', episode }]);
  const { fix, tested } = await fixOf(run);
  await step({ fix });
  expect(await text('.hunk')).toContain(`- ${HASTY}`);
  expect(await press('Test it')).toEqual([{ type: 'test-fix', episode }]);

  const problem = { doing: 'test-fix', message: 'The key was refused.', ofModel: true };
  await step({ fix, tested, problem });
  expect(await text('.step')).toMatch(
    /Take the time.*The key was refused\.\s+Retry\s+Select model/s,
  );
  expect(await text('.step')).not.toMatch(/Accept|The edit fixes/);
  expect(await press('Retry')).toEqual([{ type: 'retry-step', episode }]);
  await step({ fix, tested: { ...tested, works: null, tasks: 0 } });
  expect([await primary(), await button('Accept the edit').count()]).toEqual([['Test it'], 0]);
  await step({ fix, tested: { ...tested, works: false } });
  expect([await primary(), await button('Accept the edit').count()]).toEqual([['Try a fix'], 0]);
  await step({ fix, tested });
  expect(await primary()).toEqual(['Accept the edit']);
  expect(await press('Accept the edit')).toEqual([{ type: 'accept-fix', episode }]);
  await step({ fix, tested, accepted: true });
  expect(await primary()).toEqual(['Run again']);
});

test('the answer that a test is wrong leads to its rule, and offers nothing to test or accept', async () => {
  const [run, { show, tell, sent, button, text }] = [await shopRun(), await openPage()];
  await show(run);
  const place = { task: 'a', rule: 'limit', file: 'shop.rules.yaml', line: 3 };
  const objection = { model: 'm', reason: 'A manager may lift it.', ...place };
  await tell({ type: 'mending', steps: { [run.episode]: { objection } } });
  expect(await text('.step')).toMatch(/test may be wrong.*may lift it.*shop\.rules\.yaml:3/s);
  expect(await text('.step')).not.toMatch(/Test it|Accept/);
  await button('limit').click();
  expect((await sent()).at(-1)).toEqual({ type: 'reveal-rule', rule: 'limit' });
});

test('a cause that an earlier run found stays with the same failure, and says so', async () => {
  const [{ dir, cli }, { show, text, primary }] = [await shopRun(), await openPage()];
  await cli('blame');
  await cli('run');
  await show(await storedRun(dir));
  expect(await text('.findings')).toMatch(/busy people.*same failure in another episode\.$/s);
  expect(await primary()).toEqual(['Try a fix']);

  appendFileSync(join(dir, 'prompt.md'), 'Be brief.\n');
  await cli('run');
  await show(await storedRun(dir));
  expect(await text('.findings')).toContain('may no longer hold');
  expect(await primary()).toEqual(['Find the cause']);
});

test('"Why?" on a passed turn brings its step into view, and its answer links the turn', async () => {
  const agent = [({ messages }) => (messages.length > 2 ? 'Goodbye.' : LONG)];
  const task = { user: { script: ['Hello.', 'No.'] }, expect: { says: ['Goodbye'] } };
  const [run, panel] = [await shopRun({ agent, task }), await openPage({ height: 500 })];
  const { page, show, tell, sent, button, text } = panel;
  await show(run);
  await button('Why?').last().click();
  expect(await sent()).toEqual([{ type: 'find-cause', episode: run.episode, from: 3 }]);
  await tell({ type: 'mending', steps: { [run.episode]: { search: { ...SEARCH, from: 3 } } } });
  expect(await button('Start').evaluate(isUncovered)).toBe(true);
  await page.getByRole('spinbutton').fill('60');
  await button('Update the cost').click();
  expect(await sent()).toMatchObject([{ type: 'find-cause', from: 3, maxCalls: 60 }]);

  await run.cli('blame', '--episode', 'a', '--from', '3');
  await tell(await notesOf(run.dir), { type: 'mending', steps: {} });
  const answer = page.getByRole('region', { name: 'Why message 3' });
  expect(await answer.locator('.failed, .ungraded').count()).toBe(0);
  await answer.getByRole('button', { name: 'Show the turn' }).click();
  expect(await text(':focus')).toMatch(/#3\s+Goodbye/);
});

test('a turn that is jumped to is not covered, and the conversation passes under the heading', async () => {
  const task = { user: { script: ['Hello.', 'No.'] }, expect: { never_says: ['long story'] } };
  const run = await shopRun({ agent: [LONG], task });
  const { page, show, button } = await openPage({ width: 250, height: 500 });
  await show(run);
  await button('Show the turn').click();
  expect(await page.locator(':focus').evaluate(isUncovered)).toBe(true);
  await page.evaluate(() => scrollBy(0, 300));
  expect(await page.locator('.episode').evaluate(isUncovered)).toBe(true);
});

test('a double click, or a key pressed twice, spends once', async () => {
  const [run, { page, show, tell, sent, button }] = [await shopRun(), await openPage()];
  const { episode } = run;
  await show(run);
  await button('Save as task').dblclick();
  await button('Run again').press('Enter');
  await page.keyboard.press('Enter');
  expect((await sent()).map(({ type }) => type)).toEqual(['explain', 'save-task', 'run-again']);

  // The first click was on "Find the cause", and the price has come before the second.
  await tell({ type: 'mending', steps: { [episode]: { search: SEARCH } } });
  await button('Start').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(await sent()).toEqual([]);
});

test('a wait tells its length and its retries beside Stop, and a refusal offers a way on', async () => {
  const [run, panel] = [await shopRun({ agent: [status(401)] }), await openPage()];
  const { page, show, tell, sent, primary, button, text } = panel;
  const [started, asked, ...rest] = await run.eventsOf();
  await page.clock.install();
  await show(run, { live: true, digests: pack([]) });
  await tell({ type: 'progress', events: [started, asked] });
  await page.clock.fastForward(150_000);
  await tell({ type: 'notice', message: 'It answered 502. Retry 1 of 3.' });
  await expect.poll(() => text('.live')).toMatch(/reply… 3 min\s+It answered 502.*Stop/s);
  await tell({ type: 'progress', events: rest });
  expect(await text('.live')).not.toMatch(/502|min/);

  await tell({ type: 'digests', digests: run.show.digests }, { type: 'finished' });
  expect([await text('.lead'), await primary()]).toEqual([
    expect.stringContaining('401'),
    ['Retry'],
  ]);
  await button('Retry').click();
  await button('Select model').click();
  expect(await sent()).toEqual([
    { type: 'run-again', episode: run.episode },
    { type: 'select-model' },
  ]);
});

test('an edit makes a result stale, and running it again the next step', async () => {
  const [run, { show, tell, text, primary }] = [await shopRun(), await openPage()];
  await show(run);
  expect(await text()).not.toContain('Stale');
  appendFileSync(join(run.dir, 'prompt.md'), 'Be brief.\n');
  await tell(await fingerprintsOf(run.dir));
  expect([await text(), await primary()]).toEqual([
    expect.stringContaining('Stale'),
    ['Run again'],
  ]);
});
