// What stops a pull request, as the comparison tells it.

import { groupBy } from '../../base/data/collections';
import { listOf } from '../../base/text/wording';
import { ruleOf, type Violation } from '../../events/readings';
import { tally } from '../breakdown';
import { showCondition } from '../conditions';
import type { RunSummary } from '../ledger';
import { markedTasks, withoutKnownFailures } from '../marks';
import type { Summary } from '../summary';
import { taskOf } from '../totals';
import { type Compared, runHolding } from './differences';
import type { Divergence, Step } from './divergence';
import { countOf, type Fall, isBad } from './falls';
import { type Fresh, type Gate, gateOf } from './gate';
import { type Both, both, means, type Pair, pooled, sharesOf, showRates } from './pairs';
import { changedLines, type Place } from './prompt-diff';
import { brokenInAny } from './rules';

export interface Regression {
  /** Null for a fall overall that no task explains. */
  task: string | null;
  kind: 'broken' | 'violation' | 'overall';
  /** The rule, or the kind of violation, that is new. */
  rule?: string;
  message: string;
  /** The task's place, from the suite's folder. */
  location?: Place;
  /** The sentence that changed, or else the one that it concerns. */
  prompt?: Place;
  /** One that shows it, and one of the first run that went well. */
  episodes?: Partial<Both<{ run: string; id: string; reason?: string }>>;
  /** Only the first few have their conversations read. */
  parting?: Divergence;
  transcript?: Step[];
}

/** A known failure stops nothing. */
export function gatedPairs({ after }: Both<Compared>, pairs: readonly Pair[]): Pair[] {
  const known = markedTasks(after.header);
  return pairs.filter(({ task }) => !known.has(task));
}

/** No model and no real audio took part. */
export function isRuleBased({ header: { offline, models }, episodes }: RunSummary): boolean {
  return (
    offline &&
    Object.values(models).every((model) => model === 'offline') &&
    episodes.every(({ digest }) => (digest.backend ?? 'simulated') === 'simulated')
  );
}

/** Under one seed, the stand-ins always play a trial alike. */
export function isExact({ before, after }: Both<Compared>): boolean {
  const areRuleBased = (before.baseline?.exact ?? isRuleBased(before)) && isRuleBased(after);
  return areRuleBased && before.header.seed === after.header.seed;
}

export function regressionsOf(runs: Both<Compared>, pairs: readonly Pair[], fresh?: Fresh) {
  const { falls, doubtful, overall } = gateOf(gatedPairs(runs, pairs), isExact(runs), fresh);
  const changed = changedLines(both(runs, ({ prompt }) => prompt));
  const conditions = new Map(pairs.map(({ task, cells }) => [task, cells.length]));
  const told = (fall: Fall): Regression => {
    const { task, rule, cells } = fall;
    const { before, after } = exampleOf(fall);
    const about = (side: Compared, one: Summary | undefined) =>
      one && {
        run: runHolding(side, one.digest.id),
        id: one.digest.id,
        reason: one.outcome.reason,
      };
    const location = runs.after.tasks.get(task)?.location;
    const violations = after?.outcome.violations.filter((one) => !rule || ruleOf(one) === rule);
    return {
      task,
      kind: rule ? 'violation' : 'broken',
      rule,
      message: showFall(fall, cells.length < (conditions.get(task) ?? 0)),
      location: location && { file: location.file, line: location.line },
      prompt: sentenceOf(violations ?? [], changed),
      episodes: { before: about(runs.before, before), after: about(runs.after, after) },
    };
  };
  const whole = (own: NonNullable<typeof overall>): Regression => ({
    task: null,
    kind: 'overall',
    rule: own.rule,
    message: showOverall(own, falls.length > 0),
    prompt: sentenceOf([], changed),
  });
  return {
    regressions: [...falls.map(told), ...(overall ? [whole(overall)] : [])],
    /** The tasks that fell, with too few trials to tell that from chance. */
    doubtful: doubtful.map(told),
  };
}

