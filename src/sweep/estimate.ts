import { groupBy } from '../data/group';
import { asText } from '../data/json';
import type { EpisodeEvent } from '../events/events';
import { cellOf } from '../metrics/totals';
import { endpointsOf, type ModelChoice, OFFLINE, type Role } from '../models/endpoints';
import { CHARACTERS_A_TOKEN, costOf, isPriced } from '../models/prices';
import { customerPrompt } from '../runner/customer/prompt';
import { contextMessages } from '../runner/injection/prompt';
import { rubricMessages } from '../runner/judge/prompt';
import { conditionOf, type PlannedEpisode } from '../runner/plan';
import { play } from '../runner/player';
import { toolsOf } from '../runner/scenario';
import type { ReplyCache } from '../store/reply-cache';
import { simulatedChannel } from '../voice/simulated/channel';
import { cacheNotes } from './cache-notes';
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

/** A call that a model would make, with its sizes in characters. */
type Call = [role: Role, input: number, output: number];

const MOST_REHEARSALS = 24;
const JUDGES_ANSWER = 400;
const CONTEXT_ANSWER = 60;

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
    for (const [role, sent, written] of planned
      ? callsIn(planned, await rehearse(planned, signal))
      : []) {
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

async function rehearse(planned: PlannedEpisode, signal: AbortSignal): Promise<EpisodeEvent[]> {
  const events: EpisodeEvent[] = [];
  const emit = (event: object) => events.push(event as EpisodeEvent);
  await play(planned, {
    connections: { judges: [] },
    channel: simulatedChannel,
    seed: 0,
    signal,
    emit,
  });
  return events;
}

function callsIn(planned: PlannedEpisode, events: readonly EpisodeEvent[]): Call[] {
  const { scenario, injection } = planned;
  const sizeOf = (value: unknown) => JSON.stringify(value).length;
  const tools = (side: 'agent' | 'user') =>
    sizeOf(
      toolsOf(scenario, side).map(({ name, description, parameters }) => [
        name,
        description,
        parameters,
      ]),
    );
  const sent = {
    agent: scenario.prompt.text.length + tools('agent'),
    user: customerPrompt(planned, false).length + tools('user'),
  };
  const calls: Call[] = [];
  let spoken = 0;
  for (const event of events) {
    if (event.type === 'result') sent[event.by] += asText(event.output).length;
    if (event.type === 'injected' && injection === 'context')
      calls.push(['context', sizeOf(contextMessages([])) + spoken, CONTEXT_ANSWER]);
    if (event.type !== 'message') continue;
    const written = event.said.length + sizeOf(event.calls);
    if (!event.greeting && !(event.by === 'user' && scenario.user.script))
      calls.push([event.by, sent[event.by], written]);
    sent[event.by] += written;
    sent[event.by === 'agent' ? 'user' : 'agent'] += event.heard.length;
    spoken += event.heard.length;
  }
  // A model has to be asked before it can leave.
  if (!scenario.user.script) calls.push(['user', sent.user, 0]);
  calls.push([
    'judge',
    sizeOf(rubricMessages({ policy: scenario.prompt.text }, events)),
    JUDGES_ANSWER,
  ]);
  return calls;
}
