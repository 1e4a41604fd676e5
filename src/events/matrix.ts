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

/** Shards take the episodes in turn, so each gets a like share of every task. */
export function conditionsIn({
  tasks,
  modalities,
  injections,
  trials,
  shard,
}: Matrix): (Condition & { task: string })[] {
  const all = tasks.flatMap(({ id: task, personas }) =>
    personas.flatMap((persona) =>
      modalities.flatMap((modality) =>
        injections.flatMap((injection) =>
          Array.from({ length: trials }, (_, trial) => ({
            task,
            persona,
            modality,
            injection,
            trial,
          })),
        ),
      ),
    ),
  );
  return shard ? all.filter((_, at) => at % shard.of === shard.index - 1) : all;
}

export function showShard({ index, of }: Shard): string {
  return `${index}/${of}`;
}
