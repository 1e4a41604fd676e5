import { same } from '../data/diff';
import { fingerprint } from '../data/fingerprint';
import { asText } from '../data/json';
import type { Standard } from '../metrics/goal';
import { assemble, fill, type Prompt } from '../suite/prompt';
import type { TaskSpec } from '../suite/schema/task';
import type { Suite, Task } from '../suite/suite';
import { parseDate } from '../text/dates';
import { error, type Finding } from '../text/finding';
import { sentence } from '../text/wording';
import type { Side, ToolInfo } from '../world/domain';
import { findingOf } from '../world/fault';
import { setUp } from '../world/set-up';
import { type CallResult, createWorld, perform, type World } from '../world/world';

/** A task made ready to play: all that its episodes share. */
export interface Scenario extends Standard {
  prompt: Prompt;
  greeting: string | undefined;
  /** The task's `user`, with the variables filled in. */
  user: TaskSpec['user'];
  /** `now` as the suite wrote it, if it did. */
  statedNow: string | undefined;
  /** A step of the reference solution got a tool error, so the task cannot be graded. */
  mistake?: Finding;
  /** An expression threw during set-up or in the reference solution. */
  fault?: Finding;
}

/** Applies the task's set-up and runs its reference solution. No model is involved. */
export async function prepare(
  suite: Suite,
  task: Task,
  clock: Date,
  signal: AbortSignal,
): Promise<Scenario> {
  const { config, domain } = suite;
  const statedNow = task.spec.now ?? config.now;
  const now = parseDate(statedNow ?? '') ?? clock;
  const variables = { ...config.variables, ...task.spec.variables };
  const builtIn = {
    now: statedNow ?? `${now.toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    persona: '',
    context: '',
  };
  const filled = (_: string, value: unknown) =>
    typeof value === 'string' ? fill(value, variables, builtIn) : value;
  const scenario: Scenario = {
    task,
    statedNow,
    compare: domain.compare,
    prompt: assemble(suite.prompt, variables, builtIn),
    greeting: config.greeting && fill(config.greeting, variables, builtIn),
    user: JSON.parse(JSON.stringify(task.spec.user), filled),
    start: createWorld({ ...domain, tools: task.tools }, now),
    reference: { results: [], state: domain.state },
  };
  try {
    const start = await setUp(scenario.start, task.setup, signal);
    return { ...scenario, start, ...(await runReference(task, start, signal)) };
  } catch (thrown) {
    return { ...scenario, fault: findingOf(thrown) };
  }
}

async function runReference(task: Task, start: World, signal: AbortSignal) {
  const actions = task.expect.actions ?? [];
  const results: CallResult[] = [];
  let world = start;
  let mistake: Finding | undefined;
  for (const [index, call] of actions.entries()) {
    // A mock's errors are meant. The call is tried again, unless the reference does so itself.
    const listedAgain = same({ ...call }, { ...actions[index + 1] });
    const mocks = Object.hasOwn(task.spec.mocks, call.tool)
      ? task.spec.mocks[call.tool]
      : undefined;
    for (let tries = listedAgain ? 1 : (mocks?.length ?? 1); tries > 0; tries--) {
      const step = await perform(world, call, signal);
      const ran = step.world !== world;
      world = step.world;
      results.push(step.result);
      if (step.result.ok) break;
      if (mocks && ran) continue;
      const message = sentence(
        `The reference solution fails here. ${call.tool} answers: ${asText(step.result.output)}`,
      );
      mistake ??= error(
        task.places[`actions.${index}`] ?? task.location,
        'reference-error',
        message,
      );
    }
  }
  return { reference: { results, state: world.state }, mistake };
}

export function toolsOf({ task }: Scenario, side: Side): ToolInfo[] {
  return task.tools.map(({ info }) => info).filter((info) => info.side === side);
}

/** Equal as long as a stored result still speaks of the files as they are. */
export function fingerprintOf(suite: Suite, task: Task): string {
  return fingerprint(suite.fingerprint, task.spec);
}
