// Which tasks did worse than chance explains.

import { groupBy, sum } from '../../base/data/collections';
import type { Summary } from '../summary';
import { type Count, type Draw, drawOf, pOf, sumOf, surpriseOf, tailOf } from './chance';
import { type Both, both, MIN_TASKS, type Pair, verdictOf } from './pairs';
import { brokenIn, brokenInAny } from './rules';

/** A task's trials under one condition, with those that were played again to confirm a fall. */
export interface Trials extends Both<Summary[]> {
  fresh?: Summary[];
}

/** A task that fails more often, or that breaks `rule` more often: a rule's id, or a kind of violation. */
export interface Fall {
  task: string;
  rule?: string;
  /** The conditions under which it did. */
  cells: Trials[];
}

interface Tried {
  task: string;
  cells: Trials[];
}

/** The false alarms allowed to the test of failures, and to those of all violations together. */
interface Levels {
  failures: number;
  violations: number;
}

/** The verdict's own, on the side of worse. */
const LEVEL_OVERALL = 0.025;
/** With that, these come to 4%. */
const LEVELS = { failures: 0.01, violations: 0.005 };
/** Where too few tasks vary for a verdict, its share goes to these. */
const LEVELS_OF_FEW = { failures: 0.035, violations: 0.015 };
/** Lower, since fresh trials are tested after each round, and some first alarms stand. */
const SECOND_LEVELS_OF_FEW = { failures: 0.025, violations: 0.005 };
/** The share of the tasks that are named which may have fallen by chance. */
const FALSELY_NAMED = 0.1;
/** A task that fell less than this is doubtful only if it had never gone wrong in that way. */
const LARGE_FALL = 0.4 - 1e-9;
/** Five passes against five failures, or stronger. Such a task needs no confirming. */
const FIRM = 0.005;
/** Fewer fresh trials, as after a stop, clear no task. */
export const MIN_FRESH = 3;

/** Whether it broke `rule`, or with none, whether it failed. */
export function isBad(episode: Summary, rule?: string): boolean {
  return rule === undefined
    ? episode.digest.verdict === 'failed'
    : brokenIn(episode).includes(rule);
}

export function countOf(episodes: readonly Summary[], rule?: string): Count {
  return { bad: episodes.filter((one) => isBad(one, rule)).length, trials: episodes.length };
}

/** How far the share of bad trials rose. */
function riseOf(cell: Both<readonly Summary[]>, rule?: string): number {
  const { before, after } = both(cell, (own) => countOf(own, rule));
  return after.bad / after.trials - before.bad / before.trials;
}

/** Failures, and then each kind of violation in the second run. */
function rulesIn(tasks: readonly Tried[]): (string | undefined)[] {
  const episodes = tasks.flatMap(({ cells }) =>
    cells.flatMap(({ after, fresh = [] }) => [...after, ...fresh]),
  );
  return [undefined, ...brokenInAny(episodes)];
}

/** A fall for each task and way of going wrong under whose conditions `fell` holds. */
function fallsWhere(
  tasks: readonly Tried[],
  fell: (cell: Trials, rule: string | undefined) => boolean,
): Fall[] {
  return rulesIn(tasks).flatMap((rule) =>
    tasks.flatMap(({ task, cells }) => {
      const own = cells.filter((cell) => fell(cell, rule));
      return own.length > 0 ? { task, rule, cells: own } : [];
    }),
  );
}

/** Of runs in which a trial always ends alike, so that only a trial which the first lacks could excuse a failure. */
export function certainFalls(pairs: readonly Pair[]): Fall[] {
  return fallsWhere(pairs, (cell, rule) => {
    const { before, after } = both(cell, (own) => countOf(own, rule));
    return after.bad - before.bad > Math.max(0, after.trials - before.trials);
  });
}

/** Those that would matter if they were real. */
export function doubtfulFalls(pairs: readonly Pair[]): Fall[] {
  return fallsWhere(pairs, (cell, rule) => isLarge(cell, rule) || isFirstTime(cell, rule));
}

/** A large fall on few trials. A small one was named for what many tasks show together, which a few more trials cannot undo. */
export function isWeak({ cells, rule }: Fall): boolean {
  const draw = sumOf(cells.map((cell) => drawIn(cell, rule)));
  return pOf(draw) > FIRM && cells.some((cell) => isLarge(cell, rule));
}

/** By its fresh trials alone, since the first ones were picked for being bad. A new violation must not recur at all. */
export function hasRecovered({ before, fresh = [] }: Trials, rule: string | undefined): boolean {
  const again = { before, after: fresh };
  return fresh.length >= MIN_FRESH && !isLarge(again, rule) && !(rule && isFirstTime(again, rule));
}

function isLarge(cell: Trials, rule: string | undefined): boolean {
  return riseOf(cell, rule) > LARGE_FALL;
}

function isFirstTime({ before, after }: Trials, rule: string | undefined): boolean {
  return countOf(before, rule).bad === 0 && countOf(after, rule).bad > 0;
}

function drawIn(cell: Trials, rule: string | undefined): Draw {
  return drawOf(both(cell, (own) => countOf(own, rule)));
}

/** The verdict takes a fall to be as likely as a rise, but the run with more trials meets more of the rare failures. */
export function isWorseOverall(pairs: readonly Pair[]): boolean {
  const cells = pairs.flatMap((pair) => pair.cells);
  if (cells.every(({ before, after }) => before.length === after.length))
    return verdictOf(pairs).verdict === 'worse';
  const draw = sumOf(cells.map((cell) => drawIn(cell, undefined)));
  return !areFew(pairs) && tailOf(draw, draw.seen) <= LEVEL_OVERALL;
}

