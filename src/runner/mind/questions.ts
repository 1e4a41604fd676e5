import { child, isList, type Json } from '../../base/data/json';
import type { Belief, EpisodeEvent } from '../../events/events';
import { actionsOf, boardOf, type EpisodeAction, observationAt } from '../../metrics/mind/actions';
import { hasLabels, modelPredictor, readLabels } from '../../metrics/mind/modelled';
import { type ChatModel, ModelError } from '../../models/chat-model';
import { jsonIn } from '../../models/json-reply';
import type { Side } from '../../world/domain';
import { reportMessages } from './prompt';

/** Who is asked about beliefs. A side has a reporter only if a model played it. */
export interface Minds {
  predictor?: ChatModel;
  reporters: Partial<Record<Side, { model: ChatModel; brief: string }>>;
}

type Answer = Omit<Belief, 'type' | 'source'>;

/** One call to a model, about one action or more. */
interface Question extends Pick<Belief, 'source' | 'action'> {
  ask(signal: AbortSignal): Promise<Answer[]>;
}

const CHECKPOINTS = [0.25, 0.5, 0.75];

/**
 * Asks only once the conversation is over, so that it cannot change. Each question holds no more than
 * could be known at its action. A model that fails is noted and not asked again, and changes no verdict.
 */
export async function askMinds(
  { predictor, reporters }: Minds,
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Belief[]> {
  if (!predictor && !reporters.agent && !reporters.user) return [];
  const actions = actionsOf(events);
  const visible = boardOf(events)?.visible;
  const interviews = [
    predictor ? predictions(predictor, actions, visible) : [],
    ...Object.entries(reporters).map(([side, reporter]) =>
      selfReports(reporter, actions, side, visible),
    ),
  ];
  const beliefs: Belief[] = [];
  for (const questions of interviews) {
    for (const { source, action, ask } of questions) {
      try {
        for (const answer of await ask(signal)) beliefs.push({ type: 'belief', source, ...answer });
      } catch (thrown) {
        if (!signal.aborted && !(thrown instanceof ModelError)) throw thrown;
        beliefs.push({
          type: 'belief',
          source,
          action,
          problem: thrown instanceof ModelError ? thrown.message : 'The run was cancelled.',
        });
        break;
      }
    }
  }
  return beliefs;
}

function predictions(
  model: ChatModel,
  actions: readonly EpisodeAction[],
  visible: boolean | undefined,
): Question[] {
  const predict = modelPredictor(model);
  return actions.map(({ event: action }, at) => ({
    source: 'model',
    action,
    ask: async (signal) => [
      { action, ...(await predict(observationAt(actions, at, visible), signal)) },
    ],
  }));
}

function selfReports(
  { model, brief }: { model: ChatModel; brief: string },
  actions: readonly EpisodeAction[],
  side: string,
  visible: boolean | undefined,
): Question[] {
  const own = actions.filter((action) => action.side === side);
  const [first] = own;
  if (!first) return [];
  const ask = async (
    when: 'checkpoint' | 'afterwards',
    record: readonly EpisodeAction[],
    signal: AbortSignal,
  ) => {
    const { text, usage } = await model.complete(
      { messages: reportMessages(when, first.by, brief, record, visible), tools: [] },
      {
        signal,
        isUsable: (reply) => {
          const answer = jsonIn(reply.text);
          return when === 'checkpoint' ? hasLabels(answer) : entriesIn(answer).some(hasLabels);
        },
      },
    );
    return { answer: jsonIn(text), usage };
  };
  // In a short conversation two checkpoints may fall on one action.
  const stops = new Set(
    CHECKPOINTS.map((share) => own[Math.ceil(share * own.length) - 1] ?? first),
  );
  const checkpoints = [...stops].map(
    (stop): Question => ({
      source: 'checkpoint',
      action: stop.event,
      async ask(signal) {
        const { answer, usage } = await ask(
          'checkpoint',
          actions.slice(0, actions.indexOf(stop) + 1),
          signal,
        );
        return [{ action: stop.event, ...readLabels(answer), usage }];
      },
    }),
  );
  const afterwards: Question = {
    source: 'afterwards',
    action: first.event,
    async ask(signal) {
      const { answer, usage } = await ask('afterwards', actions, signal);
      const entryFor = (number: number) =>
        entriesIn(answer).find((entry) => Number(child(entry, 'action')) === number);
      return own.map(({ event }, at) => ({
        action: event,
        ...readLabels(entryFor(at + 1)),
        ...(at === 0 && { usage }),
      }));
    },
  };
  return [...checkpoints, afterwards];
}

function entriesIn(answer: Json | undefined): readonly Json[] {
  const list = child(answer, 'actions') ?? answer;
  return isList(list) ? list : [];
}
