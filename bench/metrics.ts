import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { metricsOf } from '../src/metrics/figures';
import { runFile } from '../src/store/paths';
import { indexOf } from '../src/store/run-index';
import { listRuns } from '../src/store/run-reader';
import { StoredRun } from '../src/store/stored-run';
import { type Figure, medianMs, scratch } from './measure';

/** 16 tasks, in text and by voice, 313 times each. The time includes reading and parsing the file. */
export async function metrics(): Promise<Figure[]> {
  const dir = scratch('templates/retail');
  const flags = ['--modality', 'text,voice', '--trials', '313'];
  spawnSync(process.execPath, ['dist/cli.js', 'run', dir, ...flags], { stdio: 'ignore' });
  const [id = ''] = await listRuns(dir);
  const file = runFile(dir, id);
  const ms = await medianMs(async () => {
    rmSync(indexOf(file));
    const { episodes } = await new StoredRun(file).summary();
    const { success } = metricsOf(episodes.map(({ digest }) => digest));
    if (success.n < 10_000) throw new Error(`Only ${success.n} episodes were graded.`);
  }, 3);
  return [
    {
      work: 'all metrics of 10,016 stored episodes, from their events',
      value: ms / 1000,
      unit: 's',
      goal: 5,
    },
  ];
}
