import type { ExtensionContext } from 'vscode';
import { activateCoverage } from './views/commands/coverage';
import { activateCreateTests } from './views/commands/create-tests';
import { activateDraftRule } from './views/commands/draft-rule';
import { activateHunt } from './views/commands/hunt';
import { activateImport } from './views/commands/import-tau2';
import { activateLintCommands } from './views/commands/lint-commands';
import { activateMend } from './views/commands/mend';
import { activateNewSuite } from './views/commands/new-suite';
import { activateOpenSessions } from './views/commands/open-sessions';
import { activateReplay } from './views/commands/replay';
import { activateRunCommands } from './views/commands/run-commands';
import { activateScoreLogs } from './views/commands/score-logs';
import { activateSelectModel } from './views/commands/select-model';
import { activateStoredRuns } from './views/commands/stored-runs';
import { activateSweepCommands } from './views/commands/sweep-commands';
import { CoverageMarks } from './views/coverage-marks';
import { activateDiagnostics } from './views/diagnostics/diagnostics';
import { PromptDiagnostics } from './views/diagnostics/prompt-diagnostics';
import { Keys } from './views/keys';
import { activateLanguage } from './views/language/providers';
import { activateCodeLenses } from './views/lenses/code-lenses';
import { activateLenses } from './views/lenses/lenses';
import { activatePromptLenses } from './views/lenses/prompt-lenses';
import { activateServerLenses } from './views/lenses/server-lenses';
import { Mending } from './views/panel/mending';
import { Minds } from './views/panel/minds';
import { Panel } from './views/panel/panel';
import { WorkspacePermissions } from './views/permissions';
import { playerOf } from './views/playing';
import { activateProposals } from './views/proposals';
import { Runs } from './views/runs';
import { activateRunsView } from './views/runs-view/runs-view';
import { Stores } from './views/stores';
import { Suites } from './views/suites';
import { activateTestExplorer } from './views/test-explorer/explorer';
import { activateWatching } from './views/watching';

export function activate(context: ExtensionContext): void {
  const { workspaceState } = context;
  const workerScript = context.asAbsolutePath('dist/worker.js');
  const suites = new Suites(workerScript, new WorkspacePermissions(workspaceState));
  const keys = new Keys(context.secrets, context.globalState);
  const stores = new Stores(suites);
  const runs = new Runs(workerScript, stores, keys);
  const mending = new Mending(suites, stores, runs, workspaceState);
  const minds = new Minds(suites, stores, runs, keys);
  const panel = new Panel(
    context.extensionUri,
    { suites, stores, runs, mending, minds },
    workspaceState,
  );
  const play = playerOf(suites, runs, panel);
  const prompts = new PromptDiagnostics(suites);
  const marks = new CoverageMarks(suites, stores, workspaceState);
  context.subscriptions.push(
    marks,
    prompts,
    suites,
    stores,
    runs,
    mending,
    minds,
    panel,
    activateProposals(),
    ...activateWatching(suites),
    ...activateLintCommands(suites, runs, keys, prompts),
    ...activateLenses(suites, runs),
    ...activatePromptLenses(suites, stores, runs, marks),
    ...activateCodeLenses(suites),
    ...activateServerLenses(suites),
    ...activateDiagnostics(suites),
    ...activateLanguage(suites),
    ...activateRunCommands(suites, stores, runs, panel, play),
    ...activateSweepCommands(suites, runs, play),
    ...activateReplay(suites, runs, keys, play),
    ...activateMend(suites, panel, mending),
    ...activateHunt(suites, stores, runs, panel),
    ...activateCoverage(suites, runs, marks),
    ...activateDraftRule(suites, runs, keys),
    ...activateTestExplorer(suites, runs, play, workspaceState),
    ...activateRunsView(suites, stores, runs),
    ...activateStoredRuns(suites, stores, runs, panel),
    ...activateImport(suites, runs),
    ...activateOpenSessions(runs, panel),
    ...activateScoreLogs(suites, stores, runs, keys, panel),
    ...activateSelectModel(suites, runs, keys),
    ...activateCreateTests(suites, runs, keys),
    ...activateNewSuite(context.asAbsolutePath('templates'), suites),
  );
  void suites.discover().then(() => stores.discover());
}
