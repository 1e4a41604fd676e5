import type { RunEvent } from '../events/events';
import { absorb, emptyRun, type Run } from '../events/run';
import { outcomeOf } from '../metrics/verdict';
import type { KeySource } from '../models/connect';
import { describeModel, OFFLINE } from '../models/endpoints';
import { RunWriter } from '../store/run-writer';
import { count } from '../text/wording';
import { printProgress } from './output';

export const environmentKeys: KeySource = ({ keyVariable }) =>
  keyVariable && process.env[keyVariable];

/** Stores the run that `work` tells, shows its progress, and lets Ctrl+C cancel it. */
export async function record<Result>(
  dir: string,
  work: (emit: (event: RunEvent) => void, signal: AbortSignal) => Promise<Result>,
): Promise<{ run: Run; result: Result }> {
  const cancel = new AbortController();
  // Only the first Ctrl+C is caught, so a second one ends the process at once.
  const stop = () => cancel.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  const writer = new RunWriter(dir);
  let run!: Run;
  let finished = 0;
  const emit = (event: RunEvent) => {
    writer.write(event);
    if (event.type === 'run') run = emptyRun(event);
    absorb(run, event);
    const {
      models: { agent },
      episodes,
    } = run.header;
    if (event.type === 'run' && agent)
      printProgress(`Running ${count(episodes, 'episode')} on ${describeModel(agent)}`);
    const episode = event.type === 'checked' && run.episodes.get(event.episode);
    if (episode && agent && agent !== OFFLINE) {
      printProgress(
        `[${++finished}/${episodes}] ${episode.started.task}: ${outcomeOf(episode).verdict}`,
      );
    }
  };
  try {
    const result = await work(emit, cancel.signal);
    return { run, result };
  } finally {
    writer.close();
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}
