import { expect, test } from 'vitest';
import { offlineAgent } from '../../src/runner/offline/agent';
import { valueIn } from '../../src/runner/offline/hearing';

test.each([
  ['ada@example.com', 'ada it example dot com', 'ada@example.com'],
  ['kate@example.com', 'kate it example dot com', 'kate@example.com'],
  ['kate@example.com', 'kate example dot com', 'kate@example.com'],
  ['kate@example.com', 'kade it example dot com', 'kade@example.com'],
  ['matt@data.com', 'mat at data dot com', 'mat@data.com'],
])('%s heard as %j is written %s', (value, heard, written) => {
  const fact = { label: 'email', value };
  expect(valueIn(heard, fact, [fact], true)).toBe(written);
});

test.each([
  [true, [], ' I could not find your account.'],
  [false, [], ''],
  [false, 'No such user', ' No such user.'],
])('a search with ok %s and the output %j is excused in words', async (ok, output, reason) => {
  const find = { by: 'agent', tool: 'find_user', args: {}, ok: true, identified: true };
  const scenario = { task: { expect: { answers: [] } } };
  const agent = offlineAgent({ modality: 'text', scenario }, { calls: [find], facts: [] });
  expect(await agent([{ type: 'result', tool: 'find_user', ok, output }])).toEqual({
    rule: 'give-up',
    text: `I am sorry, that did not work.${reason} Is there anything else?`,
  });
});