/**
 * Tests whether some tasks collapsed, for failures and for each kind of violation, and whether a kind
 * rose thinly over many tasks. The same for failures is `isWorseOverall`. `spread` has what rose in no task that can be named.
 */
export function fallsBeyondChance(pairs: readonly Pair[]): {
  falls: Fall[];
  spread: Fall['rule'][];
} {
  const rose = fallsWhere(pairs, (cell, rule) => riseOf(cell, rule) > 0);
  const tests = rulesIn(pairs).flatMap((rule): Test[] => {
    const draws = pairs.map(({ cells }) => cells.map((cell) => drawIn(cell, rule)));
    const falls = rose.filter((fall) => fall.rule === rule);
    const collapse = collapseTest(pairs, draws, falls, rule);
    if (rule === undefined) return [collapse];
    const isNew = pairs.every(({ cells }) => cells.every((one) => !countOf(one.before, rule).bad));
    const spread = { rule, draw: sumOf(draws.flat()), falls };
    return [isNew ? { ...collapse, falls } : collapse, spread];
  });
  const found = significant(tests, areFew(pairs) ? LEVELS_OF_FEW : LEVELS);
  // Where many tasks moved each way, nothing tells which of those that fell did so by chance.
  const isSpread = ({ rule, falls, standsOut }: Test) =>
    !standsOut &&
    falls.length > MIN_TASKS &&
    4 * pairs.filter(({ cells }) => cells.some((one) => riseOf(one, rule) < 0)).length >
      falls.length;
  return {
    falls: found.flatMap((test) => (isSpread(test) ? [] : test.falls)),
    spread: found.filter(isSpread).map(({ rule }) => rule),
  };
}

/**
 * The same test of collapse, on the fresh trials alone. Tasks were also chosen for those by the first run's good
 * luck, so each other one that ever went wrong counts as if it had been played as often, and could have collapsed.
 */
export function confirmedFalls(tasks: readonly Tried[]): Fall[] {
  const cells = tasks.flatMap((task) => task.cells);
  const most = cells.reduce((so, { fresh = [] }) => Math.max(so, fresh.length), 0);
  const held = fallsWhere(
    tasks,
    ({ before, fresh }, rule) => !!fresh && riseOf({ before, after: fresh }, rule) > 0,
  );
  const tests = rulesIn(tasks).map((rule) => {
    const drawAgain = ({ fresh, ...cell }: Trials): Draw => {
      const { before, after } = both(cell, (own) => countOf(own, rule));
      if (fresh) return drawOf({ before, after: countOf(fresh, rule) });
      // It scores nothing, but chance could have given it any score.
      const worst = { bad: before.bad + after.bad > 0 ? most : 0, trials: most };
      return { ...drawOf({ before: { ...before, bad: 0 }, after: worst }), seen: -1 };
    };
    const draws = tasks.map((task) => task.cells.map(drawAgain));
    const falls = held.filter((fall) => fall.rule === rule);
    return collapseTest(tasks, draws, falls, rule);
  });
  return significant(tests, areFew(tasks) ? SECOND_LEVELS_OF_FEW : LEVELS).flatMap(
    ({ falls }) => falls,
  );
}

interface Test {
  rule?: string;
  draw: Draw;
  /** What it names if it finds more than chance. */
  falls: Fall[];
  /** Few of those can have fallen by chance. */
  standsOut?: boolean;
}

/** `draws` has those of each task's conditions. */
function collapseTest(
  tasks: readonly Tried[],
  draws: readonly Draw[][],
  falls: readonly Fall[],
  rule: string | undefined,
): Test {
  const scores = draws.map((own) => surpriseOf(sumOf(own.map(surpriseOf))));
  const scoreOf = new Map(tasks.map(({ task }, at) => [task, scores[at]?.seen ?? 0]));
  const seen = falls.map(({ task }) => scoreOf.get(task) ?? 0);
  const bars = [...new Set(seen)].sort((a, b) => a - b);
  const standsOut = (bar: number) =>
    sum(scores, (one) => tailOf(one, bar)) <=
    FALSELY_NAMED * seen.filter((score) => score >= bar).length;
  const bar = bars.find(standsOut) ?? bars.at(-1) ?? 0;
  return {
    rule,
    standsOut: standsOut(bar),
    draw: sumOf(scores),
    falls: falls.filter((_, at) => (seen[at] ?? 0) >= bar),
  };
}

/** Violations share their level among the tests that have trials enough to reach it, which is Tarone's rule. */
function significant(tests: readonly Test[], { failures, violations }: Levels): Test[] {
  const able = tests.filter(
    ({ rule, draw }) => rule !== undefined && pOf(draw, draw.chances.at(-1)?.[0]) <= violations,
  );
  const levelOf = ({ rule }: Test) =>
    rule === undefined ? failures : violations / Math.max(1, able.length);
  const found = tests.filter((test) => pOf(test.draw) <= levelOf(test));
  // Of a kind's two tests, that of collapse comes first and names fewer.
  return [...groupBy(found, ({ rule }) => rule).values()].flatMap((own) => own.slice(0, 1));
}

function areFew(tasks: readonly Tried[]): boolean {
  const varies = ({ before, after }: Trials) =>
    new Set([...before, ...after].map(({ digest }) => digest.verdict)).size > 1;
  return tasks.filter(({ cells }) => cells.some(varies)).length < MIN_TASKS;
}
