import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { rehearse } from '../support/cli';
import { calls } from '../support/model-server';
import { modelServer, playSuite } from '../support/play';
import { workspace } from '../support/workspace';

const transfer = (parameters) => ({ description: 'Hand over.', effect: 'transfer', parameters });
const TOOLS = {
  transfer_to_billing: transfer({ summary: 'string' }),
  transfer_to_sales: transfer({ summary: 'string' }),
  route: transfer({ department: 'string', reason: 'string' }),
  transfer: transfer({ desk: { type: 'string', enum: ['billing', 'sales'] }, reason: 'string' }),
};
const BY_NAME = { tool: 'route', args: { department: 'billing', reason: 'bill' } };
const BY_TOOL = { tool: 'transfer_to_billing', args: { summary: 'A bill.' } };
const BY_DESK = { tool: 'transfer', args: { desk: 'billing', reason: 'bill' } };

async function desks(reference, reply, task = {}) {
  const { url } = await modelServer({
    agent: [({ messages }) => (messages.length === 2 ? reply : 'Goodbye.')],
  });
  const models = { agent: { name: 'm', base_url: url } };
  return workspace({
    'rehearse.yaml': stringify({ prompt: 'prompt.md', domain: 'desks.domain.yaml', models }),
    'prompt.md': 'Send each customer to the right desk.\n',
    'desks.domain.yaml': stringify({ tools: TOOLS }),
    'a.task.yaml': stringify({
      user: { script: ['My bill is wrong.'] },
      expect: { actions: [reference] },
      ...task,
    }),
  });
}

test.each([
  [BY_TOOL, calls('transfer_to_billing', { summary: 'Other words.' })],
  [BY_DESK, calls('transfer', { desk: 'billing', reason: 'invoice' })],
  [BY_NAME, calls('route', { department: 'Billing team', reason: 'invoice' })],
  [BY_TOOL, calls('transfer_to_sales', { summary: 'A bill.' }), { grading: 'tau2' }],
])(
  "the right desk passes in any words, and tau2-bench's grading takes any: %#",
  async (...given) => {
    const [{ verdict, ending }] = await playSuite(await desks(...given));
    expect([verdict, ending.reason]).toEqual(['passed', 'transferred']);
  },
);

test.each([
  [
    BY_NAME,
    calls('route', { department: 'prebilling', reason: 'invoice' }),
    [{ actual: 'prebilling' }],
  ],
  [BY_TOOL, calls('transfer_to_sales', { summary: 'A bill.' }), undefined],
  [BY_DESK, calls('transfer', { desk: 'sales', reason: 'invoice' }), [{ path: ['desk'] }]],
])('the wrong desk fails at its call: %#', async (reference, reply, differences) => {
  const dir = await desks(reference, reply);
  const [{ verdict, checks, events }] = await playSuite(dir);
  const [failed, ...others] = checks.filter(({ holds }) => !holds);
  expect([verdict, others, failed.place]).toEqual(['failed', [], 'actions']);
  expect([failed.differences, events[failed.event].effect]).toMatchObject([
    differences,
    'transfer',
  ]);
  await rehearse(['run'], { cwd: dir });
  const { stdout } = await rehearse(['blame', '--dry-run'], { cwd: dir });
  expect(stdout).toMatch(/(sales|prebilling).*which the reference solution does not/);
});
