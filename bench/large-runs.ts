import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runFile } from '../src/store/paths';
import { indexFile } from '../src/store/run-index';
import { listRuns } from '../src/store/runs';
import { startWindow } from '../test/editor/rig/window';
import { workbench } from '../test/editor/rig/workbench';
import { type Figure, medianMs, scratch, timed } from './measure';

/** The retail template's 16 tasks, offline, in text and by voice: 32 trials make 1,024 episodes, and 313 make 10,016. */
export async function largeRuns(): Promise<Figure[]> {
  const [smallDir, dir] = [scratch('templates/retail'), scratch('templates/retail')];
  const sweep = (suite: string, trials: number) =>
    timed(
      'dist/cli.js',
      'sweep',
      suite,
      '--modality',
      'text,voice',
      '--trials',
      String(trials),
      '--json',
    );
  const [small, large] = [await sweep(smallDir, 32), await sweep(dir, 313)];
  return [
    { work: 'a sweep of 1,024 offline episodes', value: small.ms / 1000, unit: 's' },
    { work: '  its peak memory', value: small.megabytes, unit: 'MB', goal: 250 },
    {
      work: 'a sweep of 10,016 offline episodes',
      value: large.ms / 1000,
      unit: 's',
      goal: (10 * small.ms) / 1000,
    },
    { work: '  its peak memory', value: large.megabytes, unit: 'MB', goal: 250 },
    ...(await firstView(dir, smallDir)),
    { work: '  all its metrics, as stored', value: await report(dir, true), unit: 's', goal: 5 },
    {
      work: '  the same from its events alone',
      value: await report(dir, false),
      unit: 's',
      goal: 2.4,
    },
  ];
}

/** The seconds of a whole `rehearse report`. Without its index, every episode is read and measured again. */
async function report(dir: string, indexed: boolean): Promise<number> {
  const [id = ''] = await listRuns(dir);
  const ms = await medianMs(() => {
    if (!indexed) rmSync(indexFile(runFile(dir, id)));
    return timed('dist/cli.js', 'report', '--suite', dir);
  }, 3);
  return ms / 1000;
}

/** From the click on a run to its drawn overview, in a window that has settled and has no panel yet. */
async function firstView(large: string, small: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [dir, work, goal] of [
    [large, '  its first view in the panel', 1000],
    [small, '  the same for the sweep of 1,024', undefined],
  ] as const) {
    const editor = await startWindow({
      vsix: resolve('rehearse.vsix'),
      settings: { 'rehearse.showPrompt': false },
    });
    try {
      const { command, choose, lens, openFile, panel } = workbench(editor.page);
      await editor.open(dir);
      await openFile('pending.task.yaml');
      await lens('passed').first().waitFor();
      await command('Rehearse: Open run');
      await sleep(5000);
      await choose('Sweep of');
      const start = Date.now();
      await panel.getByRole('heading', { name: /^Pass rate by/ }).waitFor();
      figures.push({ work, value: Date.now() - start, unit: 'ms', goal });
    } finally {
      await editor.close();
    }
  }
  return figures;
}
