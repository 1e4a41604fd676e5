// Runs test/editor/host inside a real extension host: code-server's if it is installed, else
// that of a desktop VS Code, which @vscode/test-electron downloads.
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { hasCodeServer } from './rig/code-server';

async function main(): Promise<void> {
  const suite = resolve('.vscode-test/host/index.js');
  await build({
    entryPoints: ['test/editor/host/index.ts'],
    outfile: suite,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'rehearse-host-')));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const folder = join(scratch, 'workspace');
  cpSync('examples/parcels', join(folder, 'parcels'), {
    recursive: true,
    filter: (path) => !path.endsWith('.rehearse'),
  });
  const launcher = join(scratch, 'code');
  const script = `#!/bin/sh\nexec "${process.execPath}" --import tsx test/editor/rig/desktop-stand-in.ts "$@"\n`;
  writeFileSync(launcher, script, { mode: 0o755 });

  const passedMarker = join(scratch, 'passed');
  await runTests({
    vscodeExecutablePath: hasCodeServer() ? launcher : undefined,
    extensionDevelopmentPath: resolve('.'),
    extensionTestsPath: suite,
    extensionTestsEnv: { PASSED_MARKER: passedMarker },
    launchArgs: [folder, '--disable-extensions'],
  });
  // The workbench also reports success when the extension host dies half-way.
  if (!existsSync(passedMarker)) throw new Error('The extension host ended before its tests did.');
}

main().catch((thrown) => {
  console.error(String(thrown));
  process.exitCode = 1;
});
