import type { RunEvent, TaskEvent } from '../../events/events';
import { explainCheck } from '../../grading/explain';
import type { RunSummary } from '../../metrics/ledger';
import type { Outcome } from '../../metrics/verdict';

/** What a report is made from. */
export interface ReportInput {
  run: RunSummary;
  tasks: ReadonlyMap<string, TaskEvent>;
  /** The first of the prompt's files. */
  prompt?: string;
  /** Turns a path in the suite into one from the folder that the report is for. */
  pathOf(file: string): string;
}

/** Why an episode did not pass, a line for each reason. */
export function reasonsOf({ violations, checks, reason }: Outcome): string[] {
  const failures = checks.filter(({ holds }) => holds === false).flatMap(explainCheck);
  return [
    ...new Set([
      ...(reason ? [reason] : []),
      ...violations.map(({ detail }) => detail),
      ...failures,
    ]),
  ];
}

/** The episodes whose verdict is the user's. */
export function overruledIn({ episodes }: RunSummary) {
  return episodes.flatMap(({ outcome: { id, verdict, overruled } }) =>
    overruled ? { episode: id, verdict, ...overruled } : [],
  );
}

/** What a run's first lines tell of its suite. */
export function suiteIn(preamble: readonly RunEvent[]): Pick<ReportInput, 'tasks' | 'prompt'> {
  return {
    tasks: new Map(preamble.flatMap((event) => (event.type === 'task' ? [[event.id, event]] : []))),
    prompt: preamble.find((event) => event.type === 'prompt')?.origins[0]?.file,
  };
}
