import { type Difference, diff, same } from '../base/data/diff';
import { fingerprint } from '../base/data/fingerprint';
import { asText, type JsonObject, showPath } from '../base/data/json';
import { memoize } from '../base/data/memoize';
import { error, type Finding, isError, warning } from '../base/text/finding';
import { sentence } from '../base/text/wording';
import { parseDate } from '../base/words/dates';
import type { Board } from '../events/board';
import type { SafetyRules } from '../events/events';
import type { Standard } from '../grading/expectations/goal';
import { safetyRules } from '../grading/violations';
import type { Fingerprints } from '../metrics/stale';
import { assemble, type Filling } from '../prompt/assemble';
import { fill } from '../prompt/placeholders';
import type { Prompt, PromptFile } from '../prompt/prompt';
import { asSent } from '../prompt/sent';
import { DEFAULT_TOOL_TIMEOUT } from '../suite/schema/config';
import type { Persona } from '../suite/schema/persona';
import type { TaskSpec } from '../suite/schema/task';
import type { Injection } from '../suite/selection';
import { type Suite, type Task, withoutExpectations } from '../suite/suite';
import { type AgentPrompt, assembleAll, isInUse, isOffered, promptOf } from '../suite/team';
import {
  answererOf,
  findTool,
  isWrite,
  type Side,
  type Tool,
  type ToolInfo,
} from '../world/domain';
import { penTools } from '../world/domains/map-task/pen';
import { isMapState } from '../world/domains/map-task/state';
import { findingOf } from '../world/fault';
import { setUp } from '../world/set-up';
import { type CallResult, createWorld, perform, type World } from '../world/world';

/** A task made ready to play: all that its episodes share. */
export interface Scenario extends Standard {
  /** Of a team, the prompts of all its agents under their names, as a reader is shown them. */
  prompt: Prompt;
  /** What each of a team's agents is sent, by its name. */
  prompts?: ReadonlyMap<string, Prompt>;
  /** What the prompt's placeholders were filled with. */
  filling: Filling;
  greeting: string | undefined;
  /** The task's `user`, with the variables filled in. */
  user: TaskSpec['user'];
  /** `now` as the suite wrote it, if it did. */
  statedNow: string | undefined;
  safety: SafetyRules;
  /** Present in the Map Task. */
  board?: Board;
  /** The suite, which has the prompt as it was written. */
  suite: Suite;
  /** The steps of the reference solution that got a tool error. */
  mistakes: Finding[];
  /** An expression threw during set-up or in the reference solution. */
  fault?: Finding;
}

