import { sum } from '../base/data/collections';
import { SetupError } from '../base/text/setup-error';
import type { Prices } from '../suite/schema/config';
import type { Usage } from './chat-model';

/** Rough, but near enough for English and JSON. */
export const CHARACTERS_A_TOKEN = 4;
const TOKENS_A_REPLY = 150;

/** What some work takes at most. */
export interface Price {
  model: string;
  maxCalls: number;
  maxCost: number | null;
}

export function isPriced(model: string, prices: Prices = {}): boolean {
  return Object.hasOwn(prices, model);
}

/** A limit on cost needs the price of every model. */
export function demandPrices(models: readonly { name: string }[], prices?: Prices): void {
  const model = models.find(({ name }) => !isPriced(name, prices));
  if (model) throw unpriced(model.name, 'Add it under "prices" in rehearse.yaml.');
}

export function unpriced(what: string, advice: string): SetupError {
  const cause = `The price of ${what} is unknown. So a limit on cost cannot be kept.`;
  return new SetupError(`${cause} ${advice}`, { remedy: 'limit-calls' });
}

/** In dollars. Null if the model has no price, or its server gave no token counts. */
export function costOf(
  { model = '', input, output, cacheRead = 0, cacheWrite = 0 }: Omit<Usage, 'ms'>,
  prices: Prices = {},
): number | null {
  const price = isPriced(model, prices) ? prices[model] : undefined;
  if (!price) return null;
  if (input === undefined || output === undefined)
    return price.input + price.output === 0 ? 0 : null;
  // Left at the price of input, Claude's writes would let a run pass its limit on cost.
  const usualWrite = price.input * (/claude/i.test(model) ? 1.25 : 1);
  const { cache_read: read = price.input, cache_write: write = usualWrite } = price;
  const plain = input - cacheRead - cacheWrite;
  return (
    (plain * price.input + cacheRead * read + cacheWrite * write + output * price.output) / 1e6
  );
}

/** Of so many calls, shared evenly among the callers, if each is sent about `sent`. Null if one has no price. */
export function costOfCalls(
  calls: number,
  callers: readonly { name: string }[],
  sent: unknown,
  prices: Prices | undefined,
): number | null {
  const each = calls / callers.length;
  const input = (each * JSON.stringify(sent).length) / CHARACTERS_A_TOKEN;
  const usage = { input, output: each * TOKENS_A_REPLY };
  const costs = callers.map(({ name }) => costOf({ model: name, ...usage }, prices));
  return costs.includes(null) ? null : sum(costs, (cost) => cost ?? 0);
}

export function showCost(cost: number | null): string {
  if (cost === null) return 'unknown';
  const small = cost > 0 && cost < 0.1;
  return `$${cost.toLocaleString('en', small ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`;
}
