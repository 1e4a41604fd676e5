import type { RunHeader } from '../../events/events';
import { missingFromRun } from '../run-metrics';
import { type MetricChange, metricChanges, type SafetyChange, safetyChange } from './changes';
import { type Compared, notesOn, type SuiteChange, sharedBy, suiteChanges } from './differences';
import { type Needed, neededFor } from './needed';
import {
  type Both,
  both,
  type Direction,
  mean,
  movementOf,
  type Pair,
  passRateOf,
  verdictOf,
} from './pairs';
import type { Parting } from './parting';
import { type Hunk, promptDiff, variablesDiff } from './prompt-diff';

/** Whether the second run did better than the first. */
export interface Judgement {
  verdict: Direction;
  p: number;
  /** How many tasks the runs share. */
  tasks: number;
  /** Each task counts alike. Null if they share none. */
  passRate: Both<number> | null;
  fixed: string[];
  broken: string[];
}

export interface Comparison extends Judgement {
  runs: Both<string>;
  offline: boolean;
  needed?: Needed;
  safety: SafetyChange;
  metrics: Record<string, MetricChange>;
  /** The broken first. */
  changed: ChangedTask[];
  promptDiff: Hunk[];
  /** What else was edited, which the verdict may be due to. */
  edits: SuiteChange[];
  /** How many of its planned episodes each run lacks. */
  missing: Both<number>;
  notes: string[];
  /** The second run tried this edit, which is not yet in the prompt. */
  proposal?: RunHeader['proposal'];
  /** Its task was fixed, none broke and safety held. Null if some episode is ungraded and none of that is ruled out. */
  works?: boolean | null;
}

export interface ChangedTask {
  task: string;
  movement: NonNullable<ReturnType<typeof movementOf>>;
  passRate: Both<number>;
  /** One episode of each run, of which one passed and one failed. */
  episodes: Both<{ id: string; verdict: string; reason?: string }>;
  parting?: Parting;
}

const ORDER = ['broken', 'declined', 'fixed', 'improved'];

export function judgementOf(pairs: readonly Pair[]): Judgement {
  const moved = (how: string) =>
    pairs.filter((pair) => movementOf(pair) === how).map(({ task }) => task);
  const rate = (side: keyof Pair['rate']) => mean(pairs.map((pair) => pair.rate[side]));
  return {
    ...verdictOf(pairs),
    tasks: pairs.length,
    passRate: pairs.length > 0 ? { before: rate('before'), after: rate('after') } : null,
    fixed: moved('fixed'),
    broken: moved('broken'),
  };
}

export function compareRuns(runs: Both<Compared>): Comparison {
  const { pairs, edited } = sharedBy(runs);
  const judgement = judgementOf(pairs);
  const { header } = runs.after;
  const metrics = pairs.length > 0 ? metricChanges(pairs, header.metrics) : {};
  const safety = safetyChange(pairs, metrics);
  const { proposal } = header;
  return {
    runs: both(runs, (run) => run.header.id),
    offline: runs.before.header.offline || header.offline,
    ...judgement,
    ...(judgement.verdict === 'unknown' && pairs.length > 0 && { needed: neededFor(pairs) }),
    safety,
    metrics,
    changed: pairs
      .flatMap(changedTask)
      .sort((a, b) => ORDER.indexOf(a.movement) - ORDER.indexOf(b.movement)),
    promptDiff: [
      ...promptDiff(both(runs, ({ prompt }) => prompt)),
      ...variablesDiff(both(runs, ({ variables }) => variables)),
    ],
    edits: suiteChanges(runs),
    missing: both(runs, missingFromRun),
    notes: notesOn(runs, pairs, edited),
    ...(proposal && { proposal, works: works(proposal.task, judgement, safety, runs.after) }),
  };
}

function works(
  task: string,
  { fixed, broken }: Judgement,
  { fell }: SafetyChange,
  { episodes }: Compared,
): boolean | null {
  if (broken.length > 0 || fell) return false;
  return episodes.some(({ digest }) => digest.verdict === 'ungraded') ? null : fixed.includes(task);
}

function changedTask(pair: Pair): ChangedTask[] {
  const movement = movementOf(pair);
  const rose = pair.rate.after > pair.rate.before;
  const cell = pair.cells.find(
    ({ before, after }) => Math.sign(passRateOf(after) - passRateOf(before)) === (rose ? 1 : -1),
  );
  const before = cell?.before.find(({ outcome }) => (outcome.verdict === 'passed') !== rose);
  const after = cell?.after.find(({ outcome }) => (outcome.verdict === 'passed') === rose);
  if (!movement || !before || !after) return [];
  const episodes = both({ before, after }, ({ outcome: { id, verdict, reason } }) => ({
    id,
    verdict,
    reason,
  }));
  return [{ task: pair.task, movement, passRate: pair.rate, episodes }];
}
