import type { Difference } from '../base/data/diff';
import { type Json, showJson, showPath } from '../base/data/json';
import { count, excerpt } from '../base/text/wording';
import type { Check } from '../events/events';
import type { Violation } from '../events/readings';
import type { Call } from '../world/domain';

const MAX_DIFFERENCES = 8;

export const OFFLINE_NOTICE =
  'A rule-based stand-in played the agent. That shows that a task can be solved, not how a model will treat your prompt.';

export const EDITED_TASK =
  "The task's customer or set-up has been edited since, and what is kept is of the old one.";

export function showCall({ tool, args }: Pick<Call, 'tool' | 'args'>): string {
  const given = Object.entries(args).map(([name, value]) => `${name}: ${showJson(value)}`);
  return given.length > 0 ? `${tool}(${excerpt(given.join(', '))})` : tool;
}

export function showSide(value: Json | undefined): string {
  return value === undefined ? 'nothing' : excerpt(showJson(value), 160);
}

function showDifference({ path, expected, actual }: Difference): string {
  return `${showPath(path)}: expected ${showSide(expected)}, got ${showSide(actual)}`;
}

/** Why a check does not hold: one line, and then one for each field that differs. */
export function explainCheck({ title, detail, differences = [] }: Check): string[] {
  const hidden = differences.length - MAX_DIFFERENCES;
  return [
    detail ?? title,
    ...differences.slice(0, MAX_DIFFERENCES).map((difference) => `  ${showDifference(difference)}`),
    ...(hidden > 0 ? [`  and ${count(hidden, 'more field')}`] : []),
  ];
}

export function explainLink(relation: NonNullable<Violation['prompt']>['relation']): string {
  if (relation === 'quoted') return 'The rule quotes this sentence.';
  const guess = {
    invited: 'this sentence invited it',
    broken: 'it broke this rule',
    missing: 'the prompt has no rule against it',
  }[relation];
  return `A guess from the text: ${guess}.`;
}
