import { count } from '../base/text/wording';
import type { RunEvent, RunHeader } from '../events/events';
import type { RunSummary } from '../metrics/ledger';
import type { Summary } from '../metrics/summary';
import { describeModel, endpointsOf } from '../models/endpoints';
import { storeRun } from '../store/run-writer';
import { printProgress } from './output';

/** Lets Ctrl+C cancel `work`. Only the first is caught, so a second ends the process at once. */
export async function cancellably<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const cancel = new AbortController();
  const stop = () => cancel.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await work(cancel.signal);
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

/** Stores the run that `work` tells, and shows its progress. */
export function record<Result>(
  dir: string,
  work: (emit: (event: RunEvent) => void, signal: AbortSignal) => Promise<Result>,
): Promise<{ run: RunSummary; result: Result }> {
  return cancellably((signal) => storeRun(dir, (emit) => work(emit, signal), progressPrinter()));
}

export function progressPrinter() {
  let header: RunHeader;
  let finished = 0;
  return (event: RunEvent, summary: Summary | undefined) => {
    if (event.type === 'run') [header, finished] = [event, 0];
    const { agent } = header.models;
    if (event.type === 'run' && agent)
      printProgress(`Running ${count(header.episodes, 'episode')} on ${describeModel(agent)}`);
    // With no model to wait for, the result is there at once.
    if (summary && endpointsOf(header.models).length > 0) {
      const { task, id, verdict } = summary.outcome;
      printProgress(`[${++finished}/${header.episodes}] ${task ?? id}: ${verdict}`);
    }
  };
}
