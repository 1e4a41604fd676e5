import { groupBy } from '../data/group';
import { cellOf } from '../metrics/totals';
import { endpointsOf, type ModelChoice, OFFLINE } from '../models/endpoints';
import { CHARACTERS_A_TOKEN, costOf, isPriced } from '../models/prices';
import { conditionOf } from '../runner/plan';
import type { ReplyCache } from '../store/reply-cache';
import { cacheNotes } from './cache-notes';
import { likelyCalls } from './likely-calls';
import type { Sweep } from './prepare';

export interface Estimate {
  episodes: number;
  /** Those that the resumed sweep has finished. */
  finished: number;
  /** Those whose replies are all in the cache. */
  cached: number;
  calls: number;
  tokens: { input: number; output: number };
  /** In dollars, or null if it is unknown. */
  cost: number | null;
  /** What has no price. */
  unpriced: string[];
}

const MOST_REHEARSALS = 24;

/** Plays a sample of the cells with the offline stand-ins, and counts what models in their place would be sent. */
export async function estimate(
  { header, toPlay, plan }: Sweep,
  cache: ReplyCache,
  signal: AbortSignal,
): Promise<Estimate> {
  const noteOf = cacheNotes(header);
  const toPay = toPlay.filter(
    ({ planned, afresh }) => afresh.length > 0 || !cache.has(noteOf(conditionOf(planned))),
  );
  const paid = endpointsOf(header.models).length > 0 ? toPay.map(({ planned }) => planned) : [];
  const cells = [
    ...groupBy(paid, (planned) => cellOf({ id: '', ...conditionOf(planned) })).values(),
  ];
  // A stride would keep step with the axes and meet only some of them. The golden ratio does not.
  const sample =
    cells.length <= MOST_REHEARSALS
      ? cells
      : Array.from(
          { length: MOST_REHEARSALS },
          (_, at) => cells[Math.floor(((at * 0.618034) % 1) * cells.length)] ?? [],
        );
  const scale = paid.length / sample.reduce((sum, { length }) => sum + length, 0);

  const totals = { calls: 0, input: 0, output: 0, cost: 0 };
  for (const { 0: planned, length: trials } of sample) {
    for (const [role, sent, written] of planned ? await likelyCalls(planned, signal) : []) {
      const [input, output] = [sent, written].map(
        (size) => (size * trials * scale) / CHARACTERS_A_TOKEN,
      ) as [number, number];
      const choices: readonly (ModelChoice | undefined)[] =
        role === 'judge' ? (header.models.judges ?? []) : [header.models[role]];
      for (const model of choices) {
        if (!model || model === OFFLINE) continue;
        totals.calls += trials * scale;
        totals.input += input;
        totals.output += output;
        totals.cost += costOf({ model: model.name, input, output }, header.prices) ?? 0;
      }
    }
  }
  const speech =
    plan.suite.config.voice?.backend === 'openai' &&
    toPay.some(({ planned }) => planned.modality === 'voice');
  const unpriced = [
    ...new Set(
      endpointsOf(paid.length > 0 ? header.models : {}).flatMap(({ name }) =>
        isPriced(name, header.prices) ? [] : name,
      ),
    ),
    ...(speech ? ['speech'] : []),
  ];
  return {
    episodes: header.episodes,
    finished: header.episodes - toPlay.length,
    cached: toPlay.length - toPay.length,
    calls: Math.round(totals.calls),
    tokens: { input: Math.round(totals.input), output: Math.round(totals.output) },
    cost: unpriced.length > 0 ? null : totals.cost,
    unpriced,
  };
}
