import { existsSync, statSync } from 'node:fs';
import { runInExtensionHost } from '../test/editor/rig/extension-host';
import { type Figure, median, medianMs, node, scratch } from './measure';

const SHARED_EXAMPLE = '../shared/example-suite';

export async function startUp(): Promise<Figure[]> {
  const suites = ['examples/parcels', ...(existsSync(SHARED_EXAMPLE) ? [SHARED_EXAMPLE] : [])];
  const figures: Figure[] = [
    { work: 'node, doing nothing', value: await medianMs(() => node('-e', '')), unit: 'ms' },
    {
      work: 'rehearse --help',
      value: await medianMs(() => node('dist/cli.js', '--help')),
      unit: 'ms',
      goal: 150,
    },
  ];
  for (const suite of suites) {
    const dir = scratch(suite);
    const value = await medianMs(() => node('dist/cli.js', 'run', dir));
    figures.push({ work: `rehearse run ${suite}, offline`, value, unit: 'ms', goal: 500 });
  }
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
