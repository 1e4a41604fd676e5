import type * as vscode from 'vscode';
import { OFFLINE_NOTICE } from '../../grading/explain';
import { showResults } from '../marks';
import { commandFor, type Target } from '../register-command';
import { type Standing, type SuiteState, worstOf } from '../standing';
import { hasModel } from '../worker/outline';

const ICONS = { passed: '$(pass)', failed: '$(error)', ungraded: '$(question)' };

/** The lens that tells how some results stand and opens the worst, and those that follow from it. */
export function resultCommands(
  { outline }: SuiteState,
  results: readonly Standing[],
  { title, rerun }: { title?: string; rerun?: Target } = {},
): vscode.Command[] {
  const { dir } = outline;
  const worst = worstOf(results);
  if (!worst) return [];
  const offline = results.some((one) => one.offline);
  const tooltip = [
    worst.reason,
    worst.flags?.model && `It was played from the command line, on ${worst.flags.model}.`,
    worst.stale && 'The suite has been edited since.',
    offline && OFFLINE_NOTICE,
  ];
  return [
    commandFor(
      'showResult',
      `${worst.excuse ? '$(circle-slash)' : ICONS[worst.verdict]} ${showResults(results, title)}`,
      { dir, run: worst.run, episode: worst.id },
      tooltip.filter(Boolean).join('\n'),
    ),
    ...(rerun && worst.verdict !== 'passed' && (rerun.task || !worst.excuse)
      ? [
          commandFor(
            'rerunFailed',
            'Rerun failed',
            rerun,
            'Play again each trial that did not pass',
          ),
        ]
      : []),
    ...(offline && !hasModel(outline) ? [commandFor('selectModel', 'Select model', { dir })] : []),
  ];
}
