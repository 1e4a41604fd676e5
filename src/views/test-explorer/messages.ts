import * as vscode from 'vscode';
import { showJson, showPath } from '../../base/data/json';
import type { Location } from '../../base/text/finding';
import type { Check } from '../../events/events';
import { failedChecks, placeInTask } from '../../formats/reports/outcome-findings';
import { rangeOf, uriOf } from '../locations';
import { marked } from '../marks';
import type { Standing } from '../standing';
import type { TaskRow } from './tree';

/** Why a result is no pass. Messages are plain strings, which VS Code never reads as Markdown. */
export function messagesOf(result: Standing, { dir, task }: TaskRow): vscode.TestMessage[] {
  const placed = (message: vscode.TestMessage, at: Location = task.location) =>
    Object.assign(message, { location: new vscode.Location(uriOf(dir, at.file), rangeOf(at)) });
  const text = (detail = '') => marked(detail, result);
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
    ...failedChecks(result).map((check) => placed(ofCheck(check), task.places[check.place])),
    ...result.violations.map((one) =>
      placed(new vscode.TestMessage(text(one.detail)), placeInTask(one, result, task)),
    ),
  ];
  return messages.length > 0 ? messages : [placed(new vscode.TestMessage(text(result.reason)))];
}
