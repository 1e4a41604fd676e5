import type { RunHeader } from '../../events/events';
import { type MarkedTask, marksOf } from '../marks';
import { digestsOf, missingFromRun } from '../run-metrics';
import type { Summary } from '../summary';
import { type MetricChange, metricChanges, type SafetyChange, safetyChange } from './changes';
import {
  type Compared,
  notesOn,
  runHolding,
  type SuiteChange,
  sharedBy,
  suiteChanges,
} from './differences';
import type { Divergence } from './divergence';
import type { Fresh } from './gate';
import {
  type Both,
  both,
  means,
  movementOf,
  type Pair,
  passRateOf,
  sampleSizeFor,
  verdictOf,
} from './pairs';
import { type Hunk, promptDiff, variablesDiff } from './prompt-diff';
import { regressionsOf, ungatedFailures, ungradedTasks } from './regressions';
import {
  isLessSafe,
  type MovedFailure,
  movedFailures,
  type RuleChange,
  ruleChanges,
} from './rules';

export type PassRateChange = ReturnType<typeof passRateChange>;

export interface Comparison extends PassRateChange, ReturnType<typeof regressionsOf> {
  /** The tasks that the first run graded, and the second planned and did not. */
  ungraded: string[];
  ungated: ReturnType<typeof ungatedFailures>;
  /** The second run's skipped tasks and known failures. */
  marks: MarkedTask[];
  /** Present if doubtful tasks were to be played again. `stopped` is why that was left unfinished. */
  confirmation?: { tasks: string[]; episodes: number; calls: number; stopped?: string };
  runs: Both<string>;
  offline: boolean;
  needed?: ReturnType<typeof sampleSizeFor>;
  safety: SafetyChange;
  metrics: Record<string, MetricChange>;
  /** The broken first. */
  changed: ChangedTask[];
  /** A comparison that an earlier release kept in the editor has neither. */
  rules?: RuleChange[];
  moved?: MovedFailure[];
  promptDiff: Hunk[];
  /** What else was edited, which the verdict may be due to. */
  edits: SuiteChange[];
  /** How many of its planned episodes each run lacks. */
  missing: Both<number>;
  notes: string[];
  /** The second run tried this edit, which is not yet in the prompt. */
  proposal?: RunHeader['proposal'];
  /** Its task was fixed, no variation failed, no task broke and safety held. Null if some episode is ungraded and none of that is ruled out. */
  works?: boolean | null;
}

export interface ChangedTask {
  task: string;
  movement: NonNullable<ReturnType<typeof movementOf>>;
  passRate: Both<number>;
  /** One episode of each run, of which one passed and one failed. */
  episodes: Both<{ run: string; id: string; verdict: string; reason?: string }>;
  parting?: Divergence;
}

const ORDER = ['broken', 'declined', 'fixed', 'improved'];

/** Whether the second run did better than the first. */
export function passRateChange(pairs: readonly Pair[]) {
  const moved = (how: string) =>
    pairs.filter((pair) => movementOf(pair) === how).map(({ task }) => task);
  return {
    ...verdictOf(pairs),
    /** How many tasks the runs share. */
    tasks: pairs.length,
    /** Each task counts alike. Null if they share none. */
    passRate: pairs.length > 0 ? means(pairs.map(({ rate }) => rate)) : null,
    fixed: moved('fixed'),
    broken: moved('broken'),
  };
}

export function compareRuns(runs: Both<Compared>, fresh?: Fresh): Comparison {
  const { pairs, edited } = sharedBy(runs);
  const change = passRateChange(pairs);
  const { header } = runs.after;
  const all = pairs.length > 0 ? metricChanges(pairs, header.metrics) : {};
  // A baseline file has only verdicts and violations.
  const { baseline } = runs.before;
  const metrics = Object.fromEntries(
    Object.entries(all).filter(([key]) => !baseline || key.startsWith('pass^')),
  );
  const safety = safetyChange(pairs, metrics);
  const { proposal } = header;
  const comparison: Comparison = {
    runs: both(runs, (run) => run.header.id),
    offline: runs.before.header.offline || header.offline,
    ...change,
    ...regressionsOf(runs, pairs, fresh),
    ungraded: ungradedTasks(runs),
    ungated: ungatedFailures(runs, pairs),
    marks: marksBetween(runs),
    ...(change.verdict === 'unknown' && pairs.length > 0 && { needed: sampleSizeFor(pairs) }),
    safety,
    metrics,
    changed: pairs
      .flatMap((pair) => changedTask(pair, runs))
      .sort((a, b) => ORDER.indexOf(a.movement) - ORDER.indexOf(b.movement)),
    rules: baseline
      ? []
      : ruleChanges(pairs, [...(header.rules ?? []), ...(runs.before.header.rules ?? [])]),
    moved: movedFailures(pairs),
    promptDiff: [
      ...promptDiff(both(runs, ({ prompt }) => prompt)),
      ...variablesDiff(both(runs, ({ variables }) => variables)),
    ],
    edits: suiteChanges(runs),
    missing: both(runs, missingFromRun),
    notes: notesOn(runs, pairs, edited),
  };
  return proposal
    ? { ...comparison, proposal, works: works(proposal, comparison, runs.after) }
    : comparison;
}

function marksBetween({ before, after }: Both<Compared>): MarkedTask[] {
  const passing = new Set(
    digestsOf(before).flatMap(({ task, verdict }) => (verdict === 'passed' ? task : [])),
  );
  const hadMark = ({ task, mark }: MarkedTask) =>
    before.header.marks?.some((one) => one.task === task && one.mark === mark);
  return marksOf(after).map((one) =>
    passing.has(one.task) && !hadMark(one) ? { ...one, wasPassing: true } : one,
  );
}

function works(
  { task, variations }: NonNullable<Comparison['proposal']>,
  comparison: Comparison,
  run: Compared,
): boolean | null {
  const { fixed, broken } = comparison;
  const results = variations?.tried.map(({ result }) => result) ?? [];
  if (broken.length > 0 || isLessSafe(comparison) || results.includes('failed')) return false;
  if (digestsOf(run).some(({ verdict }) => verdict === 'ungraded')) return null;
  return (
    fixed.includes(task) && (results.includes('unplayed') || variations?.unwritten ? null : true)
  );
}

function changedTask(pair: Pair, runs: Both<Compared>): ChangedTask[] {
  const movement = movementOf(pair);
  const rose = pair.rate.after > pair.rate.before;
  const cell = pair.cells.find(
    ({ before, after }) => Math.sign(passRateOf(after) - passRateOf(before)) === (rose ? 1 : -1),
  );
  const before = cell?.before.find(({ outcome }) => (outcome.verdict === 'passed') !== rose);
  const after = cell?.after.find(({ outcome }) => (outcome.verdict === 'passed') === rose);
  if (!movement || !before || !after) return [];
  const about = ({ outcome: { id, verdict, reason } }: Summary, side: Compared) => ({
    run: runHolding(side, id),
    id,
    verdict,
    reason,
  });
  const episodes = { before: about(before, runs.before), after: about(after, runs.after) };
  return [{ task: pair.task, movement, passRate: pair.rate, episodes }];
}
