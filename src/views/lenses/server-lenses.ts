import * as vscode from 'vscode';
import { fileOf, rangeOf, YAML_FILES } from '../locations';
import { pickSuite } from '../pickers';
import { commandFor, register } from '../register-command';
import type { Suites } from '../suites';
import { lensProvider } from './lens-provider';

/** A lens on each MCP server, so that tasks can be checked against its tools before anything is run. */
export function activateServerLenses(suites: Suites): vscode.Disposable[] {
  return [
    register('listTools', ({ dir }) => pickSuite(suites, dir)),
    ...lensProvider(YAML_FILES, [suites.onDidChange], async ({ uri }) =>
      (vscode.workspace.isTrusted ? suites.states : []).flatMap(({ outline: { dir, servers } }) =>
        servers
          .filter(({ location }) => location.file === fileOf(dir, uri))
          .map(({ location, allowed }) => {
            const title = allowed
              ? '$(refresh) List its tools again'
              : '$(plug) Allow this server…';
            return new vscode.CodeLens(rangeOf(location), commandFor('listTools', title, { dir }));
          }),
      ),
    ),
  ];
}
