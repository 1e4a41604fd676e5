import type { ExtensionContext } from 'vscode';
import { activateBlame } from './views/commands/blame';
import { activateCompare } from './views/commands/compare';
import { activateCreateTests } from './views/commands/create-tests';
import { activateFix } from './views/commands/fix';
import { activateImport } from './views/commands/import-tau2';
import { activateLintCommands } from './views/commands/lint-commands';
import { activateNewSuite } from './views/commands/new-suite';
import { activateOpenSessions } from './views/commands/open-sessions';
import { activateReplay } from './views/commands/replay';
import { activateRunCommands } from './views/commands/run-commands';
import { activateSelectModel } from './views/commands/select-model';
import { activateStoredRuns } from './views/commands/stored-runs';
import { activateSweepCommands } from './views/commands/sweep-commands';
import { activateDiagnostics } from './views/diagnostics/diagnostics';
import { PromptDiagnostics } from './views/diagnostics/prompt-diagnostics';
import { Keys } from './views/keys';
import { activateLanguage } from './views/language/providers';
import { activateLenses } from './views/lenses/lenses';
import { activateServerLenses } from './views/lenses/server-lenses';
import { Panel } from './views/panel/panel';
import { WorkspacePermissions } from './views/permissions';
import { playerOf } from './views/playing';
import { activateProposals } from './views/proposals';
import { Runs } from './views/runs';
import { Suites } from './views/suites';
import { activateTestExplorer } from './views/test-explorer/explorer';
import { activateWatching } from './views/watching';

export function activate(context: ExtensionContext): void {
  const workerScript = context.asAbsolutePath('dist/worker.js');
  const suites = new Suites(workerScript, new WorkspacePermissions(context.workspaceState));
  const keys = new Keys(context.secrets, context.globalState);
  const runs = new Runs(workerScript, suites, keys);
  const panel = new Panel(context.extensionUri, suites);
  const play = playerOf(suites, runs, panel);
  const prompts = new PromptDiagnostics(suites);
  context.subscriptions.push(
    prompts,
    suites,
    runs,
    panel,
    activateProposals(),
    ...activateWatching(suites),
    ...activateLintCommands(suites, runs, keys, prompts),
    ...activateLenses(suites, runs),
    ...activateServerLenses(suites),
    ...activateDiagnostics(suites),
    ...activateLanguage(suites),
    ...activateRunCommands(suites, runs, panel, play),
    ...activateSweepCommands(suites, runs, play),
    ...activateCompare(suites, panel),
    ...activateReplay(suites, runs, play),
    ...activateBlame(suites, runs, panel),
    ...activateFix(suites, runs, panel),
    ...activateTestExplorer(suites, runs, play),
    ...activateStoredRuns(suites, runs, panel),
    ...activateImport(suites, runs),
    ...activateOpenSessions(runs, panel),
    ...activateSelectModel(suites, keys),
    ...activateCreateTests(suites, runs, keys),
    ...activateNewSuite(context.asAbsolutePath('templates'), suites),
  );
  void suites.discover();
}
