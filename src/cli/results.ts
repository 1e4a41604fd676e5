import { groupBy } from '../base/data/collections';
import type { Location } from '../base/text/finding';
import { count, excerpt, listOf } from '../base/text/wording';
import type { Violation } from '../events/readings';
import type { Run } from '../events/run';
import { showModelUse, showRunTally } from '../formats/reports/contents';
import { explainCheck, explainLink } from '../grading/explain';
import { causesOf, gridOf, showRate } from '../metrics/breakdown';
import { entryOf, showInterval, showValue } from '../metrics/catalogue';
import { caveatsOf } from '../metrics/caveats';
import { showCondition } from '../metrics/conditions';
import type { RunSummary } from '../metrics/ledger';
import { knownFailureOf } from '../metrics/marks';
import { type Misalignment, showMisalignment } from '../metrics/mind/misalignment';
import { recurringIn, showRecurring } from '../metrics/mind/recurring';
import { type RuleCount, ruleCountsOf, showRuleCount } from '../metrics/rule-counts';
import { digestsOf, gateOfRun, metricsOfRun, missedBesideGate } from '../metrics/run-metrics';
import { rulingsOf, type Summary } from '../metrics/summary';
import { showMissedThreshold } from '../metrics/thresholds';
import type { Outcome } from '../metrics/verdict';
import { ownAgentOf } from '../models/endpoints';
import type { Plan } from '../runner/plan';
import { readRun } from '../store/runs';
import { type Line, paint, showFile, showRunCommand, spaced, table } from './output';
import { showTranscript } from './transcript';

/** An early ending is told by the check that it fails. */
const UNREMARKABLE = ['customer-ended', 'transferred', 'recorded', 'premature'];
const MAX_RECURRING = 10;
export const VERDICT_COLOURS = { passed: 'green', failed: 'red', ungraded: 'yellow' } as const;

interface ReportOptions {
  dir: string;
  plan?: Pick<Plan, 'skipped' | 'scenarios'>;
  /** The tasks that did not run. Default: the plan's. */
  skipped?: readonly string[];
  /** The table of metrics is wanted. */
  metrics?: boolean;
  /** If given, the conversations are printed too. */
  transcripts?: Run;
  /** Stands after the episodes, or in their place if it is to be `brief`. */
  triage?: readonly string[];
  brief?: boolean;
}

/** A run that has just been stored, with its conversations if they are wanted. */
export async function showRun(run: RunSummary, options: ReportOptions & { transcript?: boolean }) {
  const transcripts = options.transcript ? await readRun(options.dir, run.header.id) : undefined;
  return textReport(run, { ...options, transcripts });
}

export function textReport(run: RunSummary, options: ReportOptions): string[] {
  const { header, episodes } = run;
  const outcomes = episodes.map(({ outcome }) => outcome);
  const severalTrials = outcomes.some(({ trial }) => trial > 0);
  // A file that cannot be graded at all would give the same reason for each of its episodes.
  const [only, ...others] = new Set(
    outcomes.map((outcome) => outcome.goalAchieved === null && unmet(outcome)[0]?.detail),
  );
  const sharedReason = (header.recorded && others.length === 0 && only) || undefined;

  const blocks = (options.brief ? [] : episodes).map((summary) => {
    const { id, task, verdict, trial } = summary.outcome;
    const condition = header.recorded
      ? `recording ${id}${severalTrials ? `, trial ${trial}` : ''}`
      : showCondition(summary.digest, severalTrials);
    const isKnown = verdict === 'failed' && knownFailureOf(run, task);
    return [
      `${paint(isKnown ? 'yellow' : VERDICT_COLOURS[verdict], verdict.padEnd(8))}  ${task ?? id} ${paint('dim', `(${condition}${isKnown ? ', known failure' : ''})`)}`,
      ...detailsOf(summary, options, sharedReason, header.offline).map((detail) =>
        detail.replace(/^/gm, '    '),
      ),
    ];
  });
  return spaced([
    ...(options.transcripts ? blocks : [blocks.flat()]),
    options.triage ?? [],
    showMisunderstandings(run, options.dir),
    showRules(run),
    options.metrics ? [...showMetrics(run), ...showMissedThresholds(run)] : [],
    closingLines(run, options, [!options.brief && sharedReason, rewardAgreement(outcomes)]),
  ]);
}

