import { sum } from '../base/data/collections';
import * as s from '../base/data/shape';
import type { Injection, Modality } from '../suite/selection';

/** What sets one episode of a run apart from the others. */
export type Condition = s.Fields<typeof condition>;
export const condition = {
  /** Null for a recorded conversation that names none. */
  task: s.either(s.text, s.oneOf(null)),
  persona: s.text,
  modality: s.word<Modality>(),
  injection: s.word<Injection>(),
  trial: s.number,
};

export function idOf({ task, persona, modality, injection, trial }: Condition): string {
  return `${task}/${persona}/${modality}/${injection}/${trial}`;
}

/** The most episodes that a run may plan. Listing them is quick up to here. */
export const MAX_EPISODES = 5_000_000;

export const ordinal = s.where<number>(
  (value) => s.fits(s.whole, value) && value >= 1 && value <= MAX_EPISODES,
);

/** `index` counts from 1. */
export type Shard = s.TypeOf<typeof shard>;
const shard = s.fields({ index: ordinal, of: ordinal });

/** The episodes that a sweep is made of, and fingerprints of all that they depend on. */
export type Matrix = s.Fields<typeof matrix>;
export const matrix = {
  /** In the order of their ids, so that moving a task changes nothing. */
  tasks: s.list(s.fields({ id: s.text, fingerprint: s.text, personas: s.texts })),
  personas: s.mapOf(s.text),
  modalities: s.list(condition.modality),
  injections: s.list(condition.injection),
  trials: ordinal,
  /** Present if it plays only these of the cells that its axes make, each as the id of its first trial. */
  only: s.maybe(s.texts),
  /** Of the prompt, the domain and the settings. */
  suite: s.text,
  shard: s.maybe(shard),
};

/** A task under one condition: `trials` episodes, numbered from `trial`. */
export type Cell = Condition & { trials: number };

export function cellsOf({ tasks, modalities, injections, trials, only }: Matrix): Cell[] {
  const crossed = tasks.flatMap(({ id: task, personas }) =>
    personas.flatMap((persona) =>
      modalities.flatMap((modality) =>
        injections.map((injection) => ({ task, persona, modality, injection, trial: 0, trials })),
      ),
    ),
  );
  const chosen = new Set(only);
  return only ? crossed.filter((cell) => chosen.has(idOf(cell))) : crossed;
}

/** Shards take the episodes in turn, so each gets a like share of every task. */
export function isInShard(place: number, shard: Shard | undefined): boolean {
  return !shard || place % shard.of === shard.index - 1;
}

export function* conditionsIn(cells: readonly Cell[], shard?: Shard): Generator<Condition> {
  let place = 0;
  for (const { task, persona, modality, injection, trial: first, trials } of cells) {
    for (let trial = first; trial < first + trials; trial++)
      if (isInShard(place++, shard)) yield { task, persona, modality, injection, trial };
  }
}

export function sizeOf(cells: readonly Pick<Cell, 'trials'>[], shard?: Shard): number {
  const all = sum(cells, ({ trials }) => trials);
  return shard ? Math.floor((all + shard.of - shard.index) / shard.of) : all;
}

export function showShard({ index, of }: Shard): string {
  return `${index}/${of}`;
}
