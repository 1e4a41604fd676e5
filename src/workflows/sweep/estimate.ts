import { sum } from '../../base/data/collections';
import { EXAM } from '../../grading/exam';
import { cellOf } from '../../metrics/totals';
import { type Endpoint, endpointsOf, OFFLINE } from '../../models/endpoints';
import { CHARACTERS_A_TOKEN, costOf, isPriced } from '../../models/prices';
import { paysForSpeech } from '../../runner/models';
import { conditionOf, type PlannedEpisode } from '../../runner/plan';
import { readScore } from '../../store/exams';
import { correctionsFor } from './corrections';
import { type LikelyCall, likelyCalls, readersCall } from './likely-calls';
import { cacheNotes, type SweepHeader } from './matrix';
import type { Sweep } from './prepare';

export type Estimate = Awaited<ReturnType<typeof estimate>>;

/** An episode that is played in place of `weight` like it. */
interface Sample {
  planned: PlannedEpisode;
  weight: number;
}

const MAX_SAMPLES = 24;
const MAX_MISSES = 20_000;
const GOLDEN_RATIO = 0.618034;

/** Plays a sample of the cells with the offline stand-ins, and counts what models in their place would be sent. */
export async function estimate(sweep: Sweep, signal: AbortSignal) {
  const { header, toPlay, plan, earlier } = sweep;
  const isCached = cachedIn(sweep);
  const cells = new Map<string, Sample>();
  let cached = 0;
  for (const { planned, afresh } of toPlay()) {
    if (afresh.length === 0 && isCached(planned)) cached++;
    else {
      const cell = cellOf(conditionOf(planned));
      cells.set(cell, { planned, weight: (cells.get(cell)?.weight ?? 0) + 1 });
    }
  }
  const uncached = [...cells.values()];
  const models = uncached.length > 0 ? endpointsOf(header.models) : [];
  const samples = models.length > 0 ? samplesOf(uncached) : [];
  const { calls, input, output, cost } = await spendingOf(samples, sweep, signal);

  const hasSpeech = uncached.some(({ planned }) => paysForSpeech(plan.suite, planned));
  const unpriced = [
    ...new Set(models.map(({ name }) => name).filter((name) => !isPriced(name, header.prices))),
    ...(hasSpeech ? ['speech'] : []),
  ];
  return {
    episodes: header.episodes,
    /** Those that the resumed sweep has finished. */
    finished: earlier?.kept.size ?? 0,
    /** Those whose replies are all in the cache. */
    cached,
    calls: Math.round(calls),
    tokens: { input: Math.round(input), output: Math.round(output) },
    /** In dollars, or null if it is unknown. */
    cost: unpriced.length > 0 ? null : cost,
    /** What has no price. */
    unpriced,
  };
}

export function jsonOfEstimate({ header, plan, notices }: Sweep, expected: Estimate) {
  const { skipped, findings } = plan;
  return { dryRun: true, offline: header.offline, ...expected, skipped, notices, findings };
}

/**
 * Tells of each episode, in the order of play, whether the cache holds it. First trials are played
 * first, so after very many misses in a row it stops looking.
 */
export function cachedIn({ cache, header }: Sweep): (planned: PlannedEpisode) => boolean {
  const noteOf = cacheNotes(header);
  let misses = 0;
  return (planned) => {
    const isCached = misses < MAX_MISSES && cache.has(noteOf(conditionOf(planned)));
    misses = isCached ? 0 : misses + 1;
    return isCached;
  };
}

/** Some of the cells. Their weights add up to the number of episodes. */
function samplesOf(cells: readonly Sample[]): Sample[] {
  // A stride would keep step with the axes and meet only some of them. The golden ratio does not.
  const chosen =
    cells.length <= MAX_SAMPLES
      ? cells
      : Array.from(
          { length: MAX_SAMPLES },
          (_, at) => cells[Math.floor(((at * GOLDEN_RATIO) % 1) * cells.length)] as Sample,
        );
  const weightOf = (some: readonly Sample[]) => sum(some, ({ weight }) => weight);
  const scale = weightOf(cells) / weightOf(chosen);
  return chosen.map(({ planned, weight }) => ({ planned, weight: weight * scale }));
}

async function spendingOf(samples: Sample[], sweep: Sweep, signal: AbortSignal) {
  const { models, prices } = sweep.header;
  const score = models.reader && (await readScore(sweep.plan.dir, models.reader));
  const cast = score?.passed === false ? { ...models, reader: undefined } : models;
  const factors = samples.length > 0 ? await correctionsFor(sweep, signal) : {};
  const totals = { calls: 0, input: 0, output: 0, cost: 0 };
  const add = ([role, sent, written, member = 0]: LikelyCall, weight: number) => {
    const factor = factors[role] ?? { calls: 1, input: 1, output: 1 };
    const input = (sent * weight * factor.input) / CHARACTERS_A_TOKEN;
    const output = (written * weight * factor.output) / CHARACTERS_A_TOKEN;
    for (const { name } of modelsIn(role, { ...cast, agent: cast.team?.[member] ?? cast.agent })) {
      totals.calls += weight * factor.calls;
      totals.input += input;
      totals.output += output;
      totals.cost += costOf({ model: name, input, output }, prices) ?? 0;
    }
  };
  let isRead = false;
  for (const { planned, weight } of samples) {
    for (const call of await likelyCalls(planned, signal)) {
      add(call, weight);
      isRead ||= call[0] === 'reader';
    }
  }
  if (isRead && models.reader && !score)
    for (const { question } of EXAM) add(readersCall(question), 1);
  return totals;
}

function modelsIn(role: LikelyCall[0], models: SweepHeader['models']): readonly Endpoint[] {
  if (role === 'judge') return models.judges ?? [];
  const model = (role === 'reader' && models.judges?.[0]) || (models[role] ?? OFFLINE);
  return model === OFFLINE ? [] : [model];
}
