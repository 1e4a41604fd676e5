import { expect, test } from 'vitest';
import { agent, episode, metrics, user } from '../support/conversation';

const yardstick = { critical: [{ name: 'city', value: 'Boston', uses: [] }] };
const FIRST = 'Send it to Boston.';
const CHAT = 'Thanks, I hope it gets to Boston by Friday.';

test.each([
  [FIRST, 'Done.', CHAT, 0],
  ['Send it to Austin.', 'Done.', CHAT, 1],
  [FIRST, 'Which city was that?', CHAT, 1],
  [FIRST, 'Where to?', 'To Boston, please.', 1],
  [FIRST, 'Where to?', 'I already told you that it goes to Boston.', 1],
  [FIRST, 'Sorry?', 'The city that it goes to is Boston.', 1],
])('after %j was heard and %j said, %j is %i repeats', (heard, reply, said, repeats) => {
  const turns = [user(FIRST, heard), agent(reply), user(said)];
  expect(metrics(episode(turns, { yardstick })).ues.value).toBe(repeats);
});
