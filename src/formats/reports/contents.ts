// What several formats of report are made from, or have in common.

import type { Finding } from '../../base/text/finding';
import type { RunEvent, TaskEvent } from '../../events/events';
import { showTally } from '../../metrics/breakdown';
import type { RunSummary } from '../../metrics/ledger';
import { agreementOf, showAgreement } from '../../metrics/opinions';
import { tallyOfRun } from '../../metrics/run-metrics';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { addUp, showSpending } from '../../metrics/usage';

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

export function titleOf(run: RunSummary): string {
  return `Rehearse: ${showTally(tallyOfRun(run))}${run.header.offline ? ' (offline)' : ''}`;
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
