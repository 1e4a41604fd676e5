import * as vscode from 'vscode';
import { showError } from './commands';
import { lensProvider } from './lens-provider';
import { fileOf, rangeOf, YAML_FILES } from './locations';
import { pickSuite } from './pickers';
import type { Suites } from './suites';

const LIST_TOOLS = 'rehearse.listTools';

/** A lens on each MCP server, so that tasks can be checked against its tools before anything is run. */
export function activateServerLenses(suites: Suites): vscode.Disposable[] {
  return [
    vscode.commands.registerCommand(LIST_TOOLS, (dir: string) =>
      pickSuite(suites, dir).catch(showError),
    ),
    ...lensProvider(YAML_FILES, [suites.onDidChange], async ({ uri }) =>
      (vscode.workspace.isTrusted ? suites.states : []).flatMap(({ outline: { dir, servers } }) =>
        servers
          .filter(({ location }) => location.file === fileOf(dir, uri))
          .map(({ location, allowed }) => {
            const title = allowed
              ? '$(refresh) List its tools again'
              : '$(plug) Allow this server…';
            const command = { command: LIST_TOOLS, title, arguments: [dir] };
            return new vscode.CodeLens(rangeOf(location), command);
          }),
      ),
    ),
  ];
}
