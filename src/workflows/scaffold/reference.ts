import type { JsonObject } from '../../base/data/json';
import { completed } from '../../runner/offline/arguments';
import { refusalOf } from './sample-by-schema';
import type { ProposedTool } from './tools';

/** Whether the offline stand-in makes a valid call of the arguments that are `given` and the facts that are `known`. */
export function canFillIn(
  { parameters }: ProposedTool,
  given: JsonObject = {},
  known: JsonObject = {},
): boolean {
  // A task's "knows" is read as text.
  const asRead: JsonObject = JSON.parse(JSON.stringify(known), (_, value) =>
    typeof value === 'object' ? value : String(value),
  );
  return !refusalOf(parameters, completed(given, parameters, asRead));
}

/** Demands that one of `tried` is attempted. The reference shows the stand-in how, and is not compared. */
export function solvedBy(
  reference: readonly Pick<ProposedTool, 'name' | 'args'>[],
  tried: readonly { name: string }[],
): JsonObject {
  const isTried = tried.map(({ name }) => `call.tool == "${name}"`).join(' || ');
  return {
    actions: reference.map(({ name, args }) => ({ tool: name, args })),
    match: 'state',
    state: [`calls.exists(call, ${isTried})`],
  };
}
