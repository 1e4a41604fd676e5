import { count } from '../base/text/wording';
import type { EpisodeEvent } from '../events/events';
import type { Usage } from '../models/chat-model';
import type { Role } from '../models/endpoints';
import { costOf, showCost } from '../models/prices';
import type { Prices } from '../suite/schema/config';

/** What one role's model calls came to. */
export interface Spending {
  calls: number;
  /** Replies from the cache, which count in nothing else here. */
  cached: number;
  input: number;
  output: number;
  /** The time spent waiting for replies, in all. */
  ms: number;
  /** In dollars. Null if a model has no price, or a server gave no token counts. */
  cost: number | null;
}

export type SpendingByRole = Partial<Record<Role, Spending>>;

type RoleUsage = [Role, Usage];

const NONE: Spending = { calls: 0, cached: 0, input: 0, output: 0, ms: 0, cost: 0 };

export function usagesIn(event: EpisodeEvent): RoleUsage[] {
  const spent = (role: Role, usage?: Usage): RoleUsage[] => (usage ? [[role, usage]] : []);
  if (event.type === 'message') return spent(event.by, event.usage);
  if (event.type === 'discarded') return spent('user', event.usage);
  if (event.type === 'injected') return spent('context', event.usage);
  if (event.type === 'belief') return spent('mind', event.usage);
  if (event.type !== 'checked') return [];
  const { judgeUsage, readerUsage = [], opinions = [], wasted = [] } = event;
  const judged = [judgeUsage, ...readerUsage, ...opinions.map(({ usage }) => usage)];
  return [
    ...judged.flatMap((usage) => spent('judge', usage)),
    ...wasted.flatMap((usage) => spent(usage.role, usage)),
  ];
}

export function spendingOf(usages: readonly RoleUsage[], prices: Prices = {}): SpendingByRole {
  return addUp(
    usages.map(([role, usage]) => {
      const { input = 0, output = 0, ms } = usage;
      const paid = { calls: 1, cached: 0, input, output, ms, cost: costOf(usage, prices) };
      return { [role]: usage.cached ? { ...NONE, cached: 1 } : paid };
    }),
  );
}

/** What the servers called each model that answered. */
export function servedNames(usages: readonly RoleUsage[]): { model: string; served: string }[] {
  const pairs = usages.flatMap(([, { model, served }]) =>
    model && served ? { model, served } : [],
  );
  return [...new Map(pairs.map((pair) => [`${pair.model} ${pair.served}`, pair])).values()];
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
  return Object.values(byRole).reduce(plus, NONE);
}

export function showSpending({ calls, cached, input, output, ms, cost }: Spending): string {
  const reused = `${count(cached, 'answer')} from the cache`;
  if (calls === 0) return `no calls, ${reused}`;
  const tokens = `${input.toLocaleString('en')} tokens in, ${output.toLocaleString('en')} out`;
  return `${count(calls, 'call')}, ${tokens}, ${Math.round(ms / calls)} ms a call, cost ${showCost(cost)}${cached > 0 ? `; ${reused}` : ''}`;
}

function plus(a: Spending, b: Spending): Spending {
  return {
    calls: a.calls + b.calls,
    cached: a.cached + b.cached,
    input: a.input + b.input,
    output: a.output + b.output,
    ms: a.ms + b.ms,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}
