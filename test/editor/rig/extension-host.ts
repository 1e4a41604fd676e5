import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { hasCodeServer } from './code-server';

const LAUNCHER = `#!/bin/sh
exec "${process.execPath}" --import tsx test/editor/rig/desktop-stand-in.ts "$@"
`;

/**
 * Calls the `run` of the module `entry` inside a real extension host that has `folder` open, and
 * gives its result. The host is code-server's if that is installed, or else that of a desktop
 * VS Code, which @vscode/test-electron downloads.
 */
export async function runInExtensionHost(entry: string, folder: string): Promise<unknown> {
  const scratch = mkdtempSync(join(tmpdir(), 'rehearse-host-'));
  const [launcher, resultFile] = [join(scratch, 'code'), join(scratch, 'result.json')];
  const contents = `
    import { writeFileSync } from 'node:fs';
    import * as entry from ${JSON.stringify(resolve(entry))};
    export const run = async () => writeFileSync(${JSON.stringify(resultFile)}, JSON.stringify(await entry.run()));`;
  const outfile = resolve('.vscode-test/host/index.js');
  try {
    await build({
      stdin: { contents, resolveDir: '.' },
      outfile,
      bundle: true,
      platform: 'node',
      external: ['vscode', 'mocha'],
    });
    writeFileSync(launcher, LAUNCHER, { mode: 0o755 });
    await runTests({
      vscodeExecutablePath: hasCodeServer() ? launcher : undefined,
      extensionDevelopmentPath: resolve('.'),
      extensionTestsPath: outfile,
      launchArgs: [folder, '--disable-extensions'],
    });
    // The workbench also reports success when the extension host dies half-way.
    if (!existsSync(resultFile)) throw new Error('The extension host ended before its work did.');
    return JSON.parse(readFileSync(resultFile, 'utf8'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
