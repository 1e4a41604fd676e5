// What several formats of report are made from, or have in common.

import { groupBy } from '../../base/data/collections';
import type { Finding } from '../../base/text/finding';
import { count, excerpt } from '../../base/text/wording';
import type { RunEvent, TaskEvent } from '../../events/events';
import { showTally } from '../../metrics/breakdown';
import { type Step, showStep } from '../../metrics/compare/divergence';
import type { RunSummary } from '../../metrics/ledger';
import { knownFailureOf, withoutKnownFailures } from '../../metrics/marks';
import { agreementOf, showAgreement } from '../../metrics/opinions';
import { tallyOfRun } from '../../metrics/run-metrics';
import type { Summary } from '../../metrics/summary';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { taskOf } from '../../metrics/totals';
import { addUp, showSpending } from '../../metrics/usage';

const MAX_STEPS = 60;
const MAX_STEP_LENGTH = 600;

/** What a report is made from. */
export interface ReportInput {
  run: RunSummary;
  tasks: ReadonlyMap<string, TaskEvent>;
  /** The first of the prompt's files. */
  prompt?: string;
  /** Turns a path in the suite into one from the folder that the report is for. */
  pathOf(file: string): string;
}

/** What a run's first lines tell of its suite. */
export function suiteIn(preamble: readonly RunEvent[]): Pick<ReportInput, 'tasks' | 'prompt'> {
  return {
    tasks: new Map(preamble.flatMap((event) => (event.type === 'task' ? [[event.id, event]] : []))),
    prompt: preamble.find((event) => event.type === 'prompt')?.origins[0]?.file,
  };
}

/** A line for each step. A long conversation keeps its start and its end. */
export function transcriptLines(steps: readonly Step[], most = MAX_STEPS): string[] {
  const lines = steps.map((step) => excerpt(showStep(step), MAX_STEP_LENGTH));
  if (lines.length <= most) return lines;
  const gap = `(${count(lines.length - most, 'step')} left out)`;
  return [...lines.slice(0, most / 2), gap, ...lines.slice(-most / 2)];
}

/** The failures that a report tells in full: one of each task and cause before a second, and known ones last. */
export function failuresToTell(run: RunSummary): Summary[] {
  const failed = run.episodes.filter(({ digest }) => digest.verdict === 'failed');
  return inTurns(
    failed,
    ({ digest }) => `${taskOf(digest)} ${digest.cause}`,
    ({ digest }, at) => (knownFailureOf(run, digest.task) ? failed.length + at : at),
  );
}

/** The items by rank, lowest first. `at` is an item's place among those of its kind. */
export function inTurns<Item>(
  items: readonly Item[],
  kindOf: (item: Item) => string,
  rankOf: (item: Item, at: number) => number,
): Item[] {
  return [...groupBy(items, kindOf).values()]
    .flatMap((alike) => alike.map((item, at) => ({ item, rank: rankOf(item, at) })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** The tally, with the failures that fail nothing and the tasks that were not played. */
export function showRunTally(run: RunSummary): string {
  const all = tallyOfRun(run);
  const known = all.failed - tallyOfRun(withoutKnownFailures(run)).failed;
  const skipped = run.header.marks?.filter(({ mark }) => mark === 'skip').length ?? 0;
  return [
    showTally(all),
    known > 0 && count(known, 'known failure'),
    skipped > 0 && `${count(skipped, 'task')} skipped`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function titleOf(run: RunSummary): string {
  return `Rehearse: ${showRunTally(run)}${run.header.offline ? ' (offline)' : ''}`;
}

/** How far the judges agree, and what each role spent. */
export function showModelUse({ episodes }: RunSummary): string[] {
  const agreement = agreementOf(episodes.flatMap(({ digest }) => digest.opinions));
  const usage = addUp(episodes.map(({ digest }) => digest.spending));
  return [
    ...agreement.map((pair) => `${showAgreement(pair)}.`),
    ...Object.entries(usage).map(([role, spent]) => `${role}: ${showSpending(spent)}`),
  ];
}

/** The episodes whose verdict is the user's. */
export function overruledIn({ episodes }: RunSummary) {
  return episodes.flatMap(({ outcome: { id, verdict, overruled } }) =>
    overruled ? { episode: id, verdict, ...overruled } : [],
  );
}

/** Each metric that is past its threshold, where it concerns the suite. */
export function missedThresholdFindings(input: Omit<ReportInput, 'pathOf'>): Finding[] {
  const { header, episodes } = input.run;
  const tasks = [...input.tasks.values()].flatMap(({ id, location, places = {} }) =>
    location ? { id, location, places } : [],
  );
  const digests = episodes.map(({ digest }) => digest);
  const found = thresholdFindings(digests, { tasks, whole: input.prompt }, header.metrics);
  const lead = header.offline ? 'Offline: ' : '';
  return found.map(({ source: _, ...finding }) => ({
    ...finding,
    message: lead + finding.message,
  }));
}
