import { type ChatModel, ModelError } from '../../models/chat-model';
import { type Endpoint, endpointsOf } from '../../models/endpoints';
import { CHARACTERS_A_TOKEN, costOf, isPriced } from '../../models/prices';
import { openReaders } from '../../runner/readers';
import type { Estimate } from '../sweep/estimate';
import { episodeOf } from './episode';
import type { Scoring } from './prepare';
import { sampleOf } from './survey';

const MAX_SAMPLES = 200;
/** In characters. A reader works out what was due, and rules on each rule. */
const ANSWER_LENGTH = 700;

/** Grades some of the conversations with a model that only counts what the cache cannot answer. */
export async function estimateScoring(scoring: Scoring, signal: AbortSignal): Promise<Estimate> {
  const { header, left, dir, models } = scoring;
  const endpoints = endpointsOf(models);
  const sample = sampleOf(endpoints.length > 0 ? left : [], MAX_SAMPLES, 0);
  const totals = { cached: 0, calls: 0, input: 0, output: 0, cost: 0 };
  const connect = async ({ name }: Endpoint): Promise<ChatModel> => ({
    async complete({ messages }) {
      const input = JSON.stringify(messages).length / CHARACTERS_A_TOKEN;
      const output = ANSWER_LENGTH / CHARACTERS_A_TOKEN;
      totals.calls++;
      totals.input += input;
      totals.output += output;
      totals.cost += costOf({ model: name, input, output }, header.prices) ?? 0;
      throw new ModelError('This is only an estimate.');
    },
  });
  const opened = await openReaders({ judges: endpoints }, { dir, connect });
  const readers = models.judges?.length ? opened : { ...opened, judges: [] };
  for (const { recording } of scoring.read(sample)) {
    signal.throwIfAborted();
    const { calls } = totals;
    const { events } = await episodeOf(recording, scoring, { readers, signal });
    const wasRead = events.some((event) => event.type === 'checked' && event.readerUsage);
    if (wasRead && totals.calls === calls) totals.cached++;
  }
  const scale = left.length / (sample.size || 1);
  const scaled = (total: number) => Math.round(total * scale);
  const unpriced = endpoints.map(({ name }) => name).filter((one) => !isPriced(one, header.prices));
  return {
    episodes: header.episodes,
    finished: header.episodes - left.length,
    cached: scaled(totals.cached),
    calls: scaled(totals.calls),
    tokens: { input: scaled(totals.input), output: scaled(totals.output) },
    cost: totals.calls > 0 && unpriced.length > 0 ? null : totals.cost * scale,
    unpriced: [...new Set(unpriced)],
  };
}

export function jsonOfScoringEstimate({ problems, warnings }: Scoring, expected: Estimate) {
  return { dryRun: true, ...expected, problems, warnings };
}
