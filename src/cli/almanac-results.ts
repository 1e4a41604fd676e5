import { count, inWords } from '../base/text/wording';
import { type LabelSource, SOURCES } from '../formats/almanac/session';
import { TARGETS } from '../metrics/mind/local/targets';
import type { Evaluation, ScoresBySlice } from '../workflows/almanac/evaluate';
import { CONTENTS, METHODS, MIN_EXAMPLES, type Scores } from '../workflows/almanac/scores';
import type { Training } from '../workflows/almanac/train';
import { paint, table } from './output';

const LEGEND = `Labels and actions: accuracy / macro recall, in percent. A dash: no example, or no class with ${MIN_EXAMPLES}.`;

export function showEvaluation(evaluation: Evaluation): string[] {
  const { sessions, byRole, byCondition, model } = evaluation;
  const conditions = Object.entries(byCondition);
  return [
    `${count(sessions, 'session')}. ${showProvenance(evaluation)}`,
    ...(model?.unreadable
      ? [`No label could be read in ${model.unreadable} of ${model.calls - model.failed} replies.`]
      : []),
    ...showSlice('Overall', evaluation),
    ...Object.entries(byRole).flatMap(([role, slice]) => showSlice(`Role ${role}`, slice)),
    ...(conditions.length > 1
      ? conditions.flatMap(([name, slice]) => showSlice(`Condition ${name}`, slice))
      : ['', `The condition is "${conditions[0]?.[0]}" throughout.`]),
    '',
    LEGEND,
    "+labels: given the person's earlier true labels. +profile: given their profile, which only a model reads.",
    ...(['majority', 'previous', ...CONTENTS] as const).map((name) => `${name}: ${METHODS[name]}`),
  ];
}

export function showTraining(training: Training, replaced: boolean): string[] {
  const { sessions, actions, heldOut, out } = training;
  return [
    `${count(sessions, 'session')}, ${count(actions, 'action')}. ${showProvenance(training)}`,
    ...(heldOut
      ? [...showSlice(`Held out by session, in ${heldOut.folds.length} folds`, heldOut), '', LEGEND]
      : ['With one session none can be held out, so these weights are not validated.']),
    '',
    `${replaced ? 'Replaced' : 'Wrote'} ${out}. A suite uses it through "mind.weights" in rehearse.yaml.`,
  ];
}

export function showSources(counts: Partial<Record<LabelSource, number>>): string {
  const parts = Object.entries(counts).map(
    ([source, n]) => `${n} ${SOURCES[source as LabelSource]}`,
  );
  return `Labels: ${parts.join(', ') || 'none'}.`;
}

/** What a set of sessions is, and all that limits the worth of figures from it. */
function showProvenance({ simulated, labelSources }: Evaluation | Training): string {
  return [
    showSources(labelSources),
    simulated > 0 && `The figures draw on ${count(simulated, 'simulated session')}.`,
    labelSources.local && 'The local predictor is being scored against its own labels.',
  ]
    .filter(Boolean)
    .join(' ');
}

function showSlice(title: string, { actions, predictors }: ScoresBySlice): string[] {
  const rows = [
    ['', ...TARGETS.map(inWords), ...CONTENTS],
    ...Object.entries(predictors).map(([name, scores]) => [name, ...cellsOf(scores)]),
  ];
  const heading = paint('bold', `${title}: ${count(actions, 'action')}`);
  return ['', heading, ...table(rows, { figures: true })];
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
