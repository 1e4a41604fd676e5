import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const PREFIX = resolve(process.env.CODE_SERVER_PREFIX ?? '.vscode-test/code-server');
// The package's own launcher would run on whichever Node is on PATH.
const NODE = join(PREFIX, 'bin/node');
const ENTRY = join(PREFIX, 'share/code-server/out/node/entry.js');

/** A window with nothing in it that would take the focus or reach for the network. */
const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
};

export interface ServerOptions {
  vsix?: string;
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
  /** Leaves workspace trust on, so that folders open in Restricted Mode. */
  restricted?: boolean;
}

export function hasCodeServer(): boolean {
  return existsSync(ENTRY);
}

/** VS Code's own workbench and extension host, served on loopback from a throwaway profile. */
export async function startCodeServer({ vsix, settings, env, restricted }: ServerOptions) {
  if (!hasCodeServer())
    throw new Error(`There is no code-server in ${PREFIX}. See docs/architecture.md.`);
  const profile = mkdtempSync(join(tmpdir(), 'code-'));
  mkdirSync(join(profile, 'data/User'), { recursive: true });
  writeFileSync(
    join(profile, 'data/User/settings.json'),
    JSON.stringify({ ...QUIET, ...settings }),
  );
  writeFileSync(join(profile, 'config.yaml'), 'auth: none\n');

  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(PORT$|CODE_SERVER_HOST|VSCODE_|OPENAI_)/.test(name),
  );
  const homes = ['DATA_HOME', 'CONFIG_HOME', 'CACHE_HOME', 'RUNTIME_DIR'].map((name) => [
    `XDG_${name}`,
    profile,
  ]);
  const environment = {
    ...Object.fromEntries([...inherited, ...homes]),
    EXTENSIONS_GALLERY: '{}',
    ...env,
  };
  const common = [
    ENTRY,
    `--config=${join(profile, 'config.yaml')}`,
    `--user-data-dir=${join(profile, 'data')}`,
    `--extensions-dir=${join(profile, 'extensions')}`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  if (vsix) execFileSync(NODE, [...common, '--install-extension', vsix], { env: environment });

  const flags = [
    '--bind-addr=127.0.0.1:0',
    '--disable-proxy',
    '--ignore-last-opened',
    '--disable-getting-started-override',
  ];
  if (!restricted) flags.push('--disable-workspace-trust');
  // A process group of its own lets the extension host be ended along with it.
  const server = spawn(NODE, [...common, ...flags], { env: environment, detached: true });
  let running = true;
  const stop = () => {
    if (running && server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    running = false;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once('exit', stop);

  const host = await new Promise<string>((found, failed) => {
    let log = '';
    const read = (chunk: Buffer) => {
      log += chunk;
      const [, address] = /listening on http:\/\/([\d.]+:\d+)/.exec(log) ?? [];
      if (address) found(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.once('exit', () => failed(new Error(`code-server did not start:\n${log}`)));
  });
  return { host, profile, stop };
}
