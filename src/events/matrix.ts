import type { Injection, Modality } from '../suite/axes';
import type { Condition } from './condition';

/** The episodes that a sweep is made of, and fingerprints of all that they depend on. */
export interface Matrix {
  /** In the order of their ids, so that moving a task changes nothing. */
  tasks: readonly { id: string; fingerprint: string; personas: readonly string[] }[];
  personas: Readonly<Record<string, string>>;
  modalities: readonly Modality[];
  injections: readonly Injection[];
  trials: number;
  /** Of the prompt, the domain and the settings. */
  suite: string;
  shard?: Shard;
}

/** A task under one condition: `trials` episodes, numbered from `trial`. */
export type Cell = Condition & { trials: number };

/** `index` counts from 1. */
export interface Shard {
  index: number;
  of: number;
}

/** The most episodes that a run may plan. Listing them is quick up to here. */
export const MAX_EPISODES = 5_000_000;

export function cellsOf({ tasks, modalities, injections, trials }: Matrix): Cell[] {
  return tasks.flatMap(({ id: task, personas }) =>
    personas.flatMap((persona) =>
      modalities.flatMap((modality) =>
        injections.map((injection) => ({ task, persona, modality, injection, trial: 0, trials })),
      ),
    ),
  );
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
  const all = cells.reduce((sum, { trials }) => sum + trials, 0);
  return shard ? Math.floor((all + shard.of - shard.index) / shard.of) : all;
}

export function showShard({ index, of }: Shard): string {
  return `${index}/${of}`;
}
