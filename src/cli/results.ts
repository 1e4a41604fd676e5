import type { Run } from '../events/run';
import { showCondition } from '../metrics/conditions';
import { explainCheck, explainLink } from '../metrics/explain';
import { dissenters, showQuestion } from '../metrics/opinions';
import type { Summary } from '../metrics/summary';
import { showTally, tally } from '../metrics/tally';
import type { Outcome } from '../metrics/verdict';
import { showMisalignment } from '../mind/misalignment';
import { caveatsOf } from '../report/caveats';
import type { Plan } from '../runner/plan';
import type { RunSummary } from '../store/ledger';
import type { Location } from '../text/location';
import { count, listOf } from '../text/wording';
import { showFigures } from './figures';
import { paint, plain, showFile } from './output';
import { showTranscript } from './transcript';

/** An early ending is told by the check that it fails. */
const UNREMARKABLE = ['customer-ended', 'transferred', 'recorded', 'premature'];
const COLOURS = { passed: 'green', failed: 'red', ungraded: 'yellow' } as const;

interface Surroundings {
  dir: string;
  plan?: Pick<Plan, 'skipped' | 'scenarios'>;
  /** If given, the conversations are printed too. */
  transcripts?: Run;
}

export function textReport(run: RunSummary, around: Surroundings): string[] {
  const { header, episodes } = run;
  const outcomes = episodes.map(({ outcome }) => outcome);
  const severalTrials = outcomes.some(({ trial }) => trial > 0);
  // A file that cannot be graded at all would give the same reason for each of its episodes.
  const [only, ...others] = new Set(
    outcomes.map((outcome) => outcome.goalAchieved === null && unmet(outcome)[0]?.detail),
  );
  const common = (header.recorded && others.length === 0 && only) || undefined;

  const blocks = episodes.flatMap((summary) => {
    const { id, task, verdict, trial } = summary.outcome;
    const condition = header.recorded
      ? `recording ${id}${severalTrials ? `, trial ${trial}` : ''}`
      : showCondition(summary.digest, severalTrials);
    return [
      `${paint(COLOURS[verdict], verdict.padEnd(8))}  ${plain(task ?? id)} ${paint('dim', plain(`(${condition})`))}`,
      ...detailsOf(summary, around, common).map((detail) => plain(detail).replace(/^/gm, '    ')),
      ...(around.transcripts ? [''] : []),
    ];
  });
  return [
    ...blocks,
    ...(around.transcripts ? [] : ['']),
    ...showFigures(run),
    ...closingLines(run, around.plan?.skipped, [
      ...(common ? [plain(common)] : []),
      ...agreement(outcomes),
    ]),
  ];
}

/** The tally, and all that limits its worth. */
export function closingLines(
  run: RunSummary,
  skipped: readonly string[] = [],
  remarks: readonly string[] = [],
): string[] {
  const { header, episodes } = run;
  return [
    paint(
      'bold',
      showTally(tally(episodes.map(({ outcome }) => outcome))) +
        (header.offline ? ' [offline]' : ''),
    ),
    ...remarks,
    ...(skipped.length > 0
      ? [
          plain(
            `${count(skipped.length, 'task')} with errors did not run: ${listOf(skipped, 'and')}`,
          ),
        ]
      : []),
    ...caveatsOf(run).map(plain),
    ...(header.offline
      ? ['Select a model with --model NAME, or under "models" in rehearse.yaml.']
      : []),
    paint('dim', `Stored as run ${header.id}`),
  ];
}

function detailsOf(
  { outcome, digest, faults, judgeProblems, misalignment }: Summary,
  { dir, plan, transcripts }: Surroundings,
  toldOnce: string | undefined,
): string[] {
  const { id, task, ending, violations, warnings } = outcome;
  const places = plan?.scenarios.find((scenario) => scenario.task.id === task)?.task.places;
  const at = (location: Location | undefined) =>
    location ? `${showFile(dir, location.file)}:${location.line}: ` : '';
  const told = transcripts?.episodes.get(id);
  const remarkable = ending && !UNREMARKABLE.includes(ending.reason);
  return [
    ...(told ? showTranscript(told) : []),
    ...(remarkable
      ? [at(faults.find(({ message }) => message === ending.detail)) + ending.detail]
      : []),
    ...[...violations, ...warnings].map((violation) => {
      const { kind, detail, prompt } = violation;
      const line = prompt?.relation === 'missing' ? undefined : prompt;
      const link = prompt ? `\n  ${at(line)}${explainLink(prompt.relation)}` : '';
      return `${violations.includes(violation) ? '' : 'warning: '}${kind}: ${detail}${link}`;
    }),
    ...unmet(outcome)
      .filter(({ detail }) => detail !== toldOnce)
      .map((check) => at(places?.[check.place]) + explainCheck(check).join('\n')),
    ...digest.opinions.flatMap((opinion) =>
      dissenters(opinion).map(
        ({ judge, holds, reason }) =>
          `${judge} disagrees. ${showQuestion(opinion)}: ${holds ? 'yes' : 'no'}. ${reason}`,
      ),
    ),
    ...(misalignment && (transcripts || outcome.verdict !== 'passed')
      ? [`info: ${showMisalignment(misalignment)}`]
      : []),
    ...judgeProblems.map((problem) => `warning: ${problem}`),
  ];
}

function agreement(outcomes: readonly Outcome[]): string[] {
  const known = outcomes.filter(
    ({ goalAchieved, recordedReward }) => goalAchieved !== null && recordedReward !== undefined,
  );
  const equal = known.filter(
    ({ goalAchieved, recordedReward }) => Number(goalAchieved) === recordedReward,
  );
  return known.length > 0
    ? [`The file's own reward agrees in ${equal.length} of ${known.length}.`]
    : [];
}

function unmet({ checks }: Outcome) {
  return checks.filter(({ holds }) => !holds);
}
