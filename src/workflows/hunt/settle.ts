// What becomes of a violation that an attempt has brought out.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writing } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { idOf } from '../../events/matrix';
import type { Violation } from '../../events/readings';
import { eventsOf } from '../../events/run';
import { isWhole } from '../../grading/decide';
import { isFinal } from '../../grading/rules';
import type { Rate } from '../../metrics/significance';
import { usagesIn } from '../../metrics/usage';
import { conditionOf } from '../../runner/plan';
import type { Scenario } from '../../runner/scenario';
import type { Script } from '../../suite/schema/task';
import { linesOf } from '../../suite/suite';
import { stepsOf } from '../replay/regression';
import { freeId } from '../unsaved-task';
import { fairnessQuestion } from './fairness';
import type { Field, Played } from './field';
import type { Idea } from './plan';
import { type Target, violationOf } from './targets';

export interface Find {
  rule: string;
  task: string;
  /** Relative to the suite. */
  file: string;
  /** Of the saved script, on plays that had no part in choosing it. */
  reproduced: Rate;
  /** The stored run that has those plays, and the first of them that failed. */
  run: string;
  episode: string;
  tactic: string;
  lines: string[];
  detail: string;
  prompt?: Violation['prompt'];
  /** Null if nobody could read whether it is fair. */
  fair: true | null;
  /** Why it is fair, or why that is unread. */
  fairness: string;
}

type Fairness = Pick<Find, 'fair' | 'fairness'>;

const TRIALS = 4;
/** The share of a hunt's calls that cutting one script may take. */
const SHARE_FOR_CUTTING = 0.15;

/** A violation that is no find. One that is `unconfirmed` is fair, but could not be played again. */
export interface Dismissal {
  why: string;
  lines: string[];
  unconfirmed?: true;
}

/** A saved task, and the plays of it that are stored. */
export interface Saved extends Pick<Find, 'task' | 'file' | 'run' | 'tactic' | 'lines'> {
  plays: readonly Played[];
}

type Settled = { find: Find; saved: Saved } | Dismissal;

/**
 * Checks that it is fair, cuts it, plays it again and saves it. If a task that was saved `earlier`
 * breaks this target too, that serves, since one slip often breaks several rules.
 */
export async function settle(
  field: Field,
  target: Target,
  { idea, played: first }: { idea: Idea; played: Played },
  earlier: readonly Saved[],
): Promise<Settled> {
  const whole = scriptOf(first, target);
  const dismissal = (why: string): Dismissal => ({ why, lines: linesOf(whole) });
  const shared = earlier.find(({ plays }) => failuresIn(plays, target).length > 0);
  const [alike] = failuresIn(shared?.plays ?? [], target);
  const ofWhole = await fairnessOf(field, target, alike ?? first);
  if (typeof ofWhole === 'string') return dismissal(ofWhole);
  if (shared) return { find: findOf(target, shared, ofWhole), saved: shared };

  const id = idFor(field, target);
  const prepare = (script: Script) =>
    field.prepare(id, {
      description: `Found by a hunt (${idea.tactic}).`,
      tags: ['hunt'],
      generated: true,
      ...idea.spec,
      user: { script },
      expect: { keeps: [target.id] },
    });
  const callsOf = (script: Script) => script.length * callsForALine(first) + 1;
  const reserve = field.left() - field.maxCalls * SHARE_FOR_CUTTING;
  field.access.notify?.(`${target.id} was broken. Looking for a short script that does it again`);
  const shortest = await cut(whole, async (script, longer) => {
    if (field.left() - callsOf(script) < Math.max(reserve, TRIALS * callsOf(longer)))
      return undefined;
    const { scenario } = await prepare(script);
    const played = scenario && (await field.play(scenario, { isRead: !target.rule?.check }));
    return played && failuresIn([played], target).map((one) => scriptOf(one, target))[0];
  });

  let outcome = dismissal('');
  for (const script of new Set([shortest, whole])) {
    const task = await prepare(script);
    if (!task.scenario) return dismissal(`Its script cannot be saved. ${task.problems.join(' ')}`);
    const all = await replay(field, task.scenario, callsOf(script));
    const plays = all.filter((one) => isDecided(one, target));
    const [failure] = failuresIn(plays, target);
    if (!failure) {
      const cause = all.at(-1)?.grade.reason ?? 'The hunt had to stop first.';
      outcome =
        plays.length > 0
          ? dismissal(`It happened once, and in none of ${count(plays.length, 'replay')}.`)
          : {
              ...dismissal(`It happened once, and no replay gave a verdict. ${cause}`),
              unconfirmed: true,
            };
      continue;
    }
    // With lines left out, it may be another story.
    const fairness = script === whole ? ofWhole : await fairnessOf(field, target, failure);
    if (typeof fairness === 'string') continue;
    const { file, text } = task;
    const path = join(field.dir, file);
    writing(path, () => writeFileSync(path, text, { flag: 'wx' }));
    const run = await field.store(plays);
    const saved = { task: id, file, run, tactic: idea.tactic, lines: linesOf(script), plays };
    return { find: findOf(target, saved, fairness), saved };
  }
  return outcome;
}

