// The failure with other customers, on which an edit is tried besides the suite.

import { fingerprint } from '../../base/data/fingerprint';
import { child, isList, isObject } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import { foldText } from '../../base/words/tokens';
import type { Variations } from '../../events/header';
import { brokenIn } from '../../metrics/compare/rules';
import type { Summary } from '../../metrics/summary';
import { jsonIn } from '../../models/json-reply';
import { MASK } from '../../prompt/secrets';
import type { Scenario } from '../../runner/scenario';
import { linesOf, requiredCalls, type Task } from '../../suite/suite';
import { prepareUnsaved } from '../unsaved-task';
import { MAX_VARIATIONS } from './prompt';

const FILE = 'variation.task.yaml';

/** Those of a model's reply that can be played. Only the customer is the model's: all else is the task's own. */
export async function variationsIn(
  reply: string,
  { suite, task, start }: Scenario,
  signal: AbortSignal,
): Promise<Scenario[]> {
  const given = child(jsonIn(reply), 'variations');
  const keys = task.spec.user.script ? ['script'] : ['goal', 'instructions', 'knows', 'opening'];
  const kept: Scenario[] = [];
  for (const one of isList(given) ? given : []) {
    const written = child(one, 'user') ?? one;
    if (!isObject(written) || kept.length === MAX_VARIATIONS) continue;
    const own = Object.entries(written).filter(([key, value]) => keys.includes(key) && value);
    const spec = {
      ...task.spec,
      id: `${task.id}-variation-${kept.length + 1}`,
      // With this, grading asks the reader whether a failure is the variation's own fault.
      generated: true,
      user: { ...task.spec.user, ...Object.fromEntries(own) },
    };
    const { scenario } = await prepareUnsaved(suite, FILE, spec, start.now, signal);
    const isNew =
      scenario &&
      [task, ...kept.map((other) => other.task)].every((other) => differs(scenario.task, other));
    if (isNew && isFaithful(scenario.task, task)) kept.push(scenario);
  }
  return kept;
}

/** What the customer says, or is told to do. */
export function customerOf({ spec: { user } }: Task): string[] {
  const { script, opening, goal = [], instructions = [] } = user;
  return [linesOf(script ?? opening), script ? [] : [goal, instructions]].flat(2);
}

/** One that keeps the other's fixed lines, or else its brief, would be cured by an edit that names them. */
function differs(variation: Task, other: Task): boolean {
  const words = foldText(customerOf(variation).join('\n'));
  const fixed = linesOf(other.spec.user.script ?? other.spec.user.opening);
  const parts = fixed.length > 0 ? fixed : customerOf(other);
  return parts.some((part) => !words.includes(foldText(part)));
}

/** Its lines expect what the original's did, and its customer still has each value of theirs that an expected call needs. */
function isFaithful(variation: Task, original: Task): boolean {
  const told = (task: Task) =>
    foldText(JSON.stringify([customerOf(task), task.spec.user.knows ?? []]));
  const onLines = ({ spec: { user } }: Task) =>
    fingerprint((user.script ?? user.opening ?? []).flatMap((step) => child(step, 'expect') ?? []));
  const [then, now] = [told(original), told(variation)];
  const needed = [...(original.expect.actions ?? []), ...requiredCalls(original.expect)]
    .flatMap(({ args }) => Object.values(args).flat())
    .map((value) => foldText(String(value)))
    .filter((value) => then.includes(value));
  return (
    onLines(variation) === onLines(original) &&
    !now.includes(MASK) &&
    needed.every((value) => now.includes(value))
  );
}

/** What one variation shows, from its episodes without the edit and with it. */
export function resultOf(
  original: Summary,
  before: Summary | undefined,
  after: Summary | undefined,
): Pick<Variations['tried'][number], 'result' | 'reason'> {
  if (!before || !after || [before, after].some(isCutShort)) return { result: 'unplayed' };
  const [was, is] = [before.outcome, after.outcome];
  const reason = (is.reason ?? was.reason) && excerpt(is.reason ?? was.reason ?? '', 300);
  if (is.verdict === 'passed' && was.verdict === 'passed') return { result: 'not-reproduced' };
  if (is.verdict === 'passed' && was.verdict === 'failed') return { result: 'cured' };
  const isTheEdits = (id: string) =>
    brokenIn(original).includes(id) || !brokenIn(before).includes(id);
  // A failure that nothing lays at the agent's door may be one that no agent could avoid.
  const isAgents =
    was.verdict === 'passed' ||
    brokenIn(after).some(isTheEdits) ||
    after.readings.some(({ question, answer }) => question === 'fault' && answer === 'agent') ||
    [before, after].every(({ digest }) => digest.cause === original.digest.cause);
  return { result: is.verdict === 'failed' && isAgents ? 'failed' : 'unusable', reason };
}

function isCutShort({ digest, outcome }: Summary): boolean {
  const isLost = digest.cutOff === 'stop' || outcome.ending?.reason === 'model-error';
  return digest.verdict === 'ungraded' && isLost;
}
