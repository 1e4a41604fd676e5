import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { type ServerOptions, startCodeServer } from './code-server';

const LOOPBACK_ONLY = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--disable-quic',
  '--disable-gpu',
];

/** A real VS Code window in Chromium. `open` loads a folder or a .code-workspace file into it. */
export async function startWindow(options: ServerOptions = {}) {
  const server = await startCodeServer(options);
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: 'en-US' });
  return {
    page,
    profile: server.profile,
    remote: (path: string) => `vscode-remote://${server.host}${encodeURI(path)}`,
    async open(folder: string, payload: string[][] = []) {
      const kind = folder.endsWith('.code-workspace') ? 'workspace' : 'folder';
      const query = `${kind}=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(payload))}`;
      await page.goto(`http://${server.host}/?${query}`);
    },
    async close() {
      await browser.close();
      server.stop();
    },
  };
}

export function launchChromium() {
  return chromium.launch({ executablePath: findChromium(), args: LOOPBACK_ONLY });
}

function findChromium(): string {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, 'chromium'));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error('Install chromium, or set CHROMIUM to the path of a Chrome.');
  return found;
}
