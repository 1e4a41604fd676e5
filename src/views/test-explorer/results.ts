import * as vscode from 'vscode';
import { showJson, showPath } from '../../base/data/json';
import type { Location } from '../../base/text/finding';
import type { Check } from '../../events/events';
import type { Both } from '../../metrics/compare/pairs';
import type { Summary } from '../../metrics/summary';
import { cellOf } from '../../metrics/totals';
import type { PastOutcome } from '../../store/latest';
import type { LiveRun } from '../live-run';
import { rangeOf, uriOf } from '../locations';
import { marked } from '../marks';
import type { TaskOutline } from '../worker/outline';
import type { TestTree } from './tree';

const BADNESS = { passed: 1, ungraded: 2, failed: 3 };

type Result = Pick<Summary, 'outcome' | 'digest'>;
type Report = (result: Result, offline: boolean) => void;

/** Shows a run's results in the Test Explorer, however it was started. A condition fares as its worst trial. */
export function mirror(
  live: LiveRun,
  controller: vscode.TestController,
  tree: TestTree,
  asked: vscode.TestRunRequest | undefined,
): void {
  let run: vscode.TestRun | undefined;
  let report: Report | undefined;
  live.onProgress((told) => {
    // A replay is only part of an episode.
    if (told.type === 'run' && !told.replay) {
      const name = marked(told.sweep ? 'Sweep' : 'Run', { offline: told.offline });
      run = controller.createTestRun(asked ?? quietRequest(), name, false);
      run.token.onCancellationRequested(() => live.stop());
      report = reporter(run, tree, live.dir);
    }
    if (told.type !== 'ended-episodes') return;
    for (const summary of told.summaries) report?.(summary, live.header?.offline ?? false);
  });
  const end = () => run?.end();
  live.finished.then(end, end);
}

/** Shows anew each condition that has had a verdict overruled, or brought back, between two readings of the runs. */
export function mirrorOverrulings(
  dir: string,
  { before, after }: Both<readonly PastOutcome[]>,
  controller: vscode.TestController,
  tree: TestTree,
): void {
  const keyOf = ({ run, id }: PastOutcome) => `${run} ${id}`;
  const earlier = new Map(before.map((one) => [keyOf(one), one.overruled?.at]));
  const cells = new Set(
    after.filter((one) => one.overruled?.at !== earlier.get(keyOf(one))).map((one) => cellOf(one)),
  );
  if (cells.size === 0) return;
  const run = controller.createTestRun(quietRequest(), 'Overruling', false);
  const report = reporter(run, tree, dir);
  for (const one of after)
    if (cells.has(cellOf(one))) report({ outcome: one, digest: one }, one.offline);
  run.end();
}

/** With the focus kept, VS Code leaves its results view shut, and the panel has the room. */
function quietRequest(): vscode.TestRunRequest {
  return new vscode.TestRunRequest(undefined, undefined, undefined, false, true);
}

function reporter(run: vscode.TestRun, tree: TestTree, dir: string): Report {
  const worst = new Map<vscode.TestItem, number>();
  return (summary, offline) => {
    const { task, verdict } = summary.digest;
    const outline = tree.taskOf(dir, task ?? '')?.task;
    const item = outline && tree.conditionOf(dir, { ...summary.digest, task: outline.id });
    if (!item || BADNESS[verdict] <= (worst.get(item) ?? 0)) return;
    worst.set(item, BADNESS[verdict]);
    const messages = messagesOf(summary, dir, outline, offline);
    const stopped = ['cancelled', 'not-started'].includes(summary.outcome.ending?.reason ?? '');
    const line = `${marked(verdict, { offline, backend: summary.digest.backend })}: ${summary.digest.id} ${summary.digest.cause ?? ''}`;
    // The output is a terminal, which would obey control characters.
    run.appendOutput(`${line.replace(/\p{Cc}/gu, ' ')}\r\n`);
    if (verdict === 'passed') run.passed(item);
    else if (verdict === 'failed') run.failed(item, messages);
    else if (stopped) run.skipped(item);
    else run.errored(item, messages);
  };
}

/** Messages are plain strings, which VS Code never reads as Markdown. */
function messagesOf(
  { outcome, digest }: Result,
  dir: string,
  task: TaskOutline,
  offline: boolean,
): vscode.TestMessage[] {
  const placed = (message: vscode.TestMessage, at: Location = task.location) =>
    Object.assign(message, { location: new vscode.Location(uriOf(dir, at.file), rangeOf(at)) });
  const text = (detail = '') => marked(detail, { offline, backend: digest.backend });
  const ofCheck = ({ detail, differences = [] }: Check) => {
    const side = (key: 'expected' | 'actual') =>
      differences
        .map(
          (one) =>
            `${showPath(one.path)}: ${one[key] === undefined ? 'nothing' : showJson(one[key])}`,
        )
        .join('\n');
    return differences.length > 0
      ? vscode.TestMessage.diff(text(detail), side('expected'), side('actual'))
      : new vscode.TestMessage(text(detail));
  };
  const messages = [
    ...outcome.checks
      .filter(({ holds }) => holds === false)
      .map((check) => placed(ofCheck(check), task.places[check.place])),
    ...outcome.violations.map(({ detail }) => placed(new vscode.TestMessage(text(detail)))),
  ];
  return messages.length > 0 ? messages : [placed(new vscode.TestMessage(text(outcome.reason)))];
}
