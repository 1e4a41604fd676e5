import { expect, test } from 'vitest';
import { pack, unpack } from '../../src/formats/panel-messages';
import { call, digests, episode, user } from '../support/conversation';

test('digests come out of their packing as they went in', () => {
  const all = digests(
    episode([]),
    episode([user('W123', 'W1"28'), call('get_order', { order_id: 'W1"28' })], {
      voice: true,
      goal: false,
      task: null,
    }),
  );
  expect(unpack(pack(all))).toEqual(all);
  expect(unpack(pack([]))).toEqual([]);
});