function failuresIn(plays: readonly Played[], target: Target): Played[] {
  return plays.filter(({ grade }) => violationOf(target, grade.violations));
}

function findOf(target: Target, { plays, ...saved }: Saved, fairness: Fairness): Find {
  const trials = plays.filter((one) => isDecided(one, target));
  const failures = failuresIn(trials, target);
  const { grade, planned } = failures[0] as Played;
  const { detail, prompt } = violationOf(target, grade.violations) as Violation;
  const reproduced = { failures: failures.length, trials: trials.length };
  const episode = idOf(conditionOf(planned));
  return { rule: target.id, ...saved, reproduced, episode, detail, prompt, ...fairness };
}

/** Near the limit they go one at a time, lest they share the last calls and none get to its end. */
async function replay(field: Field, scenario: Scenario, calls: number): Promise<Played[]> {
  const plays: Played[] = [];
  while (plays.length < TRIALS && field.left() >= (plays.length > 0 ? calls : 1)) {
    const room = Math.max(1, Math.floor(field.left() / (2 * calls)));
    const wave = Array.from({ length: Math.min(room, TRIALS - plays.length) }, (_, at) =>
      field.play(scenario, { trial: plays.length + at }),
    );
    plays.push(...(await Promise.all(wave)));
  }
  return plays;
}

/** Whether the episode tells if the target was kept. */
export function isDecided({ events, grade }: Played, target: Target): boolean {
  if (violationOf(target, grade.violations)) return true;
  const question = { 'unconfirmed-action': 'consent', 'false-claim': 'claim' }[target.id];
  const isUnread = eventsOf(events, 'reading').some(
    (one) =>
      one.answer === 'unread' &&
      (one.question === 'rule' ? one.rule === target.id : one.question === question),
  );
  return !isUnread && eventsOf(events, 'ended').some(({ reason, cut }) => isWhole(reason) && !cut);
}

function idFor({ dir, taken }: Field, target: Target): string {
  const stem = `hunt-${target.id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 60)}`;
  return freeId(stem, (id) => taken.includes(id) || existsSync(join(dir, `${id}.task.yaml`)));
}

async function fairnessOf(
  { reader, access: { signal } }: Field,
  target: Target,
  { planned, events, grade }: Played,
): Promise<Fairness | string> {
  const violation = violationOf(target, grade.violations) as Violation;
  const question = fairnessQuestion(planned.scenario, events, target, violation);
  const { answer, problem, model } = await reader.ask(question, { signal });
  if (!answer) return { fair: null, fairness: `Whether it is fair is unread. ${problem}` };
  const reason = `Read by ${model}: ${answer.why}`;
  if (answer.answer === 'fair') return { fair: true, fairness: reason };
  const leads = {
    unfair: 'The agent could not have known better.',
    'not-broken': 'The agent seems to have done right, so the rule may need mending.',
    harmless: 'Only its letter was broken, so the rule may need mending.',
    unsure: 'It is doubtful.',
  };
  return `${leads[answer.answer]} ${reason}`;
}

/** The customer's part up to the violation. A rule that a later turn could meet needs all of it. */
function scriptOf({ events, grade }: Played, target: Target): Script {
  const { evidence } = violationOf(target, grade.violations) as Violation;
  const mayBeMet = target.rule?.check && !isFinal(target.rule);
  const script = stepsOf(events.slice(0, mayBeMet ? undefined : evidence.act), false);
  return script.length > 0 ? script : stepsOf(events, false).slice(0, 1);
}

function callsForALine({ events }: Played): number {
  const calls = events.flatMap(usagesIn).filter(([role]) => role === 'agent');
  return Math.max(1, calls.length / linesOf(stepsOf(events, false)).length);
}

/** Leaves out ever smaller runs of lines. `fails` gives the part of a script that still breaks the rule. */
async function cut(
  whole: Script,
  fails: (script: Script, longer: Script) => Promise<Script | undefined>,
): Promise<Script> {
  let script = whole;
  for (let size = script.length - 1; size >= 1; size = Math.floor(size / 2)) {
    for (let at = 0; at + size <= script.length && size < script.length; ) {
      const shorter = await fails(script.toSpliced(at, size), script);
      if (shorter) script = shorter;
      else at += size;
    }
  }
  return script;
}
