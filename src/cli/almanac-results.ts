import { count, inWords } from '../base/text/wording';
import {
  countSimulated,
  countSources,
  type LabelSource,
  type Session,
  SOURCES,
} from '../formats/almanac/session';
import { TARGETS } from '../metrics/mind/local/targets';
import type { ScoresBySlice } from '../workflows/almanac/evaluate';
import { CONTENTS, MIN_EXAMPLES, type Scores } from '../workflows/almanac/scores';
import { EXIT } from './exit-codes';
import { table } from './layout';
import { paint, printJson, printProgress, printResult } from './output';

export const LEGEND = `Labels and actions: accuracy / macro recall, in percent. A dash: no example, or no class with ${MIN_EXAMPLES}.`;

/** Prints a command's result in the form that was asked for, and exits as `score` does if some input was left out. */
export function finish<Document extends { problems: readonly string[] }>(
  document: Document,
  lines: readonly string[],
  json: boolean | undefined,
): number {
  for (const problem of document.problems) printProgress(problem);
  if (json) printJson(document);
  else printResult(lines);
  return document.problems.length > 0 ? EXIT.badInput : EXIT.passed;
}

export function showSources(counts: Partial<Record<LabelSource, number>>): string {
  const parts = Object.entries(counts).map(
    ([source, n]) => `${n} ${SOURCES[source as LabelSource]}`,
  );
  return `Labels: ${parts.join(', ') || 'none'}.`;
}

/** What a set of sessions is, and all that limits the worth of figures from it. */
export function showProvenance(sessions: readonly Session[]): string {
  const [simulated, sources] = [countSimulated(sessions), countSources(sessions)];
  return [
    showSources(sources),
    simulated > 0 && `The figures draw on ${count(simulated, 'simulated session')}.`,
    sources.local && 'The local predictor is being scored against its own labels.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function showSlice(title: string, { actions, predictors }: ScoresBySlice): string[] {
  const rows = [
    ['', ...TARGETS.map(inWords), ...CONTENTS],
    ...Object.entries(predictors).map(([name, scores]) => [name, ...cellsOf(scores)]),
  ];
  return [
    '',
    paint('bold', `${title}: ${count(actions, 'action')}`),
    ...table(rows, { figures: true }),
  ];
}

function cellsOf(scores: Scores): string[] {
  const percent = (share: number | null) =>
    (share === null ? '-' : (100 * share).toFixed(0)).padStart(3);
  return [
    ...TARGETS.map(
      (target) => `${percent(scores[target].accuracy)} /${percent(scores[target].macroRecall)}`,
    ),
    ...CONTENTS.map((content) => scores[content].similarity?.toFixed(2) ?? '-'),
  ];
}
