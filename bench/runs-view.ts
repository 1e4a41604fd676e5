import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newId, runFile } from '../src/store/paths';
import { listRuns } from '../src/store/runs';
import { startWindow } from '../test/editor/rig/window';
import { workbench } from '../test/editor/rig/workbench';
import { type Figure, node, scratch } from './measure';

const RUNS = 1000;
const HOUR_MS = 3_600_000;

/** Copies of one offline run of the retail template's 16 tasks, an hour apart. Nothing has counted them before. */
export async function runsView(): Promise<Figure[]> {
  const dir = scratch('templates/retail');
  node('dist/cli.js', 'run', dir);
  const [first = ''] = await listRuns(dir);
  const text = readFileSync(runFile(dir, first), 'utf8');
  for (let age = 1; age < RUNS; age++) {
    const time = new Date(Date.now() - age * HOUR_MS);
    const file = runFile(dir, newId(time));
    writeFileSync(file, text.replace(/"(startedAt|at)":"[^"]*"/g, `"$1":"${time.toISOString()}"`));
    utimesSync(file, time, time);
  }
  const editor = await startWindow({ vsix: resolve('rehearse.vsix') });
  try {
    const { page } = editor;
    const { lens, openFile } = workbench(page);
    await editor.open(dir);
    await openFile('pending.task.yaml');
    await lens('Passed').first().waitFor();
    await sleep(5000);
    // It is timed in the window, as the driver polls too seldom.
    const times = await page.evaluate<number[]>(`new Promise((done) => {
      const start = performance.now();
      const times = [];
      document.querySelector('.activitybar a[aria-label="Rehearse"]').click();
      (function look() {
        const rows = [...document.querySelectorAll('.customview-tree .monaco-list-row')];
        const texts = rows.map((row) => row.textContent);
        if (texts.some((text) => text.includes('passed'))) times[0] ??= performance.now() - start;
        if (times[0] && !texts.join().includes('Reading')) done([times[0], performance.now() - start]);
        else requestAnimationFrame(look);
      })();
    })`);
    return [
      {
        work: 'the Runs view with 1,000 stored runs',
        value: times[0] ?? NaN,
        unit: 'ms',
        goal: 300,
      },
      { work: '  until every row in view has its verdicts', value: times[1] ?? NaN, unit: 'ms' },
    ];
  } finally {
    await editor.close();
  }
}
