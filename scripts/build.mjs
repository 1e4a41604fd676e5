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

// These are large and seldom all needed, so each is a file that is read only when it is first used.
const LIBRARIES = {
  openai: "export * from 'openai'; export { default } from 'openai'; ",
  // The full client would bring every other API of Anthropic's, at four times the size.
  '@anthropic-ai': "export { APIError, BaseAnthropic } from '@anthropic-ai/sdk';",
  undici: "export * from 'undici';",
  ajv: "export { Ajv2020 } from 'ajv/dist/2020';",
  '@lezer/python': "export { parser } from '@lezer/python';",
  '@lezer/javascript': "export { parser } from '@lezer/javascript';",
  sucrase: "export { transform } from 'sucrase';",
  '@modelcontextprotocol':
    "export { Client, ProtocolError, StreamableHTTPClientTransport, deserializeMessage, serializeMessage } from '@modelcontextprotocol/client'; export { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';",
};
const libraryOf = (path) =>
  Object.keys(LIBRARIES).find((name) => `${path}/`.startsWith(`${name}/`));
const fileOf = (path) => `${libraryOf(path).replace('@', '').replace('/', '-')}.js`;
const apart = {
  name: 'libraries-apart',
  setup({ onResolve }) {
    const filter = new RegExp(`^(${Object.keys(LIBRARIES).join('|')})(/|$)`);
    onResolve({ filter }, ({ path }) => ({ path: `./${fileOf(path)}`, external: true }));
  },
};

const bundles = [
  ...Object.entries(LIBRARIES).map(([name, contents]) => ({
    ...node,
    stdin: { contents, resolveDir: '.' },
    outdir: undefined,
    outfile: `dist/${fileOf(name)}`,
  })),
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
      worker: 'src/views/worker/worker.ts',
      'module-host': 'src/suite/modules/host.ts',
      // The npm package has the library, and the extension does not.
      ...(process.argv.includes('--library') && { index: 'src/index.ts' }),
      // Neither has the GitHub Action, which builds itself on the runner.
      ...(process.argv.includes('--action') && { action: 'action/main.ts' }),
    },
    external: ['vscode'],
    plugins: [apart],
    supported: { 'dynamic-import': false },
  },
  {
    ...shared,
    entryPoints: { panel: 'media/panel/main.tsx', report: 'media/report/main.tsx' },
    target: 'chrome120',
  },
];

rmSync('dist', { recursive: true, force: true });
await Promise.all(bundles.map((options) => build(options)));
