import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { promptOf, shopAgent, strictShop } from '../../support/loop';
import { CANCEL } from '../../support/shop';
import { askerOf, ids } from '../../support/sweep';
import { write } from '../../support/workspace';

export const CAREFUL = promptOf(8);
export const RASH = promptOf(8, { hasty: [4] });
export const BASELINE = 'rehearse.baseline.json';

export function tasksFile(length, more = {}) {
  const tasks = ids(length).map((id) => ({
    id,
    user: { script: [`I am ${id}. Cancel order W1.`, 'Yes, go ahead.'] },
    expect: { actions: [CANCEL] },
    ...more[id],
  }));
  return { 'a.task.yaml': stringify({ tasks }) };
}

/** A shop whose agent is careful, but for the tasks that `acts` has another agent for. */
export async function gated(length = 4, options = {}) {
  const acts = {};
  const agent = (body, response) => (acts[askerOf(body)] ?? shopAgent(() => false))(body, response);
  const made = await strictShop({ prompt: CAREFUL, agent, files: tasksFile(length), ...options });
  const play = async (trials, ...flags) =>
    (await made.cli('run', '--json', '--trials', `${trials}`, ...flags)).json.run;
  const read = (file) => readFileSync(join(made.dir, file), 'utf8');
  const askers = (from) => new Set(made.server.requests.agent.slice(from).map(askerOf));
  return { ...made, acts, play, read, askers };
}

export const rash = shopAgent(() => true);
export const refuses = () => 'I cannot help.';

/** Plays the shop, makes the prompt and some tasks' agents worse, and plays it again. */
export async function worsened(trials, acts, length = 4) {
  const shop = await gated(length);
  const first = await shop.play(trials);
  await shop.cli('report', '--out', BASELINE);
  write(shop.dir, { 'prompt.md': RASH });
  Object.assign(shop.acts, acts);
  return { ...shop, first, second: await shop.play(trials) };
}
