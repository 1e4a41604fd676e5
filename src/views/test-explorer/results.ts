import * as vscode from 'vscode';
import { showJson, showPath } from '../../data/json';
import type { TaskOutline } from '../../engine/outline';
import type { Check, RunHeader } from '../../events/events';
import type { Summary } from '../../metrics/summary';
import type { Location } from '../../text/location';
import type { LiveRun } from '../live-run';
import { rangeOf, uriOf } from '../locations';
import { marked } from '../marks';
import type { TestTree } from './tree';

const BADNESS = { passed: 1, ungraded: 2, failed: 3 };

/** Shows a run's results in the Test Explorer, however it was started. A condition fares as its worst trial. */
export function mirror(
  live: LiveRun,
  controller: vscode.TestController,
  tree: TestTree,
  asked: vscode.TestRunRequest | undefined,
): void {
  const { dir } = live;
  const worst = new Map<vscode.TestItem, number>();
  let run: vscode.TestRun | undefined;

  const begin = ({ sweep, offline }: RunHeader) => {
    // With the focus kept, VS Code leaves its results view shut, and the panel has the room.
    const request =
      asked ?? new vscode.TestRunRequest(undefined, undefined, undefined, false, true);
    run = controller.createTestRun(request, marked(sweep ? 'Sweep' : 'Run', { offline }), false);
    run.token.onCancellationRequested(() => live.stop());
  };
  const report = (summary: Summary) => {
    const { task, verdict } = summary.digest;
    const outline = tree.taskOf(dir, task ?? '')?.task;
    const item = outline && tree.conditionOf(dir, { ...summary.digest, task: outline.id });
    if (!run || !item || BADNESS[verdict] <= (worst.get(item) ?? 0)) return;
    worst.set(item, BADNESS[verdict]);
    const offline = live.header?.offline ?? false;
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
  live.onProgress((told) => {
    // A replay is only part of an episode.
    if (told.type === 'run' && !told.replay) begin(told);
    if (told.type === 'ended-episodes') told.summaries.forEach(report);
  });
  const end = () => run?.end();
  live.finished.then(end, end);
}

/** Messages are plain strings, which VS Code never reads as Markdown. */
function messagesOf(
  { outcome, digest }: Summary,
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
