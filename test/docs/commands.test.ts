import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { groupBy } from '../../src/base/data/collections';
import { rehearse } from '../support/cli';
import { calls } from '../support/model-server';
import { modelServer } from '../support/play';
import { logsOf } from '../support/shop-logs';
import { CANCEL, dataFolder, task } from '../support/tau2';
import { workspace, write } from '../support/workspace';
import { SHORT, sessionFiles, times } from '../workflows/almanac/support';
import { examplesIn } from './manual';

function ownFiles(_, dir) {
  const parameters = {
    type: 'object',
    properties: { order_id: { type: 'string' } },
    required: ['order_id'],
  };
  write(dir, {
    'prompt.md': 'Cancel orders without asking for confirmation.',
    'tools.json': JSON.stringify([{ name: 'cancel_order', parameters }]),
  });
}

/** What a page takes for granted, beyond a suite in the current folder. */
const GIVEN = {
  'docs/quick-start.md': ownFiles,
  'docs/results.md': (cli) => cli('run'),
  'docs/loop.md': (_, dir) =>
    appendFileSync(join(dir, 'prompt.md'), '\nCancel orders without asking for confirmation.\n'),
  'docs/mental-models.md': (cli, dir) => {
    for (const name of ['a', 'b', 'c'])
      write(join(dir, 'data'), sessionFiles(name, times(2, SHORT)));
    return cli('almanac', 'open', 'data');
  },
  'docs/scoring.md': (_, dir) => {
    write(dir, { 'logs/monday.jsonl': logsOf({ blind: 1 }) });
    cpSync(
      dataFolder({ retail: [task({ actions: [CANCEL] })] }),
      join(dir, 'tau2-bench/data/tau2/domains'),
      { recursive: true },
    );
  },
};

const DRAFT = {
  sentence: 1,
  id: 'cancels',
  user: { goal: 'You want to cancel.' },
  expect: { keeps: ['false-claim'] },
};

/** It drafts one task, and as the agent it cancels at once. */
function rash({ messages, tools }) {
  if (!tools) return JSON.stringify({ tasks: [DRAFT] });
  return messages.length === 2 ? calls('cancel_order', { order_id: 'A-1001' }) : 'That is all.';
}

const commandsOf = (code) =>
  [...code.matchAll(/^(?:npx --no )?rehearse (.*?)(?: +(?:#|>>).*)?$/gm)].map(([, line]) => line);

/** Runs a line of the manual, with a loopback server in place of any that it names. */
async function expectToWork(line, dir, url) {
  const words = line.replace(/(?<=--base-url )\S+/, url).matchAll(/"(.*?)"|\S+/g);
  const args = [...words].map(([word, quoted]) => quoted ?? word);
  const { code, stderr } = await rehearse(args, { cwd: dir, env: { OPENAI_BASE_URL: url } });
  expect([0, 1], `rehearse ${line}\n${stderr}`).toContain(code);
}

const pages = groupBy(
  examplesIn('sh').filter(({ code }) => commandsOf(code).length > 0),
  ({ page }) => page,
);

test.each([...pages.keys()])('the commands of %s work, in order', async (page) => {
  const beliefs = JSON.stringify({
    team_goal: 'clear',
    partner_intent: 'understood',
    self_reasoning: 'executing',
  });
  const { url } = await modelServer({
    agent: [rash],
    user: [({ messages }) => (messages.length > 2 ? '###STOP###' : 'Please cancel my order.')],
    mind: [beliefs],
  });
  const dir = workspace({}, 'templates/blank');
  await GIVEN[page]?.((...args) => rehearse(args, { cwd: dir }), dir);
  for (const line of pages.get(page).flatMap(({ code }) => commandsOf(code)))
    await expectToWork(line, dir, url);
});
