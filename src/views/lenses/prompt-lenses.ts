import { basename } from 'node:path';
import * as vscode from 'vscode';
import { listOf } from '../../base/text/wording';
import { showRates } from '../../metrics/compare/pairs';
import { VERDICTS } from '../../metrics/compare/wording';
import type { Change } from '../../workflows/compare/compare';
import { type CoverageMarks, type Covered, SIGNS } from '../coverage-marks';
import { rangeOf, uriOf } from '../locations';
import { marked, showCounts } from '../marks';
import { filesOfSuite, suitesUsing } from '../prompts';
import { commandFor } from '../register-command';
import type { Runs } from '../runs';
import type { SuiteState } from '../standing';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import { hasModel } from '../worker/outline';
import { lensProvider } from './lens-provider';
import { resultCommands } from './result-lenses';

const TOP = new vscode.Range(0, 0, 0, 0);

/** Above a prompt: how all its tasks stand, and what the last edit did. */
export function activatePromptLenses(
  suites: Suites,
  stores: Stores,
  runs: Runs,
  marks: CoverageMarks,
): vscode.Disposable[] {
  const changes = new Map<string, Promise<Change | undefined>>();

  function changeIn(dir: string): Promise<Change | undefined> {
    const change = changes.get(dir) ?? suites.read('change', { dir }).catch(() => undefined);
    changes.set(dir, change);
    return change;
  }

  async function commandsOn(state: SuiteState, isShared: boolean): Promise<vscode.Command[]> {
    const {
      outline: { dir, models, agent },
      results,
    } = state;
    const title = showCounts(results);
    const { header } = runs.live.find((run) => run.dir === dir) ?? {};
    if (header) {
      const run = { dir, run: header.id };
      return [
        commandFor('stop', '$(debug-stop) Stop', run),
        commandFor('showResult', '$(sync) Running…', run),
        ...resultCommands(state, results, { title }),
      ];
    }
    const { isTrusted } = vscode.workspace;
    const change = await changeIn(dir);
    const runAll = commandFor(
      'runAll',
      `$(run-all) Run all${isShared ? ` in ${basename(dir)}` : ''}`,
      { dir },
      'Run every task on this prompt',
    );
    const hunt = commandFor(
      'hunt',
      '$(target) Hunt',
      { dir },
      'Let customers try to make the agent break a rule',
    );
    const cover = commandFor(
      'showCoverage',
      'Coverage',
      { dir },
      'Mark the sentences that are tested',
    );
    const covered = marks.of(dir);
    return [
      ...(covered ? coverageCommands(dir, covered) : []),
      ...(isTrusted ? [runAll] : []),
      ...resultCommands(state, results, { title, rerun: isTrusted ? { dir } : undefined }),
      ...(change ? changeCommands(dir, change) : []),
      ...(isTrusted && (hasModel(state.outline) || agent) ? [hunt] : []),
      ...(models && !covered ? [cover] : []),
    ];
  }

  return [
    stores.onDidChange((dir) => changes.delete(dir)),
    ...lensProvider(
      { scheme: 'file' },
      [suites.onDidChange, runs.onDidChange, marks.onDidChange],
      async ({ uri }) => {
        const lenses = suitesUsing(suites, uri).map(async (state, _, all) => {
          const commands = await commandsOn(state, all.length > 1);
          return (await filesOfSuite(state))
            .filter(({ file }) => `${uriOf(state.outline.dir, file)}` === `${uri}`)
            .map(({ part }) => (part ? rangeOf(part.declared) : TOP))
            .flatMap((range) => commands.map((command) => new vscode.CodeLens(range, command)));
        });
        return (await Promise.all(lenses)).flat();
      },
    ),
  ];
}

/** The counts are also the legend of the signs. */
function coverageCommands(dir: string, covered: Covered): vscode.Command[] {
  const counts = Object.entries(SIGNS).flatMap(([status, sign]) => {
    const n = covered.counts[status as keyof typeof SIGNS];
    return n > 0 ? `${sign} ${n} ${status}` : [];
  });
  const title = marked(counts.join(', ') || 'No sentences', covered);
  const mutate = commandFor(
    'mutate',
    'Find unguarded…',
    { dir },
    'Leave sentences out, and see whether a task fails',
  );
  return [
    commandFor('hideCoverage', `${title} $(close)`, { dir }, 'Hide the coverage'),
    ...(vscode.workspace.isTrusted ? [mutate] : []),
  ];
}

function changeCommands(dir: string, change: Change): vscode.Command[] {
  const { verdict, passRate, fixed, broken, edited, pinned } = change;
  if (!passRate) return [];
  const parts = [
    `${pinned ? 'Since the baseline: ' : ''}${showRates(passRate)}`,
    fixed.length > 0 && `${fixed.length} fixed`,
    broken.length > 0 && `${broken.length} broken`,
    VERDICTS[verdict].toLowerCase(),
    edited.length > 0 && `${listOf(edited, 'and')} changed`,
  ];
  const against = pinned ? 'the pinned baseline' : "each task's result before the last edit";
  return [
    commandFor('compare', parts.filter(Boolean).join(', '), { dir }, `Compare with ${against}`),
  ];
}
