import * as vscode from 'vscode';
import { fingerprint } from '../../base/data/fingerprint';
import { memoize } from '../../base/data/memoize';
import { SetupError } from '../../base/text/setup-error';
import { listOf } from '../../base/text/wording';
import { isOfPrompt } from '../../events/run';
import { showTally } from '../../metrics/breakdown';
import { showRates, VERDICTS } from '../../metrics/compare/wording';
import { listHeaders } from '../../store/runs';
import type { LatestRun } from '../../workflows/compare';
import { lensProvider } from '../lenses/lens-provider';
import { marked } from '../marks';
import type { Panel } from '../panel/panel';
import { chooseSuite } from '../pickers';
import { suitesUsing } from '../prompts';
import { commandFor, register } from '../register-command';
import type { SuiteState, Suites } from '../suites';

const TOP = new vscode.Range(0, 0, 0, 0);

export function activateCompare(suites: Suites, panel: Panel): vscode.Disposable[] {
  // `latest` is replaced whenever the stored runs have been read again, and only then.
  const asked = memoize(
    (_: SuiteState['latest']): { standing?: Promise<LatestRun | undefined> } => ({}),
  );

  async function lensesOf({
    outline: { dir, prompt },
    latest,
  }: SuiteState): Promise<vscode.CodeLens[]> {
    asked(latest).standing ??= suites.read('standing', { dir }).catch(() => undefined);
    const standing = await asked(latest).standing;
    const commands = [
      ...(standing ? standingCommands(dir, standing, standing.prompt !== fingerprint(prompt)) : []),
      ...(vscode.workspace.isTrusted
        ? [commandFor('runAll', '$(run-all) Run all', { dir }, 'Run every task on this prompt')]
        : []),
    ];
    return commands.map((command) => new vscode.CodeLens(TOP, command));
  }

  return [
    ...lensProvider({ scheme: 'file' }, [suites.onDidChange], async ({ uri }) =>
      (await Promise.all(suitesUsing(suites, uri).map(lensesOf))).flat(),
    ),

    register('compare', async (target) => {
      const dir = target.run ? target.dir : (await chooseSuite(suites, target.dir))?.outline.dir;
      if (!dir) return;
      const after = target.run ?? (await listHeaders(dir)).find(isOfPrompt)?.id;
      if (!after)
        throw new SetupError('There is no earlier run of the same tasks to compare with.');
      const comparison = await suites.read('compare', { dir, after });
      await panel.showStored(dir, after, { comparison });
    }),
  ];
}

function standingCommands(
  dir: string,
  { run, offline, isReplay, tally, change }: LatestRun,
  stale: boolean,
): vscode.Command[] {
  const result = marked(
    `${isReplay ? 'Replay' : 'Last run'}: ${showTally(tally)}`,
    { offline, stale },
    'stale',
  );
  const commands = [commandFor('showResult', result, { dir, run })];
  if (!change?.passRate) return commands;
  const { verdict, passRate, fixed, broken, edits } = change;
  const parts = [
    showRates(passRate),
    fixed.length > 0 && `${fixed.length} fixed`,
    broken.length > 0 && `${broken.length} broken`,
    VERDICTS[verdict].toLowerCase(),
    edits.length > 0 &&
      `${listOf(
        edits.map(({ part }) => part),
        'and',
      )} edited too`,
  ];
  return [
    ...commands,
    commandFor(
      'compare',
      parts.filter(Boolean).join(', '),
      { dir, run },
      'Compare with previous run',
    ),
  ];
}
