import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DATA } from '../conformance/shared';
import { runInExtensionHost } from '../test/editor/rig/extension-host';
import { type Figure, median, node, scratch } from './measure';

/** The imported retail tasks, and the same tasks ten times over in one file. */
export async function lenses(): Promise<Figure[]> {
  if (!existsSync(DATA)) return [];
  const figures: Figure[] = [];
  for (const times of [1, 10]) {
    const dir = scratch();
    node('dist/cli.js', 'import', 'tau2', DATA, '--domain', 'retail', '--out', dir);
    const file = join(dir, 'retail.task.yaml');
    const tasks = readFileSync(file, 'utf8').replace('tasks:\n', '');
    const copies = Array.from({ length: times }, (_, copy) =>
      tasks.replaceAll('- id: "', `- id: "${copy}-`),
    );
    writeFileSync(file, `tasks:\n${copies.join('\n')}`);

    const folder = scratch();
    writeFileSync(join(folder, 'suite.txt'), dir);
    const timed = (await runInExtensionHost('bench/lenses-in-host.ts', folder)) as Record<
      'count' | 'lensMs' | 'checkMs',
      number
    > & { editsMs: number[] };
    figures.push(
      {
        work: `lenses for a file of ${timed.count} tasks, suite not yet loaded`,
        value: timed.lensMs,
        unit: 'ms',
        goal: 200 * times,
      },
      {
        work: '  and its diagnostics, with every reference solution run',
        value: timed.checkMs,
        unit: 'ms',
      },
      {
        work: `  diagnostics after an edit to one task, median of ${timed.editsMs.length}`,
        value: median(timed.editsMs),
        unit: 'ms',
        goal: 200 * times,
      },
      { work: '  and the slowest of them', value: Math.max(...timed.editsMs), unit: 'ms' },
    );
  }
  return figures;
}
