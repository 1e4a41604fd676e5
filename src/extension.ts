import type { ExtensionContext } from 'vscode';
import { activateCreateTests } from './views/create-tests';
import { activateDiagnostics } from './views/diagnostics';
import { activateImport } from './views/import-tau2';
import { Keys } from './views/keys';
import { activateLanguage } from './views/language';
import { activateLenses } from './views/lenses';
import { activateLintCommands } from './views/lint-commands';
import { activateBlame } from './views/loop/blame';
import { activateCompare } from './views/loop/compare';
import { activateFix } from './views/loop/fix';
import { activateReplay } from './views/loop/replay';
import { activateNewSuite } from './views/new-suite';
import { activateOpenSessions } from './views/open-sessions';
import { Panel } from './views/panel';
import { WorkspacePermissions } from './views/permissions';
import { playerOf } from './views/playing';
import { PromptDiagnostics } from './views/prompt-diagnostics';
import { activateProposals } from './views/proposals';
import { activateRunCommands } from './views/run-commands';
import { Runs } from './views/runs';
import { activateSelectModel } from './views/select-model';
import { activateServerLenses } from './views/server-lenses';
import { activateStoredRuns } from './views/stored-runs';
import { Suites } from './views/suites';
import { activateSweepCommands } from './views/sweep-commands';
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