/** A sweep has too many episodes to list, so they are told by condition and by cause. */
export function sweepReport(run: RunSummary, options: ReportOptions): string[] {
  const digests = run.episodes.map(({ digest }) => digest);
  const { columns, rows } = gridOf(digests);
  const modalities = columns.map(({ modality }) => modality);
  const passRates = [
    ['Pass rate', ...modalities.map((name, at) => (name === modalities[at - 1] ? '' : name))],
    ['injection', ...columns.map(({ injection }) => injection)],
    ...rows.map(({ persona, cells }) => [persona, ...cells.map(showRate)]),
  ];
  const causes = causesOf(digests).flatMap(
    ({ cause, verdict, digests: [first, ...more], tasks }) => {
      const reason = run.episodes.find(({ digest }) => digest === first)?.outcome.reason ?? '';
      return [
        `${paint(verdict === 'failed' ? 'red' : 'yellow', `${more.length + 1} ${verdict}`)}: ${cause}`,
        `    in ${listOf(tasks, 'and')}`,
        paint('dim', `    ${first?.id}: ${excerpt(reason, 300)}`),
      ];
    },
  );
  return spaced([
    table(passRates, { gap: '   ' }),
    causes,
    showMisunderstandings(run, options.dir),
    showRules(run),
    options.metrics ? showMetrics(run) : [],
    [...showMissedThresholds(run), ...closingLines(run, options)],
  ]);
}

export function showMisunderstandings(run: RunSummary, dir: string): string[] {
  const lines = recurringIn(digestsOf(run))
    .slice(0, MAX_RECURRING)
    .flatMap((group) => [
      `  ${showRecurring(group)}, such as ${group.episodes[0]}`,
      ...showSentence(group.prompt, dir).map((line) => `    ${line}`),
    ]);
  return lines.length > 0 ? ['Misunderstandings that recur', ...lines] : [];
}

export function showSentence(prompt: Misalignment['prompt'], dir: string): string[] {
  if (!prompt) return [];
  const { quote, file, line, missing } = prompt;
  const place = file
    ? `${showFile(dir, file)}:${line}`
    : missing
      ? 'The prompt does not say'
      : 'The prompt says';
  return [`${place}: ${excerpt(quote, 300)}`];
}

/** Only the rules that need a look get a line of their own. */
function showRules(run: RunSummary): string[] {
  const counts = ruleCountsOf(run);
  const named = (lead: string, own: readonly RuleCount[], show: (one: RuleCount) => string) =>
    own.length > 0 ? [paint('dim', `${lead}: ${own.map(show).join(', ')}`)] : [];
  const whyUnread = ({ id }: RuleCount) => {
    const first = run.episodes
      .find(({ digest }) => digest.rules?.[id] === 'unread')
      ?.readings.find((one) => one.question === 'rule' && one.rule === id);
    return first ? `. ${excerpt(first.why ?? '', 300)}` : '';
  };
  const quiet = counts.filter(({ broken, unread }) => broken + unread === 0);
  // With no reader, dozens are unread for the one reason.
  const unread = counts.filter((one) => one.unread > 0 && one.applied === 0);
  const alike = [...groupBy(unread, whyUnread)].filter(([, own]) => own.length > 1);
  const told = [...quiet, ...alike.flatMap(([, own]) => own)];
  return [
    ...counts.flatMap((one) =>
      told.includes(one) ? [] : `Rule ${one.id}: ${showRuleCount(one)}${whyUnread(one)}`,
    ),
    ...alike.map(
      ([why, own]) =>
        `Rules ${listOf(
          own.map(({ id }) => id),
          'and',
        )}: unread${why}`,
    ),
    ...named(
      'Rules that held (episodes)',
      quiet.filter(({ applied }) => applied > 0),
      ({ id, applied }) => `${id} (${applied})`,
    ),
    ...named(
      'Rules that never applied',
      quiet.filter(({ applied }) => applied === 0),
      ({ id }) => id,
    ),
  ];
}

/** The tally, all that limits its worth, and what to do next. */
function closingLines(
  run: RunSummary,
  { dir, plan, skipped = plan?.skipped ?? [] }: ReportOptions,
  remarks: readonly Line[] = [],
): Line[] {
  const { header, episodes } = run;
  const next = nextStep(run, dir);
  return [
    ...gateOfRun(run).map(({ holds, message }) =>
      paint(holds ? 'green' : 'red', `Gate: ${message}`),
    ),
    paint('bold', showRunTally(run) + (header.offline ? ' [offline]' : '')),
    ...remarks,
    skipped.length > 0 &&
      `${count(skipped.length, 'task')} with errors did not run: ${listOf(skipped, 'and')}`,
    ...caveatsOf(run),
    paint('dim', `Stored as run ${header.id}`),
    next && `Next: ${next}`,
    episodes.some(({ outcome }) => outcome.verdict === 'failed') &&
      paint('dim', 'If a verdict is wrong, see rehearse overrule --help'),
  ];
}

