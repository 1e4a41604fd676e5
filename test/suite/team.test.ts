import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { promptsOf } from '../../src/suite/team';
import { findingsIn } from '../support/check';
import { bikeTeam, CANCELS } from '../support/team';

/** Each finding as the text that it stands on, and its message. */
async function findingsOf(setting) {
  const { dir } = await bikeTeam(setting);
  return (await findingsIn(dir)).map(({ file, line, column, endColumn, message }) => {
    const text = readFileSync(join(dir, file), 'utf8').split('\n')[line - 1];
    return `${text.slice(column - 1, endColumn - 1)}: ${message}`;
  });
}

test('each agent has its own files and tools, and a shared file is listed once', async () => {
  const { dir } = await bikeTeam({
    files: { 'tone.md': 'Be kind.\n' },
    edit({ agents }) {
      agents.front.prompt = ['tone.md', 'front.md'];
      agents.repairs = { prompt: ['repairs.md', 'tone.md'] };
    },
  });
  const loaded = await loadSuite(dir);
  const names = (files) => files.map(({ file }) => file).join();
  expect(names(loaded.prompt)).toBe('tone.md,front.md,passes.md,repairs.md');
  const own = promptsOf(loaded).map(
    ({ agent, files, context }) =>
      `${agent} ${names(files)} ${context.tools.map(({ name }) => name)}`,
  );
  expect(own).toEqual([
    'front tone.md,front.md find_rider,transfer_to_passes,transfer_to_repairs',
    'passes passes.md get_pass,cancel_pass,transfer_to_front',
    'repairs repairs.md,tone.md find_rider,get_pass,cancel_pass,report_fault',
  ]);
});

const set = (agent, keys) => (config) => Object.assign(config.agents[agent], keys);

test.each([
  [
    'prompt: "prompt" does not go with "agents"',
    (config) => Object.assign(config, { prompt: 'front.md' }),
  ],
  [
    'agent: "agent" does not go with "agents"',
    (config) => Object.assign(config, { agent: { url: 'http://127.0.0.1/chat' } }),
  ],
  [
    'report_falt: Unknown tool "report_falt". Did you mean',
    set('repairs', { tools: ['report_falt'] }),
  ],
  [
    'repair: Unknown agent "repair". Did you mean',
    set('front', { handoffs: ['passes', 'repair'] }),
  ],
  ['repairs: repairs cannot hand off to itself', set('repairs', { handoffs: ['repairs'] })],
  ['repairs: No hand-off leads from front', set('front', { handoffs: ['passes'] })],
  [
    'get_pass: The hand-off to repairs would be called "get_pass", but that is the name of a tool',
    set('repairs', { handoff_tool: 'get_pass' }),
  ],
  [
    'that is the name of the hand-off to passes',
    set('repairs', { handoff_tool: 'transfer_to_passes' }),
  ],
  ["a tool's name has at most 64", set('repairs', { handoff_tool: 'ask repairs' })],
  ['baseurl: Unknown key "baseurl"', set('repairs', { model: { name: 'm', baseurl: 'x' } })],
  ['No agent of the team has cancel_pass', set('passes', { tools: ['get_pass'] })],
  [
    'Unknown agent "pases"',
    ({ rules }) => rules.push({ id: 'r', check: 'calls.all(c, c.agent != "pases")' }),
  ],
])('%s', async (finding, edit) => {
  expect(await findingsOf({ edit })).toEqual([expect.stringContaining(finding)]);
});

test('a task expects an agent that there is, and that can be reached after its calls', async () => {
  const expecting = (agent, edit) => findingsOf({ task: { expect: { ...CANCELS, agent } }, edit });
  expect(await expecting(['front', 'pass'])).toEqual([
    expect.stringMatching(/^pass: Unknown agent/),
  ]);
  expect(await expecting('front', set('passes', { handoffs: [] }))).toEqual([
    expect.stringMatching(/^front: No chain of hand-offs .* end with front/),
  ]);
  const alone = (config) => Object.assign(config, { agents: undefined, prompt: 'front.md' });
  expect(await expecting('front', alone)).toEqual([expect.stringContaining('has no "agents"')]);
});
