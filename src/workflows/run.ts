import type { RunSummary } from '../metrics/ledger';
import type { Plan } from '../runner/plan';
import type { RunOptions } from '../runner/run';
import { runPlan } from '../runner/run';
import type { OnEvent } from '../store/run-writer';
import { storeRun } from '../store/run-writer';

export interface PlayOptions extends Omit<RunOptions, 'emit'> {
  /** An episode's last event comes with its summary. */
  onEvent?: OnEvent;
}

/** Plays, grades and stores what `planRun` has settled. */
export async function playPlan(plan: Plan, options: PlayOptions): Promise<RunSummary> {
  const play = (emit: RunOptions['emit']) => runPlan(plan, { ...options, emit });
  return (await storeRun(plan.dir, play, options.onEvent)).run;
}
