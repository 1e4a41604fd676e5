// Bundles the product into dist/. The bundles need no node_modules.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const debug = process.argv.includes('--debug');
const shared = {
  bundle: true,
  minify: !debug,
  sourcemap: debug,
  outdir: 'dist',
  logLevel: 'warning',
};
// Some libraries' CommonJS builds load their parts in ways that a bundler cannot follow.
const node = { ...shared, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

const bundles = [
  {
    ...node,
    entryPoints: { cli: 'src/cli/main.ts' },
    banner: { js: '#!/usr/bin/env node' },
    // With the commands left out and required when needed, --help has little to load.
    external: ['./commands'],
    supported: { 'dynamic-import': false },
  },
  {
    ...node,
    entryPoints: {
      commands: 'src/cli/commands.ts',
      extension: 'src/extension.ts',
      worker: 'src/engine/worker.ts',
    },
    external: ['vscode'],
  },
  {
    ...shared,
    entryPoints: { panel: 'media/panel/main.tsx', report: 'media/report/main.tsx' },
    target: 'chrome120',
  },
];

rmSync('dist', { recursive: true, force: true });
await Promise.all(bundles.map((options) => build(options)));
