import { basename } from 'node:path';
import type { OverruleRequest } from '../events/readings';
import { tallyOfRun } from '../metrics/run-metrics';
import { showTally } from '../metrics/tally';
import { overrule as store } from '../store/overrule';
import { StoredRuns } from '../store/stored-runs';
import { storeFolder } from '../workflows/locate';
import { EXIT } from './exit-codes';
import { printJson, printResult } from './output';

export async function overrule(
  name: string | undefined,
  flags: OverruleRequest & { suite?: string; json?: boolean },
): Promise<number> {
  const dir = storeFolder(flags.suite);
  const stored = await new StoredRuns().find(dir, name);
  const episode = await store(dir, stored, flags);
  const overruledRun = await stored.summary();
  const outcomes = overruledRun.episodes.map(({ outcome }) => outcome);
  const { verdict, overruled, reason } = outcomes.find(({ id }) => id === episode) ?? {};
  const [run, summary] = [basename(stored.file, '.jsonl'), tallyOfRun(overruledRun)];
  if (flags.json) printJson({ run, episode, verdict, overruled, summary });
  else
    printResult([
      `${episode} is ${verdict}${overruled ? `. ${reason}` : ' again.'}`,
      `Run ${run}: ${showTally(summary)}`,
    ]);
  return EXIT.passed;
}
