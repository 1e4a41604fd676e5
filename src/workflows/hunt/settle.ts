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
import type { Script } from '../../suite/schema/task';
import { linesOf } from '../../suite/suite';
import { stepsOf } from '../replay/regression';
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

const TRIALS = 4;
/** The share of a hunt's calls that cutting one script may take. */
const SHARE_FOR_CUTTING = 0.15;

/** Checks that it is fair, cuts it, plays it again and saves it. A text says why it is no find. */
export async function settle(field: Field, target: Target, idea: Idea, first: Played) {
  const { notify } = field.access;
  const id = freeId(field, target);
  const prepare = (script: Script) =>
    field.prepare(id, {
      description: `Found by a hunt (${idea.tactic}).`,
      tags: ['hunt'],
      generated: true,
      ...idea.spec,
      user: { script },
      expect: { keeps: [target.id] },
    });
  const whole = {
    script: scriptOf(first, target),
    fairness: await fairnessOf(field, target, first),
  };
  if (typeof whole.fairness === 'string') return whole.fairness;

  const callsOf = (script: Script) => script.length * callsForALine(first) + 1;
  const reserve = field.left() - field.maxCalls * SHARE_FOR_CUTTING;
  notify?.(`${target.id} was broken. Looking for the shortest script that does it`);
  const shortest = await cut(whole.script, async (script, longer) => {
    if (field.left() - callsOf(script) < Math.max(reserve, TRIALS * callsOf(longer)))
      return undefined;
    const { scenario } = await prepare(script);
    const played = scenario && (await field.play(scenario, { isRead: !target.rule?.check }));
    return played && violationOf(target, played.grade.violations)
      ? scriptOf(played, target)
      : undefined;
  });

  let refusal = 'It happened once, and the limit on calls kept it from being played again.';
  for (const script of new Set([shortest, whole.script])) {
    const task = await prepare(script);
    if (!task.scenario) return `Its script cannot be saved. ${task.problems.join(' ')}`;
    const length = Math.min(TRIALS, Math.ceil(field.left() / callsOf(script)));
    notify?.(`Playing ${count(linesOf(script).length, 'line')} ${count(length, 'more time')}`);
    const plays = await Promise.all(
      Array.from({ length }, (_, trial) => field.play(task.scenario, { trial })),
    );
    const trials = plays.filter((one) => isDecided(one, target));
    const failures = trials.filter(({ grade }) => violationOf(target, grade.violations));
    const [failure] = failures;
    if (trials.length > 0)
      refusal = `It happened once, and in none of ${count(trials.length, 'replay')}.`;
    if (!failure) continue;
    // With lines left out, it may be another story.
    const fairness =
      script === whole.script ? whole.fairness : await fairnessOf(field, target, failure);
    if (typeof fairness === 'string') {
      refusal = fairness;
      continue;
    }
    const path = join(field.dir, task.file);
    writing(path, () => writeFileSync(path, task.text, { flag: 'wx' }));
    const { detail, prompt } = violationOf(target, failure.grade.violations) as Violation;
    return {
      rule: target.id,
      task: id,
      file: task.file,
      reproduced: { failures: failures.length, trials: trials.length },
      run: await field.store(trials),
      episode: idOf(conditionOf(failure.planned)),
      tactic: idea.tactic,
      lines: linesOf(script),
      detail,
      prompt,
      ...fairness,
    } satisfies Find;
  }
  return refusal;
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

function freeId({ dir, taken }: Field, target: Target): string {
  const stem = `hunt-${target.id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 60)}`;
  let id = stem;
  for (let n = 2; taken.includes(id) || existsSync(join(dir, `${id}.task.yaml`)); n++)
    id = `${stem}-${n}`;
  return id;
}

async function fairnessOf(
  { reader, access: { signal } }: Field,
  target: Target,
  { planned, events, grade }: Played,
): Promise<Pick<Find, 'fair' | 'fairness'> | string> {
  const violation = violationOf(target, grade.violations) as Violation;
  const question = fairnessQuestion(planned.scenario, events, target, violation);
  const { answer, problem, model } = await reader.ask(question, { signal });
  if (!answer) return { fair: null, fairness: `Whether it is fair is unread. ${problem}` };
  const reason = `Read by ${model}: ${answer.why}`;
  if (answer.answer === 'fair') return { fair: true, fairness: reason };
  const leads = {
    unfair: 'The agent could not have known better.',
    'not-broken': 'The agent seems to have done right, so the rule may need mending.',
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
