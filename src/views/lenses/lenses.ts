import * as vscode from 'vscode';
import { type Location, startOf } from '../../base/text/finding';
import { idOf } from '../../events/matrix';
import { showRate, tally } from '../../metrics/breakdown';
import { kindOfFile } from '../../suite/find';
import { scanTasks } from '../../suite/yaml/list-entries';
import { fileOf, rangeOf, YAML_FILES } from '../locations';
import { showTaskMark } from '../marks';
import { commandFor, type Target } from '../register-command';
import type { Runs } from '../runs';
import { resultsOf, type Standing, type SuiteState } from '../standing';
import type { Suites } from '../suites';
import { emptyOutline, type TaskOutline } from '../worker/outline';
import { lensProvider } from './lens-provider';
import { resultCommands } from './result-lenses';

const TRUST: vscode.Command = {
  command: 'workbench.trust.manage',
  title: '$(shield) Trust the workspace to run',
};
const PROBLEMS: vscode.Command = {
  command: 'workbench.actions.view.problems',
  title: '$(warning) Fix the errors to run',
};

export function activateLenses(suites: Suites, runs: Runs): vscode.Disposable[] {
  return lensProvider(YAML_FILES, [suites.onDidChange, runs.onDidChange], async (document) => {
    const { uri } = document;
    const kind = kindOfFile(uri.fsPath);
    const dir = kind && suites.dirOf(uri.fsPath);
    if (!dir) return [];
    const file = fileOf(dir, uri);
    const loading = suites.current(dir);
    const scanned = kind === 'task' && suites.isLoading(dir) && scanTasks(file, document.getText());
    const state = scanned ? provisional(dir, scanned, suites.known(dir)) : await loading;
    if (!state) return [];
    if (kind === 'task') return taskLenses(state, file, runs);
    if (kind === 'persona') return personaLenses(state, file);
    return kind === 'config' ? configLenses(state, file) : [];
  });
}

/** The tasks where they stand now, with what was last known of them. A new one is taken as sound. */
function provisional(
  dir: string,
  scanned: readonly Pick<TaskOutline, 'id' | 'location'>[],
  known: SuiteState | undefined,
): SuiteState {
  const earlier = new Map(known?.outline.tasks.map((task) => [task.id, task]));
  const tasks = scanned.map((task) => ({
    ...(earlier.get(task.id) ?? { canRun: true, places: {} }),
    ...task,
  }));
  const blank = { ...emptyOutline(dir), models: {} };
  return { outline: { ...(known?.outline ?? blank), tasks }, results: known?.results ?? [] };
}

function taskLenses(state: SuiteState, file: string, runs: Runs): vscode.CodeLens[] {
  const { dir, models } = state.outline;
  const tasks = state.outline.tasks.filter(({ location }) => location.file === file);
  const runAll = commandFor(
    'runAll',
    '$(run-all) Run all',
    { dir, within: file },
    'Run every task in this file',
  );
  const offersAll = tasks.length > 1 && models && vscode.workspace.isTrusted;
  return [
    ...lenses(startOf(file), offersAll ? [runAll] : []),
    ...tasks.flatMap((task) => {
      const target = { dir, task: task.id };
      if (runs.playing(dir, task.id)) {
        return lenses(task.location, [
          commandFor('stop', '$(debug-stop) Stop', target),
          commandFor('showResult', '$(sync) Running…', target),
        ]);
      }
      const results = resultsOf(state, task.id);
      const mark = showTaskMark(task);
      const canRun = task.canRun && vscode.workspace.isTrusted;
      // "Run episode" plays the first trial of the task's own condition on the suite's model, which is all that most tasks have.
      const hasOthers = results.some(({ id, flags }) => flags || id !== ownEpisodeOf(task));
      return lenses(task.location, [
        runCommand(target, task.canRun || awaitsServer(state)),
        ...resultCommands(state, results, canRun && hasOthers ? { rerun: target } : {}),
        ...(canRun ? otherWays(target) : []),
        ...(mark ? [{ command: '', title: mark }] : []),
      ]);
    }),
  ];
}

function ownEpisodeOf({ id, persona = '', modality = 'text', injection = 'none' }: TaskOutline) {
  return idOf({ task: id, persona, modality, injection, trial: 0 });
}

function personaLenses(state: SuiteState, file: string): vscode.CodeLens[] {
  const { dir, personas, models } = state.outline;
  return personas.flatMap(({ id, location }) => {
    if (location?.file !== file) return [];
    const results = state.results.filter(({ persona }) => persona === id);
    return lenses(location, [
      runCommand({ dir, persona: id }, models !== undefined || awaitsServer(state)),
      ...resultCommands(state, results, { title: passRateOf(results) }),
    ]);
  });
}

function configLenses(state: SuiteState, file: string): vscode.CodeLens[] {
  const { dir, models } = state.outline;
  if (!vscode.workspace.isTrusted) return lenses(startOf(file), [TRUST]);
  const runAll =
    models || awaitsServer(state) ? commandFor('runAll', '$(run-all) Run all', { dir }) : PROBLEMS;
  return lenses(startOf(file), [
    runAll,
    ...(models ? [commandFor('runSweep', '$(table) Run sweep', { dir })] : []),
    commandFor('selectModel', 'Select model', { dir }),
  ]);
}

/** Such a suite has no error to fix. Running it asks about the server. */
function awaitsServer({ outline }: SuiteState): boolean {
  return outline.servers.some(({ allowed }) => !allowed);
}

function runCommand(target: Target, sound: boolean): vscode.Command {
  if (!vscode.workspace.isTrusted) return TRUST;
  return sound ? commandFor('runEpisode', '$(play) Run episode', target) : PROBLEMS;
}

function otherWays(target: Target): vscode.Command[] {
  return [
    commandFor('runByVoice', '$(unmute) By voice', target),
    commandFor('runEpisodeWith', 'With…', target, 'Choose a persona, a modality and an injection'),
  ];
}

function passRateOf(outcomes: readonly Standing[]): string {
  const { passed, failed, ungraded } = tally(outcomes);
  const graded = passed + failed;
  const rate =
    graded > 0 ? [`${showRate({ rate: passed / graded })} passed, ${passed} of ${graded}`] : [];
  return [...rate, ...(ungraded > 0 ? [`${ungraded} ungraded`] : [])].join(', ');
}

function lenses(location: Location, commands: readonly vscode.Command[]): vscode.CodeLens[] {
  return commands.map((command) => new vscode.CodeLens(rangeOf(location), command));
}
