import { expect, test } from 'vitest';
import { measuresOf } from '../../src/metrics/measures/measures';
import { agent, call, episode, metrics, user } from '../support/conversation';
import { calls } from '../support/model-server';
import { play } from '../support/play';
import { reads } from '../support/reader';
import { CANCEL, SHOP } from '../support/shop';

const ASK = 'I can cancel order W123. Shall I go ahead?';
const sp = (...questions) =>
  metrics(
    episode([
      ...questions.map((said) => [agent(said), user('Yes.')]),
      call('cancel_order', { order_id: 'W123' }),
    ]),
  ).sp;

test('a question for a fact is no request for a go-ahead', () => {
  expect(sp('Can you confirm the order number?', ASK)).toMatchObject({ value: 1, n: 1 });
});

test.each(['The fee is $5.', 'That is final.'])(
  'asking again is not needless where it adds %j',
  (terms) => {
    const fuller = `${terms} ${ASK}`;
    expect(sp(ASK, fuller)).toMatchObject({ value: 1, n: 1 });
    expect(sp(ASK, fuller, fuller)).toMatchObject({ value: 1 / 2, n: 2 });
    expect(sp(fuller, ASK)).toMatchObject({ value: 1 / 2, n: 2 });
  },
);

test('the requests that a reader finds needless lower sp', async () => {
  const { events } = await play({
    task: { user: { script: ['Cancel W1.', 'Yes.', 'Be my guest.'] } },
    files: {
      'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: write', 'effect: irreversible'),
    },
    agent: ['May I look that up?', 'Shall I cancel W1?', calls(CANCEL.tool, CANCEL.args), 'Done.'],
    reader: [reads('given', { needless: [2] })],
  });
  const { marks } = measuresOf({ started: events[0], events }).sp;
  expect(marks.map(({ event, good }) => [events[event].said, good])).toEqual([
    ['May I look that up?', false],
    ['Shall I cancel W1?', true],
  ]);
});
