import * as vscode from 'vscode';
import type { NamedServer } from '../../world/mcp/server';
import { fileOf, rangeOf, YAML_FILES } from '../locations';
import { pickSuite } from '../pickers';
import { commandFor, register } from '../register-command';
import type { Suites } from '../suites';
import { lensProvider } from './lens-provider';

/** A lens on each MCP server and command, so that the suite can be checked against what it gives before anything is run. */
export function activateServerLenses(suites: Suites): vscode.Disposable[] {
  return [
    register('listTools', ({ dir }) => pickSuite(suites, dir)),
    ...lensProvider(YAML_FILES, [suites.onDidChange], async ({ uri }) =>
      (vscode.workspace.isTrusted ? suites.states : []).flatMap(({ outline: { dir, servers } }) =>
        servers
          .filter(({ location }) => location.file === fileOf(dir, uri))
          .flatMap((named) => {
            const title = titleOf(named);
            return title
              ? new vscode.CodeLens(
                  rangeOf(named.location),
                  commandFor('listTools', title, { dir }),
                )
              : [];
          }),
      ),
    ),
  ];
}

function titleOf({ server: { job }, allowed }: NamedServer): string | undefined {
  if (!allowed) return `$(plug) Allow this ${job ? 'command' : 'server'}…`;
  if (!job) return '$(refresh) List its tools again';
  return job === 'prompt' || job === 'import' ? '$(refresh) Run it again' : undefined;
}
