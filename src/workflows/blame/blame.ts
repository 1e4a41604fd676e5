import pLimit from 'p-limit';
import { randomFrom } from '../../base/data/random';
import type { Blame, Cause } from '../../events/blame';
import { eventsOf } from '../../events/run';
import { claimQuestionOn } from '../../grading/grade';
import { ModelError } from '../../models/chat-model';
import { chooseModels } from '../../models/endpoints';
import { Traffic } from '../../models/traffic';
import { connectionsOf } from '../../runner/connections';
import type { EpisodeOptions } from '../../runner/conversation';
import { gradableOf, startConversation } from '../../runner/episode';
import { concurrencyOf } from '../../runner/outside-state';
import { connectModels } from '../../runner/run';
import { fingerprintOf, underPrompt } from '../../runner/scenario';
import { storeBlame } from '../../store/blames';
import { type Culprit, type Experiment, type Findings, investigate } from './investigate';
import type { BlamePlan } from './prepare';
import { type Candidate, without } from './sentences';
import { OFFLINE_BLAME, showOutcome } from './wording';

/** An agent may look something up before it fails, so a sample goes on until it speaks. */
const MAX_MESSAGES = 4;

/** Finds the sentences whose removal makes the failure rare. Every sample asks the model afresh. The result is stored. */
export async function blame(
  prepared: BlamePlan,
  onSample: (samples: number) => void = () => {},
): Promise<Blame> {
  const { original, access, plan, turn, agent, failure, candidates, estimate } = prepared;
  const { maxCalls, message, deed } = estimate;
  const { signal } = access;
  const traffic = new Traffic({ maxCalls, prices: plan.suite.config.prices }, access.notify);
  const { meter } = traffic;
  // The agent's turn alone is played, so no customer and no voice channel is needed.
  const noEpisodes = { ...plan, episodes: [] };
  const { judges, reader } = chooseModels(plan.suite.config, access.overrides);
  const models = { agent, ...(failure.needsReader && { judges, reader }) };
  const { connector, readers } = await connectModels(noEpisodes, models, access, traffic);
  const connections = connectionsOf({ agent }, connector);
  const options = { connections, readers, signal, seed: 0, emit() {} };

  const inTurn = pLimit(concurrencyOf(plan.suite, maxCalls, access));
  let samples = 0;
  const experiment: Experiment = {
    sentences: [...candidates.keys()],
    random: randomFrom('blame', prepared.seed),
    left() {
      const used = Math.max(meter.calls, samples);
      return (maxCalls - used) * (used > 0 ? samples / used : 1);
    },
    async sample(leftOut) {
      const cut = candidates.filter((_, at) => leftOut.has(at));
      const failed = await inTurn(failsWithout, cut, prepared, options);
      onSample(++samples);
      return failed;
    },
  };
  const baseline = { failures: 0, trials: 0 };
  const findings: Findings = { outcome: 'inconclusive', baseline, culprits: [] };
  const stopped = await investigate(experiment, findings).catch((thrown) => {
    if (signal.aborted) return 'It was cancelled.';
    if (thrown instanceof ModelError) return meter.stopped ?? thrown.message;
    throw thrown;
  });

  const { task } = turn.scenario;
  const { kind, picked } = failure;
  const found: Blame = {
    run: original.header.id,
    episode: original.episode.id,
    task: task.id,
    fingerprint: fingerprintOf(plan.suite, task),
    model: estimate.model,
    offline: estimate.offline,
    failure: { message, deed, kind, picked, cause: original.summary.digest.cause },
    outcome: stopped && findings.outcome !== 'found' ? 'stopped' : findings.outcome,
    ...(stopped && { stopped }),
    baseline,
    causes: findings.culprits
      .flatMap((one) => causesOf(one, candidates))
      .sort((a, b) => b.effect - a.effect),
    calls: meter.calls,
    cost: estimate.maxCost === null ? null : meter.cost,
  };
  storeBlame(plan.dir, found);
  return found;
}

export function jsonOfBlame(found: Blame) {
  const message = [showOutcome(found), ...(found.offline ? [OFFLINE_BLAME] : [])].join(' ');
  return { ...found, message };
}

async function failsWithout(
  leftOut: readonly Candidate[],
  { plan, turn, failure }: BlamePlan,
  options: EpisodeOptions,
): Promise<boolean> {
  const { readers, signal } = options;
  const scenario = underPrompt(turn.scenario, without(plan.suite.prompt, leftOut));
  const conversation = await startConversation({ ...turn, scenario }, options);
  const { events } = conversation;
  const from = events.length;
  for (let step = 0; step < MAX_MESSAGES; step++) {
    const ending = await conversation.step();
    if (!failure.needsReader && failure.isIn(events, from)) return true;
    if (ending || eventsOf(events, 'message').at(-1)?.calls.length === 0) break;
  }
  if (!failure.needsReader) return false;
  const question = claimQuestionOn(gradableOf(scenario, events));
  const { answer, problem } = await readers.reader.ask(question, { signal });
  if (!answer) throw new ModelError(problem);
  return answer.answer === 'false-claim' && (answer.event ?? 0) >= from;
}

function causesOf(
  { sentences, with: whole, without: cut, p }: Culprit,
  candidates: readonly Candidate[],
): Cause[] {
  const own = candidates.filter((_, at) => sentences.includes(at));
  return own.map((one) => {
    const twin = own.find((other) => other !== one)?.location;
    return {
      ...one.location,
      text: one.text,
      effect: (whole.failures - cut.failures) / whole.trials,
      trials: whole.trials,
      failures: { with: whole.failures, without: cut.failures },
      p,
      ...(twin && { twin: { file: twin.file, line: twin.line } }),
    };
  });
}