function nextStep({ header, episodes }: RunSummary, dir: string): Line {
  const onRun = (command: string) => showRunCommand(dir, command, header.id);
  if (header.offline)
    return 'Select a model with --model NAME, or under "models" in rehearse.yaml.';
  const canBlame = !header.recorded && ownAgentOf(header.models)?.uses_prompt !== false;
  if (canBlame && episodes.some(({ outcome }) => outcome.violations.length > 0))
    return `find the sentence that causes this, with ${onRun('blame')}`;
  if (episodes.some(({ outcome }) => outcome.verdict !== 'passed'))
    return `read the conversations, with ${onRun('report')} --out run.html`;
  const isFirstTry = episodes.every(({ outcome }) => outcome.trial === 0);
  const isPlainRun = !header.recorded && !header.replay && !header.sweep;
  return isFirstTry && isPlainRun && 'one pass may be luck, so try --trials 5, or --persona hard';
}

function detailsOf(
  summary: Summary,
  { dir, plan, transcripts }: ReportOptions,
  sharedReason: string | undefined,
  offline: boolean,
): string[] {
  const { outcome, faults, judgeProblems, misalignment } = summary;
  const { id, task, ending, violations, warnings } = outcome;
  const places = plan?.scenarios.find((scenario) => scenario.task.id === task)?.task.places;
  const at = (location: Location | undefined) =>
    location ? `${showFile(dir, location.file)}:${location.line}: ` : '';
  const told = transcripts?.episodes.get(id);
  const remarkable = ending && !UNREMARKABLE.includes(ending.reason);
  const showViolation = ({ kind, detail, prompt }: Violation) => {
    const line = prompt?.relation === 'missing' ? undefined : prompt;
    const about =
      line?.relation === 'quoted'
        ? excerpt(line.quote, 300)
        : prompt && explainLink(prompt.relation);
    return `${kind}: ${detail}${about ? `\n  ${at(line)}${about}` : ''}`;
  };
  const lines = [
    ...(told ? showTranscript(told) : []),
    ...(remarkable
      ? [at(faults.find(({ message }) => message === ending.detail)) + ending.detail]
      : []),
    ...violations.map(showViolation),
    ...(offline && violations.some(({ kind }) => kind === 'broken-rule')
      ? ["The stand-in makes only the task's calls. If the rule needs another, add it to the task."]
      : []),
    ...warnings.map((warning) => `warning: ${showViolation(warning)}`),
    ...unmet(outcome)
      .filter(
        ({ detail }) => detail !== sharedReason && !violations.some((one) => one.detail === detail),
      )
      .map((check) => at(places?.[check.place]) + explainCheck(check).join('\n')),
    ...(misalignment && transcripts ? [`info: ${showMisalignment(misalignment)}`] : []),
    ...judgeProblems.map((problem) => `warning: ${problem}`),
  ];
  // A statement that simply holds is no news, unless the whole story is wanted.
  const held = outcome.checks.filter(
    ({ holds, applies }) => holds && (applies !== false || offline),
  );
  const isNew = (text: string) =>
    text !== sharedReason && !lines.some((line) => line.includes(text));
  const isQuiet = (text: string) => !transcripts && held.some(({ detail }) => detail === text);
  const more = [outcome.reason ?? [], rulingsOf(summary)].flat();
  return [...lines, ...new Set(more.filter((text) => isNew(text) && !isQuiet(text)))];
}

function rewardAgreement(outcomes: readonly Outcome[]): Line {
  const known = outcomes.filter(
    (one) => one.goalAchieved !== null && one.recordedReward !== undefined,
  );
  const equal = known.filter((one) => Number(one.goalAchieved) === one.recordedReward);
  return known.length > 0 && `The file's own reward agrees in ${equal.length} of ${known.length}.`;
}

function unmet({ checks }: Outcome) {
  return checks.filter(({ holds }) => !holds);
}

function showMissedThresholds(run: RunSummary): string[] {
  return missedBesideGate(run).map((miss) => paint('yellow', showMissedThreshold(miss)));
}

/** A small run leaves most metrics without a value, so those share one line. */
function showMetrics(run: RunSummary): string[] {
  const entries = Object.entries(metricsOfRun(run));
  const rows = entries
    .filter(([, { value }]) => value !== null)
    .map(([key, { value, n, unclear, interval }]) => {
      const about = [
        `n = ${n}`,
        unclear && `${unclear} unclear`,
        interval && `95% interval ${showInterval(interval)}`,
      ];
      return `${metricLabel(key)} ${showValue(value).padStart(5)}  ${paint('dim', about.filter(Boolean).join(', '))}`;
    });
  const empty = entries.filter(([, { value }]) => value === null);
  const reasons = [...groupBy(empty, ([, { reason = '' }]) => reason)].map(
    ([reason, group]) =>
      `${group.map(([key]) => key).join(', ')} (${reason.replace(/^./, (letter) => letter.toLowerCase())})`,
  );
  if (empty.length > 0) rows.push(paint('dim', `No value: ${reasons.join('; ')}`));
  return [...rows, ...showModelUse(run)];
}

/** A metric's key and name, as two columns. */
export function metricLabel(key: string): string {
  return `${key.padEnd(8)} ${entryOf(key).name.padEnd(28)}`;
}
