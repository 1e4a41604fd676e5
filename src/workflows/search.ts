// What blame, cover and hunt share. Each plays episodes of its own choosing, up to a limit on calls.

import pLimit from 'p-limit';
import { listOf } from '../base/text/wording';
import type { Access } from '../models/access';
import { describeModel, type ModelChoice, type Models } from '../models/endpoints';
import type { Price } from '../models/prices';
import { Traffic } from '../models/traffic';
import { concurrencyOf } from '../runner/concurrency';
import { connectionsOf, connectModels } from '../runner/models';
import type { Plan } from '../runner/plan';
import { simulatedChannel } from '../runner/voice/simulated';

/** For an estimate: about as much as a conversation holds half-way through. */
export const CONVERSATION = ' '.repeat(3000);

export function describeModels(models: readonly ModelChoice[]): string {
  return listOf([...new Set(models.map(describeModel))], 'and');
}

/** Connects the models under one limit. Episodes are played with `options`, and wait `inTurn`. */
export async function openSearch(
  plan: Plan,
  models: Partial<Models>,
  access: Access & { concurrency?: number },
  { maxCalls, maxCost, episodes = maxCalls }: Price & { episodes?: number },
) {
  const { suite } = plan;
  const traffic = new Traffic({ maxCalls, prices: suite.config.prices }, access.notify);
  const { meter } = traffic;
  // No speech is made or paid for: by voice, lines go through the simulated channel.
  const inText = {
    ...plan,
    episodes: plan.episodes.map((one) => ({ ...one, modality: 'text' as const })),
  };
  const { connector, readers } = await connectModels(inText, models, access, traffic);
  // Second opinions and mental models decide nothing, so the limit is not spent on them.
  const { agent, user, context } = connectionsOf(models, connector);
  return {
    meter,
    options: {
      connections: { agent, user, context },
      readers: { reader: readers.reader, judges: [] },
      channel: simulatedChannel,
      seed: plan.seed ?? 0,
      signal: access.signal,
      emit() {},
    },
    inTurn: pLimit(concurrencyOf(suite, episodes, access)),
    spent: () => ({ calls: meter.calls, cost: maxCost === null ? null : meter.cost }),
  };
}