/** Applies the task's set-up and runs its reference solution. No model is involved. */
export async function prepareScenario(
  suite: Suite,
  task: Task,
  clock: Date,
  signal: AbortSignal,
): Promise<Scenario> {
  const { config, domain } = suite;
  const statedNow = task.spec.now ?? config.now;
  const now = parseDate(statedNow ?? '') ?? clock;
  const { variables } = task.values;
  const builtIn = {
    now: statedNow ?? `${now.toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    persona: '',
    context: '',
  };
  const filled = (_: string, value: unknown) =>
    typeof value === 'string' ? fill(value, variables, builtIn) : value;
  const infos = domain.tools.map(({ info }) => info).filter((info) => isInUse(info, suite.team));
  const toolTimeout = config.limits.tool_timeout ?? DEFAULT_TOOL_TIMEOUT;
  const filling = { ...task.values, builtIn };
  const scenario: Scenario = {
    task,
    statedNow,
    compare: domain.compare,
    safety: safetyRules(infos, { config, ...domain }, task.spec.identified),
    suite,
    ...promptsFor(suite, filling),
    filling,
    greeting: config.greeting && fill(config.greeting, variables, builtIn),
    user: JSON.parse(JSON.stringify(withoutExpectations(task.spec.user)), filled),
    start: createWorld({ ...domain, tools: task.tools }, now, toolTimeout),
    reference: { results: [], state: domain.state },
    goalState: domain.state,
    mistakes: [],
  };
  try {
    const start = await setUp(scenario.start, task, signal);
    const solved = await runReference(task, start, signal);
    if (domain.isUsersCode && solved.mistakes.length === 0) {
      const again = await runReference(task, start, signal);
      const [first] = diff(solved.goalState, again.goalState, domain.compare);
      if (first && task.expect.actionsDecide) solved.mistakes.push(unrepeatable(task, first));
    }
    return {
      ...scenario,
      ...withRoles(task, start),
      ...solved,
    };
  } catch (thrown) {
    return { ...scenario, fault: findingOf(thrown) };
  }
}

/** In the Map Task, the set-up says who guides, and that side loses the pen. */
function withRoles(task: Task, start: World): { task: Task; start: World; board?: Board } {
  const state: object = start.state;
  if (!isMapState(state)) return { task, start };
  const { role, visible, route, landmarks } = state;
  const guide = role === 'guide' ? 'agent' : 'user';
  const kept = ({ info }: Tool) => info.side !== guide || !Object.hasOwn(penTools, info.name);
  const tools = task.tools.filter(kept);
  return {
    task: { ...task, tools },
    start: { ...start, tools },
    board: { guide, visible, route, landmarks },
  };
}

/** The same scenario under another prompt. Of a team, `files` are those of all its agents. */
export function underPrompt(scenario: Scenario, files: PromptFile[]): Scenario {
  const suite = { ...scenario.suite, prompt: files };
  return { ...scenario, ...promptsFor(suite, scenario.filling), suite };
}

/** Loading has tried the prompt, but a template may still fail on the date, or after an edit. */
function promptsFor(suite: Suite, filling: Filling) {
  const findings: Finding[] = [];
  const prompts = assembleAll(suite, filling, findings);
  const fault = findings.find(isError);
  return { ...prompts, ...(fault && { fault }) };
}

/** The prompt and the tools that a model is sent while `agent` has the conversation. */
export function sentTo(scenario: Scenario, agent: string | undefined) {
  const member = scenario.suite.team?.find(({ name }) => name === agent);
  return {
    prompt: (scenario.prompts?.get(agent ?? '') ?? scenario.prompt).text,
    tools: toolsOf(scenario, 'agent').filter((tool) => isOffered(tool, member)),
  };
}

/** An agent's prompt files, with all that this task does not send blanked. */
export function promptAsSent({ suite, filling }: Scenario, agent: string | undefined): AgentPrompt {
  const own = promptOf(suite, agent);
  return { ...own, files: asSent(own.files, filling) };
}

/** Injected text goes to its placeholder, or else last, where it spares a provider's prefix cache. */
export function promptWith(
  scenario: Scenario,
  agent: string | undefined,
  placeholder: Injection,
  injected: string,
): string {
  const { suite, filling } = scenario;
  const builtIn = { ...filling.builtIn, [placeholder]: injected };
  const { text } = assemble(promptOf(suite, agent).files, { ...filling, builtIn });
  return text === sentTo(scenario, agent).prompt ? `${text}\n\n${injected}` : text;
}

export function toolsOf({ task }: Scenario, side: Side): ToolInfo[] {
  return task.tools
    .map(({ info }) => info)
    .filter((info) => info.side === side && isInUse(info, task.team));
}

/** What tells whether the results of these tasks and personas still speak of the files as they are. */
export function fingerprintsOf(
  suite: Suite,
  tasks: readonly Task[],
  personas: readonly Persona[] = [],
): Fingerprints {
  return {
    suite: { text: suite.textFingerprint, voice: suite.fingerprint },
    tasks: Object.fromEntries(tasks.map(({ id, spec }) => [id, taskFingerprint(spec)])),
    personas: Object.fromEntries(personas.map((one) => [one.id, personaFingerprint(one)])),
  };
}

export const taskFingerprint = memoize((spec: TaskSpec) =>
  fingerprint({ ...spec, description: undefined, quote: undefined, tags: undefined }),
);
const personaFingerprint = memoize((persona: Persona) => fingerprint(persona));

/** Runs a task's `actions`. A tool error is a mistake of the task's, unless a mock gave it. */
async function runReference(task: Task, start: World, signal: AbortSignal) {
  const { actions = [], basis } = task.expect;
  const results: CallResult[] = [];
  const mistakes: Finding[] = [];
  let world = start;
  for (const [index, { by, tool, args }] of actions.entries()) {
    // After a mock's error the call is tried again, unless the reference does so itself.
    const next = actions[index + 1];
    const listedAgain = next?.tool === tool && same(next.args, args);
    for (let tried = 0, tries = 1; tried < tries; tried++) {
      const step = await perform(world, { by, tool, args }, signal);
      const ran = step.world !== world;
      world = step.world;
      results.push(step.result);
      if (step.result.ok) break;
      const mocks = ran && answererOf(world.tools, step.result)?.mocks;
      if (mocks && !listedAgain) tries = mocks;
      if (mocks) continue;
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
function unrepeatable({ places, location }: Task, { path }: Difference): Finding {
  const message = `Run twice, this leaves ${showPath(path)} different. A tool must not use the clock, chance or variables outside the state, unless "compare.ignore" lists that path.`;
  return error(places.actions ?? location, 'reference-error', message);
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
