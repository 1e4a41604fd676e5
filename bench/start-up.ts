import { existsSync, statSync } from 'node:fs';
import { runInExtensionHost } from '../test/editor/rig/extension-host';
import { type Figure, median, medianMs, node, scratch } from './measure';

const SHARED_EXAMPLE = '../shared/example-suite';

export async function startUp(): Promise<Figure[]> {
  const suites = ['examples/parcels', ...(existsSync(SHARED_EXAMPLE) ? [SHARED_EXAMPLE] : [])];
  const figures: Figure[] = [
    { work: 'node, doing nothing', value: await medianMs(() => node('-e', '')), unit: 'ms' },
    { work: '  rehearse --help, over that', value: overNode('--help'), unit: '×', goal: 1.3 },
    ...suites.map((suite) => ({
      work: `  rehearse run ${suite}, offline`,
      value: overNode('run', scratch(suite)),
      unit: '×',
      goal: 3.5,
    })),
  ];
  const activations: number[] = [];
  // The folder is empty, so that nothing activates the extension before the clock starts.
  for (let round = 0; round < 3; round++) {
    activations.push(Number(await runInExtensionHost('bench/activation.ts', scratch())));
  }
  return [
    ...figures,
    {
      work: 'loading and activating in VS Code',
      value: median(activations),
      unit: 'ms',
      goal: 100,
    },
    { work: 'rehearse.vsix', value: statSync('rehearse.vsix').size / 1e6, unit: 'MB', goal: 2.5 },
  ];
}

/** The two take turns, so that a slow moment of the machine falls on both. */
function overNode(...args: string[]): number {
  const msOf = (...given: string[]) => {
    const start = performance.now();
    node(...given);
    return performance.now() - start;
  };
  return median(Array.from({ length: 11 }, () => msOf('dist/cli.js', ...args) / msOf('-e', '')));
}
