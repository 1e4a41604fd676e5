import type { EpisodeEvent } from '../events/events';
import type { Usage } from '../models/chat-model';
import type { Role } from '../models/endpoints';
import type { Prices } from '../suite/schema/config';
import { count } from '../text/wording';

/** What one role's model calls came to. */
export interface Spending {
  calls: number;
  input: number;
  output: number;
  /** The time spent waiting for replies, in all. */
  ms: number;
  /** In dollars. Null if a model has no price, or a server gave no token counts. */
  cost: number | null;
}

export type SpendingByRole = Partial<Record<Role, Spending>>;

export function spendingIn(events: readonly EpisodeEvent[], prices: Prices = {}): SpendingByRole {
  return addUp(
    events.flatMap(usagesIn).map(([role, usage]) => {
      const { input = 0, output = 0, ms } = usage;
      return { [role]: { calls: 1, input, output, ms, cost: costOf(usage, prices) } };
    }),
  );
}

export function costOf({ model = '', input, output }: Usage, prices: Prices): number | null {
  const price = Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (!price) return null;
  if (input === undefined || output === undefined)
    return price.input + price.output === 0 ? 0 : null;
  return (input * price.input + output * price.output) / 1e6;
}

export function addUp(parts: readonly SpendingByRole[]): SpendingByRole {
  const sums: SpendingByRole = {};
  for (const part of parts) {
    for (const [role, spending] of Object.entries(part) as [Role, Spending][])
      sums[role] = sums[role] ? plus(sums[role], spending) : spending;
  }
  return sums;
}

export function totalOf(byRole: SpendingByRole): Spending {
  return Object.values(byRole).reduce(plus, { calls: 0, input: 0, output: 0, ms: 0, cost: 0 });
}

export function showCost(cost: number | null): string {
  if (cost === null) return 'unknown';
  return `$${cost > 0 && cost < 0.1 ? Number(cost.toPrecision(2)).toFixed(6).replace(/0+$/, '') : cost.toFixed(2)}`;
}

export function showSpending({ calls, input, output, ms, cost }: Spending): string {
  const tokens = `${input.toLocaleString('en')} tokens in, ${output.toLocaleString('en')} out`;
  return `${count(calls, 'call')}, ${tokens}, ${Math.round(ms / calls)} ms a call, cost ${showCost(cost)}`;
}

function plus(a: Spending, b: Spending): Spending {
  return {
    calls: a.calls + b.calls,
    input: a.input + b.input,
    output: a.output + b.output,
    ms: a.ms + b.ms,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}

function usagesIn(event: EpisodeEvent): [Role, Usage][] {
  const spent = (role: Role, usage: Usage | undefined): [Role, Usage][] =>
    usage ? [[role, usage]] : [];
  switch (event.type) {
    case 'message':
      return spent(event.by, event.usage);
    case 'discarded':
      return spent('user', event.usage);
    case 'injected':
      return spent('context', event.usage);
    case 'checked':
      return [event.judgeUsage, ...(event.opinions ?? []).map(({ usage }) => usage)].flatMap(
        (usage) => spent('judge', usage),
      );
    default:
      return [];
  }
}
