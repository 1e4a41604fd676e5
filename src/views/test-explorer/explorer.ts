import * as vscode from 'vscode';
import { groupBy } from '../../base/data/collections';
import type { Modality } from '../../suite/selection';
import type { Play } from '../playing';
import { execute, requireTrust, showError } from '../register-command';
import type { Runs } from '../runs';
import type { SuiteState, Suites } from '../suites';
import type { Outline } from '../worker/outline';
import { mirror, mirrorOverrulings } from './results';
import { type Subject, TestTree } from './tree';

export function activateTestExplorer(suites: Suites, runs: Runs, play: Play): vscode.Disposable[] {
  const controller = vscode.tests.createTestController('rehearse', 'Rehearse');
  const tree = new TestTree(controller);
  controller.resolveHandler = (item) => (item ? tree.open(item) : undefined);
  controller.refreshHandler = () => suites.discover();

  /** The explorer's own request for the run that a suite is about to start. */
  const requests = new Map<string, vscode.TestRunRequest>();
  const profile = (
    label: string,
    work: (outline: Outline, subjects: Subject[]) => Thenable<unknown>,
    isDefault = false,
  ) =>
    controller.createRunProfile(
      label,
      vscode.TestRunProfileKind.Run,
      async (request) => {
        if (!requireTrust()) return;
        const { include, exclude = [] } = request;
        const items = include ?? [...controller.items].map(([, item]) => item);
        for (const [dir, subjects] of groupBy(subjectsOf(items, exclude, tree), ({ dir }) => dir)) {
          const state = await suites.refresh(dir);
          requests.set(dir, request);
          if (state) await work(state.outline, subjects).then(undefined, showError);
          requests.delete(dir);
        }
      },
      isDefault,
    );
  const tasksIn = (subjects: readonly Subject[]) => [
    ...new Set(subjects.flatMap(({ tasks }) => tasks)),
  ];
  const playIn = (modality: Modality) => (outline: Outline, subjects: Subject[]) => {
    const cells = subjects.flatMap(({ cell }) => cell ?? []);
    const selection = { tasks: tasksIn(subjects), modalities: [modality], cells };
    return play(
      outline,
      { selection },
      [modality, ...cells.map((cell) => cell.modality)].includes('voice'),
    );
  };
  profile('Run episode', playIn('text'), true);
  profile('Run by voice', playIn('voice'));
  profile('Run sweep', ({ dir }, subjects) =>
    execute('runSweep', { dir, tasks: tasksIn(subjects) }),
  );

  const shown = new Map<string, SuiteState['latest'] | undefined>();
  const update = (dir: string) => {
    const { outline, latest: after } = suites.known(dir) ?? {};
    const before = shown.get(dir);
    shown.set(dir, after);
    tree.update(dir, outline);
    if (before && after && before !== after)
      mirrorOverrulings(dir, { before, after }, controller, tree);
  };

  return [
    controller,
    suites.onDidChange(update),
    runs.onDidStart((live) => {
      mirror(live, controller, tree, requests.get(live.dir));
      requests.delete(live.dir);
    }),
  ];
}

/** Without the tasks that the user has hidden. */
function subjectsOf(
  items: readonly vscode.TestItem[],
  hidden: readonly vscode.TestItem[],
  tree: TestTree,
): Subject[] {
  const left = hidden.flatMap((item) => tree.subjectOf(item) ?? []).filter(({ cell }) => !cell);
  return items
    .flatMap((item) => tree.subjectOf(item) ?? [])
    .map((subject) => ({
      ...subject,
      tasks: subject.tasks.filter(
        (task) => !left.some(({ dir, tasks }) => dir === subject.dir && tasks.includes(task)),
      ),
    }))
    .filter(({ tasks }) => tasks.length > 0);
}
