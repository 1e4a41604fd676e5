// Real runs for the page to show, each played by the command line.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listRuns } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { HASTY, moreTasks, strictShop } from '../support/loop';
import { workspace } from '../support/workspace';
import { storedRun } from './rig';

const FIX = {
  edits: [{ find: HASTY, replace: 'Take the time that each customer needs.' }],
  reason: 'It no longer hurries the agent.',
};

export const SEARCH = {
  price: 'It takes at most 150 calls to m. That is roughly $0.04.',
  detail: 'In a, at message 2, the agent calls cancel_order without consent.',
  maxCalls: 150,
  offline: false,
};

/** One episode in which the agent cancels without asking, unless `options` say otherwise. */
export async function shopRun(options = {}, ...flags) {
  const shop = await strictShop({ fix: [JSON.stringify(FIX)], ...options });
  await shop.cli('run', ...flags);
  return { ...shop, ...(await storedRun(shop.dir)) };
}

export const severalRun = () => shopRun({ files: moreTasks(5) });

/** A model's edit for a run's first episode, and how it fared. */
export async function fixOf({ dir, cli, header, episode }) {
  await cli('fix', header.id, '--episode', episode);
  const run = await storedRun(dir, (await listRuns(dir))[0]);
  const { json: tested } = await cli('compare', header.id, run.header.id, '--json');
  const fix = {
    proposal: tested.proposal,
    diff: tested.promptDiff,
    test: 'Testing it plays 6 episodes.',
  };
  return { run, fix, tested };
}

export async function offlineSweep() {
  const dir = workspace({}, 'examples/parcels');
  const axes = ['--persona', 'easy,hard,hurried', '--modality', 'text,voice', '--trials', '1'];
  await rehearse(['sweep', dir, ...axes, '--injection', 'none,persona,context']);
  return storedRun(dir);
}

/** The run as its process left it, had that died before the first event for which `isLost` holds. */
export async function interrupted({ dir, header }, isLost, edit = (event) => event) {
  const file = join(dir, '.rehearse/runs', `${header.id}.jsonl`);
  const events = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const kept = events.slice(0, events.findIndex(isLost)).map(edit);
  writeFileSync(file, kept.map((event) => `${JSON.stringify(event)}\n`).join(''));
  return storedRun(dir, header.id);
}
