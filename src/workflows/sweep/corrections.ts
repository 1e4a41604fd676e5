// Models talk for longer than the stand-ins, and may think first. Played episodes tell by how much.

import { sum } from '../../base/data/collections';
import { isOfTasks } from '../../events/run';
import type { Digest } from '../../metrics/summary';
import { cellOf } from '../../metrics/totals';
import type { Spending } from '../../metrics/usage';
import { describeModel, type Models } from '../../models/endpoints';
import { CHARACTERS_A_TOKEN } from '../../models/prices';
import { fingerprintOf } from '../../runner/header';
import { conditionOf } from '../../runner/plan';
import { StoredRuns } from '../../store/runs';
import { type LikelyCall, likelyCalls } from './likely-calls';
import type { Sweep } from './prepare';

type Amounts = Pick<Spending, 'calls' | 'input' | 'output'>;

const MAX_RUNS = 5;
const MAX_EPISODES = 24;

/** By role, what played episodes used over what would have been estimated for them. */
export async function correctionsFor(sweep: Sweep, signal: AbortSignal) {
  const played = [];
  for (const { planned, digest } of await playedBefore(sweep)) {
    const stale = digest.fingerprint !== fingerprintOf(planned);
    played.push({ spending: digest.spending, stale, likely: await likelyCalls(planned, signal) });
  }
  const factors: Partial<Record<LikelyCall[0], Amounts>> = {};
  for (const role of ['agent', 'user'] as const) {
    // A reply from the cache counts no tokens, and nor do some servers.
    const own = played.filter(({ spending }) => spending[role]?.input && !spending[role].cached);
    const all = factorsOf(role, own);
    if (!all) continue;
    // An earlier prompt says nothing of this one's length, only of how often it is sent.
    const current = own.filter(({ stale }) => role === 'user' || !stale);
    factors[role] = { ...all, input: factorsOf(role, current)?.input ?? all.calls };
  }
  return factors;
}

function factorsOf(
  role: 'agent' | 'user',
  played: readonly { spending: Digest['spending']; likely: LikelyCall[] }[],
): Amounts | undefined {
  const calls = played.flatMap(({ likely }) => likely.filter(([by]) => by === role));
  if (calls.length === 0) return undefined;
  const used = (key: keyof Amounts) => sum(played, ({ spending }) => spending[role]?.[key] ?? 0);
  return {
    calls: used('calls') / calls.length,
    input: (used('input') * CHARACTERS_A_TOKEN) / sum(calls, ([, sent]) => sent),
    output: (used('output') * CHARACTERS_A_TOKEN) / sum(calls, ([, , written]) => written),
  };
}

/** The newest whole episode of some of the sweep's cells, on its models. */
async function playedBefore({ plan, header, past }: Sweep) {
  const cells = new Map(plan.episodes.map((planned) => [cellOf(conditionOf(planned)), planned]));
  const alike = past.filter(
    (one) => isOfTasks(one) && castOf(one.models) === castOf(header.models),
  );
  const found = [];
  for (const { id } of alike.slice(0, MAX_RUNS)) {
    const run = await new StoredRuns()
      .open(plan.dir, id)
      .summary()
      .catch(() => undefined);
    for (const { digest } of run?.episodes ?? []) {
      const planned = cells.get(cellOf(digest));
      if (!planned || digest.cached || digest.cutOff || !digest.spending.agent) continue;
      cells.delete(cellOf(digest));
      if (found.push({ planned, digest }) === MAX_EPISODES) return found;
    }
    if (cells.size === 0) break;
  }
  return found;
}

function castOf({ agent, user }: Partial<Models>): string {
  return [agent, user].map((model) => model && describeModel(model)).join();
}
