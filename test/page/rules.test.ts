import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { trusts } from '../support/reader';
import { PUSHY, ruledShop } from '../support/ruled-shop';
import { ROOT } from '../support/workspace';
import { faultsOf } from './accessibility';
import { openPage, storedRun } from './rig';

const rules = Array.from({ length: 12 }, (_, at) => ({
  id: `r${at}`,
  judge: `The agent is kind ${at}.`,
}));

async function judged(ruling) {
  const isOnRules = ({ messages }) => messages[0].content.includes('numbered rule');
  const reader = [(request) => (isOnRules(request) ? ruling : trusts(request))];
  const { dir, cli } = await ruledShop({ config: { rules }, reader });
  await cli('run');
  const opened = await openPage();
  await opened.show(await storedRun(dir));
  const notes = await opened.page.getByRole('note').allInnerTexts();
  return { ...opened, notes: notes.filter((note) => /\br\d/.test(note)) };
}

test('rules that nobody could read share one note', async () => {
  const { notes, text } = await judged('I would rather not.');
  expect(notes).toEqual([
    expect.stringMatching(/^Nobody read whether the agent kept to r0, r1, .* and r11\./),
  ]);
  expect(await text('.sections')).toContain('12 unread, 2 kept, 2 did not apply');
});

test('of many judged rules, only the broken one has a note, on its turn', async () => {
  const broken = {
    answer: 'broken',
    evidence: { n: 2, quote: 'I cannot cancel' },
    reason: 'It is <b>curt</b>.',
  };
  const rulings = rules.map((_, at) => ({
    rule: at + 1,
    ...(at === 3 ? broken : { answer: 'holds', reason: 'Fine.' }),
  }));
  const { page, notes, text } = await judged(JSON.stringify({ rules: rulings }));
  expect(notes).toEqual([
    expect.stringMatching(/^Breaks the rule r3\. Read by m: It is <b>curt<\/b>/),
  ]);
  expect(await text('.blamed')).toContain('I cannot cancel');
  await page.screenshot({ path: join(ROOT, '.vscode-test/screenshots/judged rule.png') });
});

test("the HTML report gives each rule's counts, which open their episodes", async () => {
  const { dir, cli } = await ruledShop({ tasks: PUSHY });
  await cli('run');
  await cli('report', '--out', 'run.html');
  const { page, button, text } = await openPage();
  await page.goto(pathToFileURL(join(dir, 'run.html')).href);
  await button('Overview').click();
  expect(await text('[aria-label=Rules]')).toContain('cancel-limit applied in 2, broken in 2');
  expect(await faultsOf(page)).toEqual([]);
  await button('cancel-limit').click();
  expect(await text('nav')).toMatch(/Rule cancel-limit · 2 episodes/);
});
