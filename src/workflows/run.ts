import type { RunSummary } from '../metrics/ledger';
import type { Plan } from '../runner/plan';
import { type RunOptions, runPlan } from '../runner/run';
import { type OnEvent, storeRun } from '../store/run-writer';

/** Plays, grades and stores what `planRun` has settled. An episode's last event comes with its summary. */
export async function playPlan(
  plan: Plan,
  { onEvent, ...options }: Omit<RunOptions, 'emit'> & { onEvent?: OnEvent },
): Promise<RunSummary> {
  return (await storeRun(plan.dir, (emit) => runPlan(plan, { ...options, emit }), onEvent)).run;
}
