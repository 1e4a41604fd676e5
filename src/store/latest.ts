import { stat } from 'node:fs/promises';
import { faultsOf } from '../events/run';
import { type Outcome, outcomeOf } from '../metrics/verdict';
import type { Finding } from '../text/finding';
import { runFile } from './paths';
import { listRuns, readRun } from './run-reader';

const MOST_RUNS = 200;

export interface PastOutcome extends Outcome {
  run: string;
  offline: boolean;
  fingerprint: string | undefined;
  faults: Finding[];
}

/** Remembers each run that it has read, since a run's file only ever grows. */
export class LatestOutcomes {
  readonly #known = new Map<string, { size: number; outcomes: PastOutcome[] }>();

  /** For each task and persona, its episodes in the newest run that has any. Newest first. */
  async of(suiteDir: string): Promise<PastOutcome[]> {
    const runOfCell = new Map<string, string>();
    const latest: PastOutcome[] = [];
    for (const id of (await listRuns(suiteDir)).slice(0, MOST_RUNS)) {
      // One unreadable run must not hide the others.
      for (const outcome of await this.#read(suiteDir, id).catch(() => [])) {
        const cell = JSON.stringify([outcome.task, outcome.persona]);
        if (!runOfCell.has(cell)) runOfCell.set(cell, id);
        if (runOfCell.get(cell) === id) latest.push(outcome);
      }
    }
    return latest;
  }

  async #read(suiteDir: string, id: string): Promise<PastOutcome[]> {
    const file = runFile(suiteDir, id);
    const { size } = await stat(file);
    const known = this.#known.get(file);
    if (known?.size === size) return known.outcomes;
    const { header, episodes } = await readRun(suiteDir, id);
    // A scored file says nothing of how the suite's tasks fare with its prompt.
    const outcomes = [...(header.recorded ? [] : episodes.values())]
      .filter(({ events }) => events.at(-1)?.type === 'checked')
      .map((episode) => ({
        ...outcomeOf(episode),
        run: id,
        offline: header.offline,
        fingerprint: episode.started.fingerprint,
        faults: faultsOf(episode),
      }))
      // Stopping a run must not wipe the verdicts of the tasks that it never reached.
      .filter(({ ending }) => ending?.reason !== 'not-started');
    this.#known.set(file, { size, outcomes });
    return outcomes;
  }
}

/** A task's episodes in the newest run that has it. */
export function lastOfTask(latest: readonly PastOutcome[], task: string): PastOutcome[] {
  const own = latest.filter((outcome) => outcome.task === task);
  return own.filter(({ run }) => run === own[0]?.run);
}
