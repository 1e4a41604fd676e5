import type { Endpoint } from '../../models/endpoints';
import { CHARACTERS_A_TOKEN, costOf } from '../../models/prices';
import type { Prices } from '../../suite/schema/config';

const TOKENS_A_REPLY = 150;

/** About as much as a conversation holds half-way through. */
export const CONVERSATION = ' '.repeat(3000);

/** Of so many calls, shared evenly among the callers, if each is sent about `sent`. Null if one has no price. */
export function costOfCalls(
  calls: number,
  callers: readonly Endpoint[],
  sent: unknown,
  prices: Prices | undefined,
): number | null {
  const each = calls / callers.length;
  const input = (each * JSON.stringify(sent).length) / CHARACTERS_A_TOKEN;
  const usage = { input, output: each * TOKENS_A_REPLY };
  const costs = callers.map(({ name }) => costOf({ model: name, ...usage }, prices));
  return costs.includes(null) ? null : costs.reduce((sum: number, cost) => sum + (cost ?? 0), 0);
}
