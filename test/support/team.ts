import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { rehearse } from './cli';
import { calls } from './model-server';
import { modelServer, playSuite } from './play';
import { ROOT, workspace } from './workspace';

export const FIND = calls('find_rider', { email: 'noor@example.com' });
export const CANCEL = calls('cancel_pass', { pass_id: 'P-204' });
export const ASK = 'Shall I cancel pass P-204?';
export const to = (agent) => calls(`transfer_to_${agent}`);

/** One reply with the calls of several. */
export const together = (...replies) => ({
  content: null,
  tool_calls: replies.flatMap((one) => one.tool_calls),
});

export const CANCELS = {
  actions: [
    { tool: 'find_rider', args: { email: 'noor@example.com' } },
    { tool: 'cancel_pass', args: { pass_id: 'P-204' } },
  ],
  agent: 'passes',
};

/** Which of the example's agents a request is for. */
export function deskOf({ messages: [{ content }] }) {
  if (content.includes('You look after riding passes')) return 'passes';
  return content.includes('You take reports') ? 'repairs' : 'front';
}

/** examples/team with one task. With `replies`, a model server plays its agents. `edit` changes rehearse.yaml in place. */
export async function bikeTeam({ replies, task = {}, edit = () => {}, files = {}, others } = {}) {
  const server = await modelServer({ agent: replies, ...others });
  const config = parse(readFileSync(join(ROOT, 'examples/team/rehearse.yaml'), 'utf8'));
  if (replies) config.models = { agent: { name: 'm', base_url: server.url } };
  config.rules = [];
  edit(config, server.url);
  const script = ['I am noor@example.com. Please cancel my pass.', 'Yes.'];
  const dir = workspace(
    {
      'rehearse.yaml': stringify(config),
      'bikes.task.yaml': stringify({ id: 'a', user: { script }, expect: CANCELS, ...task }),
      ...files,
    },
    'examples/team',
  );
  return {
    dir,
    server,
    sent: server.requests.agent,
    play: async (options) => (await playSuite(dir, options))[0],
    cli: (...args) => rehearse(args, { cwd: dir }),
  };
}
