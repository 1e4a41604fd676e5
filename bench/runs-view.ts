import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startWindow } from '../test/editor/rig/window';
import { workbench } from '../test/editor/rig/workbench';
import type { Figure } from './measure';
import { withRuns } from './scaling';

export async function runsView(): Promise<Figure[]> {
  const dir = await withRuns(1000);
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
