import * as vscode from 'vscode';
import { cellOf } from '../../metrics/totals';
import { type Play, playAgain } from '../playing';
import { execute, requireTrust, showError } from '../register-command';
import type { Runs } from '../runs';
import { type Rerun, rerunsOf } from '../standing';
import type { Suites } from '../suites';
import type { Outline } from '../worker/outline';
import { details, tellCoverage } from './coverage';
import { Mirror } from './mirror';
import { type TaskRow, TestTree } from './tree';

/** A task with those of its conditions that a request asks for. */
interface Chosen extends TaskRow {
  /** The task itself was chosen, and none of its conditions was left out. */
  isWhole: boolean;
}

/** Gives false if the user has stopped it. */
type Work = (
  outline: Outline,
  chosen: Chosen[],
  token: vscode.CancellationToken,
) => Promise<boolean>;

export function activateTestExplorer(
  suites: Suites,
  runs: Runs,
  play: Play,
  memento: vscode.Memento,
): vscode.Disposable[] {
  const controller = vscode.tests.createTestController('rehearse', 'Rehearse');
  const tree = new TestTree(controller);
  controller.refreshHandler = () => suites.discover();

  async function handle(
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
    work: Work,
  ) {
    if (!requireTrust()) return;
    for (const dir of tree.dirs.filter((dir) => chosenBy(request, tree.rowsOf(dir)).length > 0)) {
      const state = await suites.refresh(dir);
      const outline = state && (await suites.withServers(state.outline));
      if (!outline || token.isCancellationRequested) continue;
      mirror.requests.set(dir, request);
      const goesOn = await work(outline, chosenBy(request, tree.rowsOf(dir)), token).finally(() =>
        mirror.requests.delete(dir),
      );
      if (!goesOn) return;
    }
  }

  const profile = (label: string, work: Work, isDefault = false) =>
    controller.createRunProfile(
      label,
      vscode.TestRunProfileKind.Run,
      (request, token) => handle(request, token, work).catch(showError),
      isDefault,
    );
  const playing =
    (episodesOf: (chosen: Chosen, outline: Outline) => Rerun[]): Work =>
    async (outline, chosen, token) => {
      const reruns = chosen.flatMap((one) => episodesOf(one, outline));
      // A task with an error has no condition, and is named so that the run says why it cannot play.
      const broken = chosen.filter(({ conditions }) => conditions.length === 0);
      return playAgain(play, outline, reruns, { tasks: broken.map(({ task }) => task.id), token });
    };
  const playChosen = playing(({ conditions }, outline) =>
    conditions.flatMap((one) => rerunsOf(one, outline)),
  );
  const run = profile('Run episode', playChosen, true);
  profile('Run by voice', playing(byVoice));
  const sweep = profile('Run sweep', async ({ dir }, chosen) => {
    const cells = chosen.flatMap(({ isWhole, conditions }) =>
      isWhole ? [] : conditions.map(({ cell }) => cell),
    );
    const tasks = chosen.map(({ task }) => task.id);
    await execute('runSweep', { dir, selection: { tasks, ...(cells.length > 0 && { cells }) } });
    return true;
  });
  const coverage = controller.createRunProfile(
    'Prompt coverage',
    vscode.TestRunProfileKind.Coverage,
    (request, token) => cover(request, token).catch(showError),
    true,
  );
  coverage.loadDetailedCoverage = async (_, file) => details.get(file) ?? [];
  async function cover(request: vscode.TestRunRequest, token: vscode.CancellationToken) {
    const dirs: string[] = [];
    await handle(request, token, (outline, ...rest) => {
      dirs.push(outline.dir);
      return playChosen(outline, ...rest);
    });
    if (dirs.length > 0) await tellCoverage(controller, request, suites, dirs);
  }

  const mirror = new Mirror(controller, tree, runs, { run, sweep }, memento);

  function update(dir: string): void {
    const live = runs.live.filter((one) => one.dir === dir);
    tree.update(dir, suites.known(dir), (task) =>
      live.flatMap(({ playing }) =>
        [...(playing.get(task)?.values() ?? [])].map(({ cell }) => cell),
      ),
    );
    mirror.update(dir);
  }

  return [controller, suites.onDidChange(update), runs.onDidChange(update)];
}

/** What is at or below an included item, and not at or below an excluded one. A skipped task must be included itself. */
function chosenBy(request: vscode.TestRunRequest, rows: readonly TaskRow[]): Chosen[] {
  const [included, excluded] = [new Set(request.include), new Set(request.exclude)];
  const isUnder = (items: Set<vscode.TestItem>, item: vscode.TestItem | undefined): boolean =>
    item !== undefined && (items.has(item) || isUnder(items, item.parent));
  const isChosen = ({ item }: { item: vscode.TestItem }) =>
    (!request.include || isUnder(included, item)) && !isUnder(excluded, item);
  return rows.flatMap((row) => {
    const isNamed = [row, ...row.conditions].some(({ item }) => included.has(item));
    if (row.task.marks?.skip && !isNamed) return [];
    const conditions = row.conditions.filter(isChosen);
    const isWhole = isChosen(row) && conditions.length === row.conditions.length;
    return isWhole || conditions.length > 0 ? { ...row, conditions, isWhole } : [];
  });
}

/** Each chosen persona and injection, once. */
function byVoice({ conditions }: Chosen): Rerun[] {
  const cells = conditions.map(({ cell }) => ({ ...cell, modality: 'voice' as const }));
  return [...new Map(cells.map((cell) => [cellOf(cell), { cell }])).values()];
}
