import type { Belief, EpisodeEvent } from '../../events/events';
import { ALIGNMENTS, type Alignment } from '../../events/mental-model';
import { eventsOf, isTurn } from '../../events/run';
import { actionsOf } from './actions';
import { type AlignmentGuess, alignmentsOf } from './alignment';

/** Where the two sides stopped understanding each other. It is a prediction, and decides nothing. */
export interface Misalignment extends Pick<AlignmentGuess, 'sign' | 'tool' | 'misheard'> {
  /** The index of the first action's event. */
  event: number;
  /** The agent's turn that it falls in or leads to, counting from 1. */
  turn: number;
  reason: Alignment;
  source: 'local' | 'model' | 'corrected';
}

/** A question and its answer are the ordinary work of a conversation. Past that, the trouble has lasted. */
const LASTING = 3;

/** The start of the first stretch of misaligned actions that lasts, or that the conversation ends in. */
export function misalignmentOf(
  events: readonly EpisodeEvent[],
  corrected: ReadonlyMap<number, Alignment | undefined> = new Map(),
): Misalignment | undefined {
  const actions = actionsOf(events);
  const local = alignmentsOf(actions);
  const predicted = eventsOf(events, 'belief').filter(
    (one) => one.source === 'model' && one.aligned,
  );
  const modelled = new Map(predicted.map((belief) => [belief.action, belief]));
  const isHandled = handledOutages(events);
  let first: Omit<Misalignment, 'turn'> | undefined;
  let length = 0;
  for (const [at, { event }] of actions.entries()) {
    const { aligned, sign, tool, misheard } = local[at] as AlignmentGuess;
    const [own, model] = [corrected.get(event), modelled.get(event)];
    const guess = model?.aligned ?? aligned;
    const reason = own ?? (!misheard && isHandled(guess, tool) ? 'yes' : guess);
    if (reason === 'yes') [first, length] = [undefined, 0];
    else if (length++ === 0)
      first = { event, reason, tool, misheard, ...sourceOf(own, model, sign) };
    if (length === LASTING) break;
  }
  if (!first) return undefined;
  return { ...first, turn: events.slice(0, first.event).filter(isTurn).length + 1 };
}

/** An error that the task staged is nobody's misunderstanding, if the agent then passed. */
function handledOutages(events: readonly EpisodeEvent[]) {
  const passed = eventsOf(events, 'checked')[0]?.grade?.verdict === 'passed';
  const tools = eventsOf(events, 'result').flatMap(({ tool, staged }) =>
    passed && staged ? tool : [],
  );
  return (reason: Alignment, tool = '') =>
    tools.includes(tool) || (tools.length > 0 && reason === 'technical-fault');
}

function sourceOf(
  own?: Alignment,
  model?: Belief,
  sign?: string,
): Pick<Misalignment, 'source' | 'sign'> {
  if (own) return { source: 'corrected' };
  return model ? { source: 'model', sign: model.rationale } : { source: 'local', sign };
}

export function showMisalignment({ turn, reason, sign, source }: Misalignment): string {
  const by = {
    local: 'predicted by rules',
    model: 'predicted by a model',
    corrected: 'as you labelled it',
  }[source];
  return `The two sides stopped understanding each other at turn ${turn} (${by}). ${ALIGNMENTS[reason]}. ${sign ?? ''}`.trim();
}
