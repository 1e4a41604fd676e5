// What is told on stderr before and while episodes are played.

import type { Finding } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';
import { count } from '../base/text/wording';
import type { RunHeader } from '../events/events';
import { describeModel, endpointsOf } from '../models/endpoints';
import type { Plan } from '../runner/plan';
import type { OnEvent } from '../store/run-writer';
import { type SweepProgress, showProgress } from '../workflows/sweep/wording';
import { printProgress, showFinding } from './output';

const PROGRESS_EVERY_MS = process.stderr.isTTY ? 1000 : 10_000;

/** Prints what planning finds wrong with the suite, whether or not anything can run. */
export async function withFindings<Planned extends Plan | { plan: Plan }>(
  dir: string,
  planning: Promise<Planned>,
): Promise<Planned> {
  const print = (finding: Finding) => printProgress(showFinding(dir, finding));
  const planned = await planning.catch((thrown) => {
    if (thrown instanceof SetupError) thrown.findings.forEach(print);
    throw thrown;
  });
  planOf(planned).findings.forEach(print);
  return planned;
}

function planOf(planned: Plan | { plan: Plan }): Plan {
  return 'plan' in planned ? planned.plan : planned;
}

/** Shows how far a run has come. */
export function runProgress(): OnEvent {
  let header: RunHeader;
  let finished = 0;
  return (event, summary) => {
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

export function sweepProgress(): (summary: unknown, progress: SweepProgress) => void {
  let due = 0;
  return (_, progress) => {
    if (performance.now() < due && progress.done < progress.total) return;
    due = performance.now() + PROGRESS_EVERY_MS;
    printProgress(showProgress(progress));
  };
}
