import * as vscode from 'vscode';
import { groupBy } from '../../base/data/collections';
import type { CoveredSentence } from '../../workflows/cover/cover';
import { rangeOf, uriOf } from '../locations';
import { marked } from '../marks';
import type { Suites } from '../suites';

/** VS Code takes a file's details only when it asks for them. */
export const details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();

/** Ends a request with the coverage of these suites' prompts, by all that is stored. */
export async function tellCoverage(
  controller: vscode.TestController,
  request: vscode.TestRunRequest,
  suites: Suites,
  dirs: readonly string[],
): Promise<void> {
  const all = await Promise.all(
    dirs.map(async (dir) => {
      const { sentences = [] } = (await suites.read('coverage', { dir })) ?? {};
      return sentences.map((one) => ({ ...one, uri: uriOf(dir, one.file) }));
    }),
  );
  const sentences = all.flat();
  const name = marked('Prompt coverage', { offline: sentences.some(({ offline }) => offline) });
  const run = controller.createTestRun(request, name, false);
  for (const [uri, own] of groupBy(sentences, ({ uri }) => uri.toString())) {
    const statements = own.map(statementOf);
    const file = vscode.FileCoverage.fromDetails(vscode.Uri.parse(uri), statements);
    details.set(file, statements);
    run.addCoverage(file);
  }
  run.end();
}

/** A statement is only hit or missed, so being guarded is a branch. */
function statementOf(sentence: CoveredSentence): vscode.StatementCoverage {
  const { status, offline, tasks, appliedIn } = sentence;
  const range = rangeOf(sentence);
  const isMutated = status === 'guarded' || status === 'unguarded';
  // To be left out in vain is not to have been tested.
  const isHit =
    status === 'unguarded' ? tasks.length + appliedIn.length > 0 : status !== 'untested';
  const branch = new vscode.BranchCoverage(
    status === 'guarded',
    range,
    marked('guarded', { offline }),
  );
  return new vscode.StatementCoverage(isHit, range, isMutated ? [branch] : []);
}
