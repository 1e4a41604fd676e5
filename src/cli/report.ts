import { asText } from '../data/json';
import type { EpisodeEvent } from '../events/events';
import { eventsOf, faultsOf, type Run } from '../events/run';
import { explainCheck, explainLink, OFFLINE_NOTICE, showCall } from '../metrics/explain';
import { metricsOf, showTally, tally } from '../metrics/tally';
import { type Outcome, outcomeOf } from '../metrics/verdict';
import { OFFLINE } from '../models/endpoints';
import type { Plan } from '../runner/plan';
import type { Location } from '../text/location';
import { count, excerpt, listOf } from '../text/wording';
import { EXIT } from './exit-codes';
import { paint, plain, showFile } from './output';

/** An early ending is told by the check that it fails. */
const UNREMARKABLE = ['customer-ended', 'transferred', 'recorded', 'premature'];
const COLOURS = { passed: 'green', failed: 'red', ungraded: 'yellow' } as const;

export function exitCodeOf({ episodes }: Run, badInput: boolean): number {
  const { failed, ungraded } = tally([...episodes.values()].map(outcomeOf));
  if (failed > 0) return EXIT.failed;
  if (badInput) return EXIT.badInput;
  return ungraded > 0 ? EXIT.ungraded : EXIT.passed;
}

export function jsonReport({ header, episodes }: Run, plan: Pick<Plan, 'skipped' | 'findings'>) {
  const outcomes = [...episodes.values()].map(outcomeOf);
  const faults = new Map(
    [...episodes.values()].flatMap(faultsOf).map((fault) => [JSON.stringify(fault), fault]),
  );
  return {
    run: header.id,
    offline: header.offline,
    episodes: outcomes,
    metrics: metricsOf(outcomes),
    summary: tally(outcomes),
    skipped: plan.skipped,
    findings: [...plan.findings, ...faults.values()],
  };
}

export function textReport(
  { header, episodes }: Run,
  {
    dir,
    plan,
    transcript,
  }: { dir: string; plan?: Pick<Plan, 'skipped' | 'scenarios'>; transcript?: boolean },
): string[] {
  const places = new Map(plan?.scenarios.map(({ task }) => [task.id, task.places]));
  const at = (location: Location | undefined) =>
    location ? `${showFile(dir, location.file)}:${location.line}: ` : '';
  const graded = [...episodes.values()].map((episode) => ({
    episode,
    outcome: outcomeOf(episode),
  }));
  const severalTrials = graded.some(({ outcome }) => outcome.trial > 0);

  // A file that cannot be graded at all would give the same reason for each of its episodes.
  const [only, ...others] = new Set(
    graded.map(({ outcome }) => outcome.goalAchieved === null && unmet(outcome)[0]?.detail),
  );
  const common = header.recorded && others.length === 0 ? only : undefined;

  const blocks = graded.flatMap(({ episode, outcome }) => {
    const { id, verdict, persona, trial, ending } = outcome;
    const task = outcome.task ?? id;
    const condition = [
      header.recorded ? `recording ${id}` : `persona ${persona}`,
      ...(severalTrials ? [`trial ${trial}`] : []),
    ].join(', ');
    const remarkable = ending && !UNREMARKABLE.includes(ending.reason);
    const details = [
      ...(transcript ? episode.events.flatMap(showEvent) : []),
      ...(remarkable ? [at(eventsOf(episode.events, 'ended')[0]?.finding) + ending.detail] : []),
      ...[...outcome.violations, ...outcome.warnings].map((violation) => {
        const { kind, detail, prompt } = violation;
        const link = prompt ? `\n  ${at(prompt)}${explainLink(prompt.relation)}` : '';
        return `${outcome.violations.includes(violation) ? '' : 'warning: '}${kind}: ${detail}${link}`;
      }),
      ...unmet(outcome)
        .filter(({ detail }) => detail !== common)
        .map((check) => at(places.get(task)?.[check.place]) + explainCheck(check).join('\n')),
    ];
    return [
      `${paint(COLOURS[verdict], verdict.padEnd(8))}  ${plain(task)} ${paint('dim', plain(`(${condition})`))}`,
      ...details.map((detail) => plain(detail).replace(/^/gm, '    ')),
      ...(transcript ? [''] : []),
    ];
  });
  const skipped = plan?.skipped ?? [];
  return [
    ...blocks,
    ...(transcript ? [] : ['']),
    paint(
      'bold',
      showTally(tally(graded.map(({ outcome }) => outcome))) + (header.offline ? ' [offline]' : ''),
    ),
    ...(common ? [plain(common)] : []),
    ...agreement(graded.map(({ outcome }) => outcome)),
    ...(skipped.length > 0
      ? [
          plain(
            `${count(skipped.length, 'task')} with errors did not run: ${listOf(skipped, 'and')}`,
          ),
        ]
      : []),
    ...(header.offline
      ? [
          `Offline: ${OFFLINE_NOTICE}`,
          'Select a model with --model NAME, or under "models" in rehearse.yaml.',
        ]
      : []),
    ...(!header.offline && header.models.user === OFFLINE
      ? ['The customer was the offline stand-in.']
      : []),
    paint('dim', `Stored as run ${header.id}`),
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

function showEvent(event: EpisodeEvent): string[] {
  if (event.type === 'discarded') return [`(discarded) ${excerpt(event.text)} [${event.reason}]`];
  if (event.type !== 'message' && event.type !== 'result') return [];
  const who = event.by === 'agent' ? 'Agent   ' : 'Customer';
  if (event.type === 'message')
    return event.said ? [`${who}  ${event.said.replaceAll('\n', `\n${' '.repeat(10)}`)}`] : [];
  return [
    `${who}  > ${showCall(event)} ${event.ok ? '=>' : 'failed:'} ${excerpt(asText(event.output))}`,
  ];
}
