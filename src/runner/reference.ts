import { type Difference, same } from '../base/data/diff';
import { asText, type JsonObject, showPath } from '../base/data/json';
import { error, type Finding, warning } from '../base/text/finding';
import { sentence } from '../base/text/wording';
import type { Task } from '../suite/suite';
import { findTool, isWrite } from '../world/domain';
import { type CallResult, perform, type World } from '../world/world';

/** Runs a task's `actions`. A tool error is a mistake of the task's, unless a mock gave it. */
export async function runReference(task: Task, start: World, signal: AbortSignal) {
  const { actions = [], basis } = task.expect;
  const results: CallResult[] = [];
  const mistakes: Finding[] = [];
  let world = start;
  for (const [index, { by, tool, args }] of actions.entries()) {
    // After a mock's error the call is tried again, unless the reference does so itself.
    const next = actions[index + 1];
    const listedAgain = next?.tool === tool && same(next.args, args);
    const mocks = Object.hasOwn(task.spec.mocks, tool) ? task.spec.mocks[tool] : undefined;
    for (let tries = listedAgain ? 1 : (mocks?.length ?? 1); tries > 0; tries--) {
      const step = await perform(world, { by, tool, args }, signal);
      const ran = step.world !== world;
      world = step.world;
      results.push(step.result);
      if (step.result.ok) break;
      if (mocks && ran) continue;
      const at = task.places[`actions.${index}`] ?? task.location;
      const message = sentence(
        `The reference solution of "${task.id}" fails here. ${tool} answers: ${asText(step.result.output)}`,
      );
      if (basis)
        mistakes.push(warning(at, 'reference-error', `${message} Grading passes over it.`));
      else if (mistakes.length === 0) mistakes.push(error(at, 'reference-error', message));
    }
  }
  const goalState = basis && start.sync ? await tau2GoalState(task, start, signal) : world.state;
  return { reference: { results, state: world.state }, goalState, mistakes };
}

/** A reference that ends differently each time would fail every agent. */
export function unrepeatable(
  { expect, places, location }: Task,
  [first]: readonly Difference[],
): Finding[] {
  if (!first || !expect.actionsDecide) return [];
  const message = `Run twice, this leaves ${showPath(first.path)} different. A tool must not use the clock, chance or variables outside the state, unless "compare.ignore" lists that path.`;
  return [error(places.actions ?? location, 'reference-error', message)];
}

/** tau2-bench runs the reference without the domain's sync, and passes over whatever fails. */
export async function tau2GoalState(
  { expect }: Task,
  start: World,
  signal: AbortSignal,
): Promise<JsonObject> {
  let world: World = { ...start, sync: undefined };
  for (const { by, tool, args } of expect.basis?.includes('DB') ? (expect.actions ?? []) : []) {
    if (isWrite(findTool(world.tools, by, tool)?.info))
      ({ world } = await perform(world, { by, tool, args }, signal));
  }
  return world.state;
}
