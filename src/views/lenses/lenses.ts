import * as vscode from 'vscode';
import { type Location, startOf } from '../../base/text/finding';
import { OFFLINE_NOTICE } from '../../grading/explain';
import { showTally, tally } from '../../metrics/breakdown';
import { lastOfTask, type PastOutcome } from '../../store/latest';
import { kindOfFile } from '../../suite/find';
import { scanTasks } from '../../suite/yaml/list-entries';
import { fileOf, rangeOf, YAML_FILES } from '../locations';
import { marked } from '../marks';
import { commandFor, type Target } from '../register-command';
import type { Runs } from '../runs';
import type { SuiteState, Suites } from '../suites';
import { emptyOutline, type TaskOutline } from '../worker/outline';
import { lensProvider } from './lens-provider';

const ICONS = { passed: '$(pass)', failed: '$(error)', ungraded: '$(question)' };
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
    ...(earlier.get(task.id) ?? { fingerprint: '', places: {} }),
    ...task,
  }));
  const blank = { ...emptyOutline(dir), models: {} };
  return { outline: { ...(known?.outline ?? blank), tasks }, latest: known?.latest ?? [] };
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
      const last = lastOfTask(state.latest, task.id);
      return lenses(task.location, [
        runCommand(target, task.fingerprint !== undefined || awaitsServer(state)),
        ...resultCommands(state, last, verdictOf(last)),
        ...(task.fingerprint !== undefined && vscode.workspace.isTrusted ? otherWays(target) : []),
      ]);
    }),
  ];
}

function personaLenses(state: SuiteState, file: string): vscode.CodeLens[] {
  const { dir, personas, models } = state.outline;
  return personas.flatMap(({ id, location }) => {
    if (location?.file !== file) return [];
    const last = state.latest.filter(({ persona, task }) => persona === id && taskOf(state, task));
    return lenses(location, [
      runCommand({ dir, persona: id }, models !== undefined || awaitsServer(state)),
      ...resultCommands(state, last, passRateOf(last)),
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

function resultCommands(
  state: SuiteState,
  outcomes: readonly PastOutcome[],
  title: string,
): vscode.Command[] {
  const shown = outcomes.find(({ verdict }) => verdict !== 'passed') ?? outcomes[0];
  if (!shown) return [];
  const { dir, models } = state.outline;
  const offline = outcomes.some((outcome) => outcome.offline);
  const stale = outcomes.some(
    ({ task, fingerprint }) => taskOf(state, task)?.fingerprint !== fingerprint,
  );

  const tooltip = [
    shown.reason,
    stale && 'The suite has been edited since.',
    offline && OFFLINE_NOTICE,
  ]
    .filter(Boolean)
    .join('\n');
  const used = outcomes.find(({ backend }) => backend)?.backend;
  const backend =
    used && outcomes.some(({ modality }) => modality === 'text') ? `text and ${used}` : used;
  const overruled = outcomes.find((outcome) => outcome.overruled)?.overruled;
  const label = marked(title, { offline, stale, backend, overruled }, 'stale');
  return [
    commandFor('showResult', label, { dir, run: shown.run, episode: shown.id }, tooltip),
    ...(offline && !models?.agent ? [commandFor('selectModel', 'Select model', { dir })] : []),
  ];
}

function verdictOf(outcomes: readonly PastOutcome[]): string {
  const [only, ...more] = outcomes;
  if (only && more.length === 0)
    return `${ICONS[only.verdict]} ${only.verdict[0]?.toUpperCase()}${only.verdict.slice(1)}`;
  return showTally(tally(outcomes));
}

function passRateOf(outcomes: readonly PastOutcome[]): string {
  const { passed, failed, ungraded } = tally(outcomes);
  const graded = passed + failed;
  const rate =
    graded > 0 ? [`${Math.round((100 * passed) / graded)}% passed, ${passed} of ${graded}`] : [];
  return [...rate, ...(ungraded > 0 ? [`${ungraded} ungraded`] : [])].join(', ');
}

function taskOf({ outline }: SuiteState, id: string | null): TaskOutline | undefined {
  return outline.tasks.find((task) => task.id === id);
}

function lenses(location: Location, commands: readonly vscode.Command[]): vscode.CodeLens[] {
  return commands.map((command) => new vscode.CodeLens(rangeOf(location), command));
}
