import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { rehearse } from '../../support/cli';
import { workspace } from '../../support/workspace';

export const PROMPT = `You are the agent of a bicycle shop.
Ask for a clear yes before you cancel an order.
Never give a discount to anybody at all.
If you cannot help, hand over to a person.
`;

export function tool(name, properties = {}, more = {}) {
  return {
    name,
    parameters: { type: 'object', properties, required: Object.keys(properties), ...more },
  };
}

const text = { type: 'string' };
export const TOOLS = [
  tool('find_customer', { email: text }),
  tool('get_order', { order_id: text }),
  tool('cancel_order', { order_id: text, reason: text }),
  tool('transfer_to_human', { summary: text }),
];

/** A user's folder with a prompt and tools, into which `init --from` writes `suite`. */
export function project({ prompt = PROMPT, tools = TOOLS } = {}) {
  const cwd = workspace({
    'my prompt.md': prompt,
    ...(tools && { 'tools.json': JSON.stringify(tools) }),
  });
  const run = (args, env = {}) => rehearse(args, { cwd, env });
  const read = (file) => readFileSync(join(cwd, 'suite', file), 'utf8');
  const from = ['--from', 'my prompt.md', ...(tools ? ['--tools', 'tools.json'] : [])];
  return {
    cwd,
    run,
    read,
    yaml: (file) => parse(read(file)),
    init: (more = [], env = {}) => run(['init', 'suite', ...from, ...more], env),
    async expectSound() {
      expect((await run(['check', 'suite', '--json'])).json.findings).toEqual([]);
      const { code, json } = await run(['run', 'suite', '--model', 'offline', '--json']);
      expect(json.episodes.length).toBeGreaterThan(0);
      expect(json.episodes.filter(({ verdict }) => verdict !== 'passed')).toEqual([]);
      expect(code).toBe(0);
    },
  };
}
