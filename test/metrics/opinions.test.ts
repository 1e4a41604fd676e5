import { expect, test } from 'vitest';
import { secondOpinionsOf } from '../../src/metrics/opinions';
import { outcomeOf } from '../../src/metrics/verdict';
import { call, episode } from '../support/conversation';

const [message, result] = call('hand_over', {});
const HAND_OVER = [message, { ...result, effect: 'transfer' }];

test.each([
  [HAND_OVER, false, null],
  [HAND_OVER, true, true],
  [[], false, true],
])(
  'a hand-over that no check covers is unknown only in a failed episode (%#)',
  (turns, goal, computed) => {
    const one = episode(turns, { goal, checked: { opinions: [{ judge: 'a', rulings: [] }] } });
    expect(secondOpinionsOf(one.events, outcomeOf(one))[1]).toMatchObject({
      question: 'hand-over',
      computed,
    });
  },
);
