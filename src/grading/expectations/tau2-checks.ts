// The parts of tau2-bench's reward that differ from Rehearse's own rules, quirks included.

import { sum } from '../../base/data/collections';
import { same } from '../../base/data/diff';
import type { JsonObject } from '../../base/data/json';
import type { Check, EpisodeEvent } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { Expectations } from '../../suite/suite';
import { showCall } from '../explain';
import { checkOf } from './call-checks';

const MAX_STEPS = 200;
const MAX_ERRORS = 10;
const EXACTLY = { ignore: [], unordered: [], tolerance: Number.MIN_VALUE };

/** The failure of an episode that tau2-bench would have stopped, or did stop, before its end. */
export function prematureEnding(events: readonly EpisodeEvent[]): Check | undefined {
  const [ended] = eventsOf(events, 'ended');
  const failure = (detail: string) =>
    checkOf('expect', 'The conversation reaches its end', { detail });
  if (ended?.reason === 'recorded') return undefined;
  if (ended?.reason === 'premature') return failure(ended.detail);
  if (eventsOf(events, 'result').filter(({ ok }) => !ok).length >= MAX_ERRORS)
    return failure(`tau2-bench fails a conversation at its ${MAX_ERRORS}th failed call.`);
  // A step is a message, or the results of one.
  const steps = sum(eventsOf(events, 'message'), ({ calls }) => (calls.length > 0 ? 2 : 1));
  if (steps > MAX_STEPS)
    return failure(`tau2-bench fails a conversation of over ${MAX_STEPS} steps.`);
  return ended?.reason === 'turn-limit'
    ? failure('tau2-bench fails a conversation that reaches its limit.')
    : undefined;
}

/** Order, side and success do not count, and a call that leaves arguments out still matches. */
export function checkActionsMade(
  { actions = [] }: Expectations,
  events: readonly EpisodeEvent[],
): Check[] {
  const made = eventsOf(events, 'message').flatMap(({ calls }) => calls);
  return actions.map((action, index) => {
    const holds = made.some(({ tool, args }) => {
      const keys = action.compareArgs ?? Object.keys(args);
      const cut = (all: JsonObject) =>
        Object.fromEntries(Object.entries(all).filter(([key]) => keys.includes(key)));
      return tool === action.tool && same(cut(args), cut(action.args), EXACTLY);
    });
    const failure = !holds && { detail: `${showCall(action)} was never called.` };
    return checkOf(`actions.${index}`, `${showCall(action)} is called`, failure);
  });
}

/** A bare substring. Commas go from what was said, and stay in what is expected. */
export function communicates(said: string, value: string): boolean {
  return said.trim() !== '' && said.toLowerCase().replaceAll(',', '').includes(value.toLowerCase());
}
