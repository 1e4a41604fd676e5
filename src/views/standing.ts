// A suite's stored results, held against its files as they stand. Lenses, the Test Explorer and
// diagnostics read nothing else, and the panel tells stale by the same rule.

import { groupBy } from '../base/data/collections';
import { memoize } from '../base/data/memoize';
import type { RunHeader } from '../events/events';
import type { Verdict } from '../events/readings';
import { isStale } from '../metrics/stale';
import { cellOf } from '../metrics/totals';
import type { Result } from '../store/results';
import type { ChosenCell } from '../suite/selection';
import { hasModel, type Outline, type TaskOutline } from './worker/outline';

export interface Standing extends Result {
  stale: boolean;
  /** Its task's mark as it is today, if it did not pass. Such a result is told, but is no error. */
  excuse?: 'skipped' | 'known failure';
}

export interface SuiteState {
  outline: Outline;
  /** Newest first. */
  results: readonly Standing[];
}

/** A task under one persona, modality and injection, and the results of its trials. */
export interface Condition {
  cell: ChosenCell;
  results: readonly Standing[];
}

/** What a run was given beside its suite. */
export type Given = Pick<RunHeader, 'seed' | 'flags'>;

export function stateOf(outline: Outline, stored: readonly Result[]): SuiteState {
  const tasks = new Map(outline.tasks.map(({ id, marks }) => [id, marks]));
  const personas = new Set(outline.personas.map(({ id }) => id));
  const excuseOf = ({ task, verdict }: Result): Standing['excuse'] => {
    const { skip, known_failure } = tasks.get(task) ?? {};
    if (skip) return verdict === 'passed' ? undefined : 'skipped';
    return known_failure && verdict === 'failed' ? 'known failure' : undefined;
  };
  // What can no longer be played could never be put right.
  const playable = stored
    .filter(({ task, persona }) => tasks.has(task) && personas.has(persona))
    .map((result) => ({
      ...result,
      stale: isStale(result, outline.fingerprints),
      excuse: excuseOf(result),
    }));
  // The stand-in's results say nothing of a model, so a task has those of one kind only.
  const isOffline = new Map(
    [...groupBy(playable, ({ task }) => task)].map(([task, own]) => [
      task,
      own[0]?.offline === true && own.every(({ offline, stale }) => offline || stale),
    ]),
  );
  const results = playable.filter(({ task, offline }) => offline === isOffline.get(task));
  const renewed = new Set(results.filter(({ stale }) => !stale).map((one) => cellOf(one)));
  // A failure stays until that very trial has been played again.
  const stands = (one: Standing) =>
    !one.stale || one.verdict === 'failed' || !renewed.has(cellOf(one));
  return { outline, results: results.filter(stands) };
}

const byTask = memoize((results: readonly Standing[]) => groupBy(results, ({ task }) => task));

export function resultsOf({ results }: SuiteState, task: string): readonly Standing[] {
  return byTask(results).get(task) ?? [];
}

/** Those that no edit has touched and no mark excuses, of the newest result's kind. */
export function currentOf({ results }: SuiteState): Standing[] {
  return results.filter(
    ({ stale, offline, excuse }) => !stale && !excuse && offline === results[0]?.offline,
  );
}

const BADNESS: Record<Verdict, number> = { passed: 0, ungraded: 2, failed: 3 };
const EXCUSED = 1;

/** The one that speaks for them all: the worst, and of those the newest that is not stale. */
export function worstOf(results: readonly Standing[]): Standing | undefined {
  const badness = ({ verdict, excuse }: Standing) => (excuse ? EXCUSED : BADNESS[verdict]);
  return results.toSorted(
    (a, b) => badness(b) - badness(a) || Number(a.stale) - Number(b.stale),
  )[0];
}

/** The task's own condition first, then each that has a result or is `playing`. */
export function conditionsOf(
  state: SuiteState,
  { id: task, persona, modality = 'text', injection = 'none' }: TaskOutline,
  playing: readonly ChosenCell[] = [],
): Condition[] {
  const results = resultsOf(state, task);
  const byCell = groupBy(results, (one) => cellOf(one));
  const all = [
    ...(persona ? [{ task, persona, modality, injection }] : []),
    ...results,
    ...playing,
  ];
  return [...new Map(all.map((one) => [cellOf(one), one]))].map(
    ([key, { persona, modality, injection }]) => ({
      cell: { task, persona, modality, injection },
      results: byCell.get(key) ?? [],
    }),
  );
}

/** An episode to play, and what it was given when it last ran. */
export interface Rerun extends Given {
  cell: ChosenCell;
}

/** To run a condition is to play again its trials that did not pass, or else its first. */
export function rerunsOf({ cell, results }: Condition, outline: Outline): Rerun[] {
  const unpassed = results.filter(({ verdict }) => verdict !== 'passed');
  return unpassed.length > 0 ? unpassed.map((one) => rerunOf(one, one.stale, outline)) : [{ cell }];
}

/** A terminal's model holds until the suite names its own and has been edited, as by Select model. */
export function rerunOf(
  { task, persona, modality, injection, trial, seed, flags }: ChosenCell & Given,
  stale: boolean,
  outline: Outline,
): Rerun {
  const cell = { task, persona, modality, injection, trial };
  return { cell, seed: seed || undefined, flags: stale && hasModel(outline) ? undefined : flags };
}
