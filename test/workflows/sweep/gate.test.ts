import { expect, test } from 'vitest';
import { rehearse } from '../../support/cli';
import { askerOf, sweepable } from '../../support/sweep';

const threeOfFour = [(body) => (askerOf(body) === 't0' ? 'No.' : 'Done.')];
const gated = (gate) => sweepable({ tasks: 4, agent: threeOfFour, config: { metrics: { gate } } });

test.each([
  [undefined, 1, 0],
  [{ 'pass^1': 0.75 }, 0, 0],
  [{ success: 0.8 }, 1, 1],
  [{ success: 0.5, ias: 1 }, 3, 3],
])('with the gate %j, a sweep exits %i and its report %i', async (gate, ofSweep, ofReport) => {
  const { dir, sweep } = await gated(gate);
  expect([(await sweep()).code, (await rehearse(['report', '--suite', dir])).code]).toEqual([
    ofSweep,
    ofReport,
  ]);
});

test('a shard leaves the gate to the merged run, and a stored run meets the gate of today', async () => {
  const { dir, sweep, edit } = await gated({ success: 0.8 });
  expect([(await sweep('--shard', '1/2')).code, (await sweep('--shard', '2/2')).code]).toEqual([
    0, 0,
  ]);
  const { code, json } = await rehearse(['merge', '--suite', dir, '--json']);
  expect([code, json.gate]).toMatchObject([1, [{ metric: 'success', value: 0.75, holds: false }]]);
  edit('rehearse.yaml', (text) => text.replace('0.8', '0.7'));
  expect((await rehearse(['report', '--suite', dir])).code).toBe(0);
});
