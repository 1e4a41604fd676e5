import { sentence } from '../../base/text/wording';
import type { EpisodeEvent } from '../../events/events';
import { ALIGNMENTS } from '../../events/mental-model';
import type { Misunderstanding } from '../../events/misunderstanding';
import { eventsOf, isTurn, numbersOf } from '../../events/run';
import { actionsOf } from './actions';
import { misheardCall } from './misheard';

/** Where the two sides stopped understanding each other. It decides nothing. */
export interface Misalignment
  extends Partial<Pick<Misunderstanding, 'customer' | 'agent'>>,
    Omit<Misunderstanding, 'customer' | 'agent'> {
  /** The agent's turn that it falls in or leads to, counting from 1, and the number of its message. */
  turn: number;
  message?: number;
  repaired: boolean;
  repairedTurn?: number;
  /** What each side believed, or else what was misheard. */
  sign: string;
  source: 'local' | 'model';
  model?: string;
  misheard?: true;
}

/** What a model found when it looked back, or else a misheard value that reached a call. */
export function misalignmentOf(events: readonly EpisodeEvent[]): Misalignment | undefined {
  const found = explainedIn(events) ?? misheardIn(events);
  if (!found) return undefined;
  const { event, repairedAt } = found;
  const turnOf = (at: number) => events.slice(0, at).filter(isTurn).length + 1;
  return {
    ...found,
    turn: turnOf(event),
    message: numbersOf(events).get(event),
    repaired: repairedAt !== undefined,
    ...(repairedAt !== undefined && { repairedTurn: turnOf(repairedAt) }),
  };
}

/** What a digest keeps of a misalignment, which is enough to tell like ones. */
export type Gist = Pick<
  Misalignment,
  'topic' | 'reason' | 'tool' | 'prompt' | 'repaired' | 'misheard'
>;

export function gistOf({ topic, reason, tool, prompt, repaired, misheard }: Misalignment): Gist {
  return { topic, reason, tool, prompt, repaired, misheard };
}

type Found = Omit<Misalignment, 'turn' | 'repaired'>;

function explainedIn(events: readonly EpisodeEvent[]): Found | undefined {
  const { found, model } = eventsOf(events, 'explained').at(-1) ?? {};
  if (!found) return undefined;
  const { customer, agent } = found;
  const sign = `the customer believes that ${customer.believes}; the agent, that ${agent.believes}`;
  return { ...found, sign, source: 'model', model };
}

function misheardIn(events: readonly EpisodeEvent[]): Found | undefined {
  const isGarbled = events.some((one) => one.type === 'message' && one.heard !== one.said);
  const found = isGarbled && misheardCall(actionsOf(events));
  if (!found) return undefined;
  const {
    call: { event, tool },
    value,
    repairedAt,
  } = found;
  const sign = `the agent uses "${value}" in ${tool}, which was heard but never said`;
  const topic = `a misheard value in ${tool}`;
  return {
    event,
    tool,
    repairedAt,
    sign,
    topic,
    reason: 'unclear-communication',
    source: 'local',
    misheard: true,
  };
}

/** "At turn 6 the customer believes that…; the agent, that…. They never find out." */
export function showParting({ turn, sign, repairedTurn, misheard }: Misalignment): string {
  const never = misheard ? 'It is never put right.' : 'They never find out.';
  const end = repairedTurn ? `It is cleared up at turn ${repairedTurn}.` : never;
  return `${sentence(`At turn ${turn} ${sign}`)} ${end}`;
}

export function showReason({ reason, model }: Misalignment): string {
  return `${ALIGNMENTS[reason] ?? ALIGNMENTS.other}${model ? `, as ${model} reads it` : ''}.`;
}

export function showMisalignment(found: Misalignment): string {
  const lack = found.prompt?.missing ? ` The prompt does not say: "${found.prompt.quote}"` : '';
  return `${showParting(found)} ${showReason(found)}${lack}`;
}
