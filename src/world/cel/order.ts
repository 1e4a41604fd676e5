// What a condition needs to speak of the order of a conversation's calls and messages.

import type { Environment } from '@marcbachmann/cel-js';
import { spendOnLength } from './meter';

interface Step {
  index: number;
  tool?: string;
  ok?: boolean;
}

/** These count their own work, which does not grow with the calls' results. */
export const ORDER_HELPERS = ['of', 'before', 'after', 'precedes'];

export function addOrderHelpers(cel: Environment): void {
  cel
    .registerFunction('list.of(dyn): list', (calls: Step[], tools) => among(calls, isOf(tools)))
    .registerFunction('list.before(dyn): list', (steps: Step[], other) =>
      among(steps, (step) => indexOf(step) < indexOf(other)),
    )
    .registerFunction('list.after(dyn): list', (steps: Step[], other) =>
      among(steps, (step) => indexOf(step) > indexOf(other)),
    )
    .registerFunction('list.precedes(dyn, dyn): bool', (calls: Step[], first, then) => {
      const [later] = among(calls, isOf(then));
      return !later || among(calls, isOf(first)).some(({ ok, index }) => ok && index < later.index);
    });
}

function among(steps: Step[], wanted: (step: Step) => boolean): Step[] {
  spendOnLength(steps);
  return steps.filter(wanted);
}

function isOf(tools: unknown): (call: Step) => boolean {
  const names = [tools].flat();
  if (names.some((name) => typeof name !== 'string'))
    throw new Error("Give a tool's name, or a list of names");
  return (call) => names.includes(call?.tool);
}

function indexOf(step: unknown): number {
  const index = (step as Partial<Step> | null)?.index;
  if (typeof index !== 'number') throw new Error('Only calls and messages come before or after');
  return index;
}
