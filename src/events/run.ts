import { memoize } from '../base/data/memoize';
import type { Finding } from '../base/text/finding';
import { spokenWords } from '../base/words/spoken';
import type { Prompt } from '../prompt/prompt';
import type { TaskSpec } from '../suite/schema/task';
import type { EpisodeEvent, Message, Result, RunEvent, RunHeader, Started } from './events';
import { type Cell, type Condition, cellsOf, conditionsIn } from './matrix';

/** A run's events, sorted by what they belong to. */
export interface Run {
  header: RunHeader;
  prompts: Map<string, Prompt>;
  tasks: Map<string, TaskSpec>;
  episodes: Map<string, Episode>;
}

export interface Episode {
  id: string;
  started: Started;
  /** `started` is the first of these. */
  events: EpisodeEvent[];
}

export function emptyRun(header: RunHeader): Run {
  return { header, prompts: new Map(), tasks: new Map(), episodes: new Map() };
}

/** Adds to `run` in place, since a run may hold many thousands of episodes. */
export function absorb(run: Run, event: RunEvent): void {
  if (event.type === 'run') run.header = event;
  else if (event.type === 'task') run.tasks.set(event.id, event.spec);
  else if (event.type === 'prompt')
    run.prompts.set(event.id, { text: event.text, origins: event.origins });
  else if ('episode' in event) {
    const { episode: id, ...own } = event;
    if (own.type === 'started') run.episodes.set(id, { id, started: own, events: [] });
    run.episodes.get(id)?.events.push(own);
  }
}

/** A scored file, a test of an edit, a replay and a hunt say nothing of how the suite's tasks fare with its prompt. */
export function isOfTasks({ recorded, proposal, replay, hunt, varied }: RunHeader): boolean {
  return !recorded && !proposal && !replay && !hunt && !varied;
}

/** A scored file and an older run have only the number of their episodes. */
export function plannedCells({ sweep, plan }: RunHeader): readonly Cell[] | undefined {
  return sweep ? cellsOf(sweep) : plan;
}

/** The conditions of the episodes that a run set out to play. */
export function plannedIn(header: RunHeader): Iterable<Condition> {
  return conditionsIn(plannedCells(header) ?? [], header.sweep?.shard);
}

export function eventsOf<Type extends EpisodeEvent['type']>(
  events: readonly EpisodeEvent[],
  type: Type,
) {
  return events.filter(
    (event): event is Extract<EpisodeEvent, { type: Type }> => event.type === type,
  );
}

/** The greeting is not one, since the agent did not write it. */
export function isAgentMessage(
  event: EpisodeEvent | undefined,
): event is Message & { by: 'agent' } {
  return event?.type === 'message' && event.by === 'agent' && !event.greeting;
}

/** A turn is a message of the agent's to the customer. */
export function isTurn(event: EpisodeEvent | undefined): boolean {
  return isAgentMessage(event) && Boolean(event.said);
}

/** The index of the message that an event is, or that it follows. */
export function messageAt(events: readonly EpisodeEvent[], index: number): number {
  return events.findLastIndex(({ type }, at) => type === 'message' && at <= index);
}

/** Each message's and result's number, by its index among the events. A scored file keeps its own. */
export function numbersOf(events: readonly EpisodeEvent[]): Map<number, number> {
  const numbers = new Map<number, number>();
  let next = 0;
  for (const [index, event] of events.entries()) {
    if (event.type === 'message') next = event.index ?? next;
    if (event.type === 'message' || event.type === 'result') numbers.set(index, next++);
  }
  return numbers;
}

/** The place among its message's calls of the `nth` result. Hand-offs are answered last, wherever they stood. */
export function placeOfCall({ calls }: Message, { id, agent }: Result, nth: number): number {
  return agent && calls[nth]?.id !== id ? calls.findIndex((call) => call.id === id) : nth;
}

/** The suite's own faults that came to light in an episode. */
export function faultsOf({ events }: Episode): Finding[] {
  const carriers = [
    ...eventsOf(events, 'ended'),
    ...eventsOf(events, 'reading').filter((reading) => reading.question === 'rule'),
    ...eventsOf(events, 'checked').flatMap(({ checks }) => checks),
  ];
  return carriers.flatMap(({ finding }) => finding ?? []);
}

/** Remembers what `derive` gave until the episode grows, since the panel asks again at each event. */
export function remembered<Value>(
  derive: (events: readonly EpisodeEvent[]) => Value,
): (events: readonly EpisodeEvent[]) => Value {
  const known = new WeakMap<readonly EpisodeEvent[], { length: number; value: Value }>();
  return (events) => {
    const earlier = known.get(events);
    if (earlier?.length === events.length) return earlier.value;
    const value = derive(events);
    known.set(events, { length: events.length, value });
    return value;
  };
}

/** Whether the user wrote any of the customer's part. A replay may have kept such lines. */
export function hasTypedLines(events: readonly EpisodeEvent[]): boolean {
  return eventsOf(events, 'message').some(({ typed }) => typed);
}

export function isHandOver(event: EpisodeEvent): boolean {
  return event.type === 'result' && event.ok && event.effect === 'transfer';
}

/** A message's spoken words, as said and as heard. Several metrics need them, and they are slow to find. */
export const wordsOf = memoize(({ said, heard }: Message) => {
  const words = spokenWords(said);
  return { said: words, heard: heard === said ? words : spokenWords(heard) };
});