/** The tasks that the first run graded, and that the second set out to play and has no graded trial of. */
export function ungradedTasks(runs: Both<Compared>): string[] {
  const byTask = both(runs, ({ episodes }) => groupBy(episodes, ({ digest }) => taskOf(digest)));
  const isGraded = (own: Summary[] = []) => own.some(({ digest }) => digest.verdict !== 'ungraded');
  const planned = new Set([...byTask.after.keys(), ...(runs.after.header.skipped ?? [])]);
  return [...planned]
    .filter((task) => isGraded(byTask.before.get(task)) && !isGraded(byTask.after.get(task)))
    .sort();
}

/** The tasks that fail where the first run has nothing to set against them, since they or their conditions are new or edited. */
export function ungatedFailures({ after }: Both<Compared>, pairs: readonly Pair[]) {
  const compared = new Set(pairs.flatMap(({ cells }) => cells.flatMap((cell) => cell.after)));
  const rest = withoutKnownFailures(after).episodes.filter((one) => !compared.has(one));
  return [...groupBy(rest, ({ digest }) => taskOf(digest))].flatMap(([task, own]) => {
    const { passed, failed } = tally(own.map(({ digest }) => digest));
    const violations = brokenInAny(own);
    return failed > 0 ? { task, passed, failed, violations } : [];
  });
}

/** The second run's episode has the commonest cause, and the first's passed if any did. */
function exampleOf({ cells, rule }: Fall): Partial<Both<Summary>> {
  const bad = cells.flatMap(({ after }) => after.filter((one) => isBad(one, rule)));
  const [[after] = []] = [...groupBy(bad, ({ digest }) => digest.cause).values()].sort(
    (a, b) => b.length - a.length,
  );
  const good = cells.find((cell) => after && cell.after.includes(after))?.before ?? [];
  const passed = good.find(({ digest }) => digest.verdict === 'passed');
  return { before: passed ?? good.find((one) => !isBad(one, rule)), after };
}

/** Of several edits, only one that a violation points to can be told from the rest. */
function sentenceOf(violations: readonly Violation[], changed: Place[][]): Place | undefined {
  const linked = violations.flatMap(({ prompt }) =>
    prompt && prompt.relation !== 'missing' ? { file: prompt.file, line: prompt.line } : [],
  );
  const isChanged = ({ file, line }: Place) =>
    changed.flat().some((one) => one.file === file && one.line === line);
  return linked.find(isChanged) ?? (changed.length === 1 ? changed[0]?.[0] : linked[0]);
}

function showOverall({ pairs, rule }: NonNullable<Gate['overall']>, isRest: boolean): string {
  if (!rule)
    return `The pass rate${isRest ? ' of the other tasks' : ''} fell beyond chance: ${showRates(means(pairs.map(({ rate }) => rate)))}.`;
  const shares = sharesOf(
    pairs.flatMap(({ cells }) => cells),
    (one) => isBad(one, rule),
  );
  return `The share of trials with ${rule} rose beyond chance: ${showRates(shares)}.`;
}

function showFall({ task, rule, cells }: Fall, isPartial: boolean): string {
  const shown = (own: Summary[]) => {
    const { bad, trials } = countOf(own, rule);
    return `${rule ? bad : trials - bad} of ${trials}`;
  };
  const { before, after } = pooled(cells);
  const fresh = cells.flatMap((cell) => cell.fresh ?? []);
  const conditions = cells.flatMap(({ after: [one] }) => (one ? showCondition(one.digest) : []));
  const where = isPartial
    ? ` (${listOf(conditions.slice(0, 3), 'and')}${conditions.length > 3 ? ', and more' : ''})`
    : '';
  const again =
    fresh.length > 0 ? `, and ${rule ? 'in ' : ''}${shown(fresh)} when played again` : '';
  if (rule)
    return `${task}${where} has ${rule} in ${shown(after)} trials${again}, against ${shown(before)} before.`;
  const had = brokenInAny(before);
  const added = brokenInAny(after).filter((one) => !had.includes(one));
  const how = added.length > 0 ? `, with ${listOf(added, 'and')}` : '';
  return `${task}${where} passed ${shown(before)} trials and now passes ${shown(after)}${again}${how}.`;
}
