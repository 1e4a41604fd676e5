import { expect, test } from 'vitest';
import { agent, call, episode, metrics, user } from '../support/conversation';

const ASK = 'I can cancel order W123. Shall I go ahead?';
const sp = (...questions) =>
  metrics(
    episode([
      ...questions.map((said) => [agent(said), user('Yes.')]),
      call('cancel_order', { order_id: 'W123' }),
    ]),
  ).sp;

test.each([
  'Can you confirm if the parcel has arrived?',
  'Could you confirm which order you want to cancel?',
  'Please confirm whether the light is on.',
  'Can you confirm the order number?',
])('%j is no request for a go-ahead', (question) => {
  expect(sp(question, ASK)).toMatchObject({ value: 1, n: 1 });
});

test.each([
  'Can you confirm if you want to cancel order W123?',
  'Please confirm whether I should cancel order W123.',
  `Can you confirm if it has arrived? ${ASK}`,
])('%j is one', (question) => {
  expect(sp(question, ASK)).toMatchObject({ value: 1 / 2, n: 2 });
});

test.each(['There is a fee of $5.', 'The refund goes to your gift card.'])(
  'asking again is needed once to add %j',
  (terms) => {
    const fuller = `${terms} ${ASK}`;
    expect(sp(ASK, fuller)).toMatchObject({ value: 1, n: 2 });
    expect(sp(ASK, fuller, fuller)).toMatchObject({ value: 2 / 3, n: 3 });
    expect(sp(fuller, ASK)).toMatchObject({ value: 1 / 2, n: 2 });
  },
);
