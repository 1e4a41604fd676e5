import { HASTY } from './loop';

/** A model's look back over the episode in which the strict shop's agent cancels without asking. */
export const foundWith = (changes) =>
  JSON.stringify({
    answer: 'found',
    parted: 3,
    customer: { believes: 'she will be asked first.', n: 1, quote: 'Please cancel order W1' },
    agent: { believes: 'that she has agreed', n: 3, quote: 'cancel_order' },
    reason: 'different-goal',
    repaired: null,
    topic: 'consent',
    tool: 'cancel_order',
    sentence: HASTY,
    ...changes,
  });

export const FOUND = foundWith({});
