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

const NONE: Spending = { calls: 0, cached: 0, input: 0, output: 0, ms: 0, cost: 0 };

export function spendingIn(events: readonly EpisodeEvent[], prices: Prices = {}): SpendingByRole {
  return addUp(
    events.flatMap(usagesIn).map(([role, usage]) => {
      const { input = 0, output = 0, ms } = usage;
      const paid = { calls: 1, cached: 0, input, output, ms, cost: costOf(usage, prices) };
      return { [role]: usage.cached ? { ...NONE, cached: 1 } : paid };
    }),
  );
}

/** The first model whose server cut what it was sent, if any did. */
export function cutModelIn(events: readonly EpisodeEvent[]): string | undefined {
  return events.flatMap(usagesIn).find(([, { cutFrom }]) => cutFrom)?.[1].model;
}

/** What the servers called each model that answered. */
export function servedIn(events: readonly EpisodeEvent[]): { model: string; served: string }[] {
  const pairs = events
    .flatMap(usagesIn)
    .flatMap(([, { model, served }]) => (model && served ? { model, served } : []));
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
    case 'belief':
      return spent('mind', event.usage);
    case 'checked':
      return [
        ...spent('judge', event.judgeUsage),
        ...(event.readerUsage ?? []).flatMap((usage) => spent('judge', usage)),
        ...(event.opinions ?? []).flatMap(({ usage }) => spent('judge', usage)),
        ...(event.wasted ?? []).flatMap((usage) => spent(usage.role, usage)),
      ];
    default:
      return [];
  }
}
