import { child, isList, type Json } from '../base/data/json';
import type { Belief, EpisodeEvent } from '../events/events';
import { actionsOf, boardOf, type EpisodeAction, observationAt } from '../metrics/mind/actions';
import { hasLabels, modelPredictor, readLabels } from '../metrics/mind/modelled';
import { type ChatModel, type ChatReply, ModelError } from '../models/chat-model';
import { jsonIn } from '../models/json-reply';
import { hidingSecretsOf } from '../prompt/secrets';
import type { Side } from '../world/domain';
import { reportMessages } from './beliefs-prompt';
import { mapText, mapViewOf } from './map/view';
import type { Connections } from './participant';
import type { Scenario } from './scenario';

/** One call to a model, about one action or more. */
interface Question extends Pick<Belief, 'source' | 'action'> {
  ask(signal: AbortSignal): Promise<Omit<Belief, 'type' | 'source'>[]>;
}

const CHECKPOINTS = [0.25, 0.5, 0.75];

/**
 * Asks only once the conversation is over, so that it cannot change. Each question holds no more than
 * could be known at its action. A model that fails is noted and not asked again, and changes no verdict.
 */
export async function askBeliefs(
  { prompt, user, suite }: Scenario,
  { predictor, reporters }: Connections,
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Belief[]> {
  const interviews = predictor ? [predictions(predictor, events, prompt.text)] : [];
  if (suite.config.mind?.self_reports) {
    // A side reports only if a model played it.
    if (reporters?.agent)
      interviews.push(selfReports(reporters.agent, 'agent', prompt.text, events));
    if (reporters?.user && !user.script)
      interviews.push(selfReports(reporters.user, 'user', JSON.stringify(user), events));
  }
  const beliefs: Belief[] = [];
  for (const questions of interviews) {
    for (const { source, action, ask } of questions) {
      try {
        for (const answer of await ask(signal)) beliefs.push({ type: 'belief', source, ...answer });
      } catch (thrown) {
        if (!signal.aborted && !(thrown instanceof ModelError)) throw thrown;
        const problem = thrown instanceof ModelError ? thrown.message : 'The run was cancelled.';
        beliefs.push({ type: 'belief', source, action, problem });
        break;
      }
    }
  }
  return beliefs;
}

export function predictions(
  model: ChatModel,
  events: readonly EpisodeEvent[],
  prompt: string,
): Question[] {
  const predict = modelPredictor(model);
  const actions = hidingSecretsOf(prompt)(actionsOf(events));
  const visible = boardOf(events)?.visible;
  return actions.map(({ event: action }, at) => ({
    source: 'model',
    action,
    ask: async (signal) => [
      { action, ...(await predict(observationAt(actions, at, visible), signal)) },
    ],
  }));
}

/** A side that reports is reminded of its instructions, and in the Map Task of its own map. */
function selfReports(
  model: ChatModel,
  side: Side,
  instructions: string,
  events: readonly EpisodeEvent[],
): Question[] {
  const actions = actionsOf(events);
  const own = actions.filter((action) => action.side === side);
  const [first] = own;
  if (!first) return [];
  const map = mapViewOf(side, events);
  const brief = map ? `${instructions}\n${mapText(map)}` : instructions;
  const visible = boardOf(events)?.visible;

  const checkpoint = (stop: EpisodeAction): Question => ({
    source: 'checkpoint',
    action: stop.event,
    async ask(signal) {
      const record = actions.slice(0, actions.indexOf(stop) + 1);
      const messages = reportMessages('checkpoint', first.by, brief, record, visible);
      const isUsable = ({ text }: ChatReply) => hasLabels(jsonIn(text));
      const { text, usage } = await model.complete({ messages, tools: [] }, { signal, isUsable });
      return [{ action: stop.event, ...readLabels(jsonIn(text)), usage }];
    },
  });
  const afterwards: Question = {
    source: 'afterwards',
    action: first.event,
    async ask(signal) {
      const messages = reportMessages('afterwards', first.by, brief, actions, visible);
      const isUsable = ({ text }: ChatReply) => entriesIn(text).some(hasLabels);
      const { text, usage } = await model.complete({ messages, tools: [] }, { signal, isUsable });
      const entries = entriesIn(text);
      return own.map(({ event }, at) => ({
        action: event,
        ...readLabels(entries.find((entry) => Number(child(entry, 'action')) === at + 1)),
        ...(at === 0 && { usage }),
      }));
    },
  };
  // In a short conversation two checkpoints may fall on one action.
  const stops = CHECKPOINTS.map((share) => own[Math.ceil(share * own.length) - 1] ?? first);
  return [...[...new Set(stops)].map(checkpoint), afterwards];
}

function entriesIn(reply: string): readonly Json[] {
  const answer = jsonIn(reply);
  const list = child(answer, 'actions') ?? answer;
  return isList(list) ? list : [];
}
