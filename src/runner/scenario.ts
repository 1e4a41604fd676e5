import { diff } from '../base/data/diff';
import { fingerprint } from '../base/data/fingerprint';
import type { Finding } from '../base/text/finding';
import { parseDate } from '../base/words/dates';
import type { Board } from '../events/board';
import type { SafetyRules } from '../events/events';
import type { Standard } from '../grading/expectations/goal';
import { safetyRules } from '../grading/safety-rules';
import { fill } from '../prompt/placeholders';
import { assemble, type Prompt, type PromptFile, type Variables } from '../prompt/prompt';
import type { Injection } from '../suite/axes';
import { DEFAULT_TOOL_TIMEOUT } from '../suite/schema/config';
import type { TaskSpec } from '../suite/schema/task';
import type { Suite, Task } from '../suite/suite';
import type { Side, ToolInfo } from '../world/domain';
import { findingOf } from '../world/fault';
import { setUp } from '../world/set-up';
import { createWorld } from '../world/world';
import { withRoles } from './map/roles';
import { runReference, unrepeatable } from './reference';

/** A task made ready to play: all that its episodes share. */
export interface Scenario extends Standard {
  prompt: Prompt;
  /** What the prompt's placeholders were filled with. */
  filling: { variables: Variables; builtIn: Variables };
  greeting: string | undefined;
  /** The task's `user`, with the variables filled in. */
  user: TaskSpec['user'];
  /** `now` as the suite wrote it, if it did. */
  statedNow: string | undefined;
  safety: SafetyRules;
  /** Present in the Map Task. */
  board?: Board;
  /** The suite, which has the prompt as it was written. */
  source: Suite;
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
    safety: safetyRules(
      domain.tools.map(({ info }) => info),
      { config, ...domain },
      task.spec.identified,
    ),
    source: suite,
    prompt: assemble(suite.prompt, variables, builtIn),
    filling: { variables, builtIn },
    greeting: config.greeting && fill(config.greeting, variables, builtIn),
    user: JSON.parse(JSON.stringify(task.spec.user), filled),
    start: createWorld(
      { ...domain, tools: task.tools },
      now,
      config.limits.tool_timeout ?? DEFAULT_TOOL_TIMEOUT,
    ),
    reference: { results: [], state: domain.state },
    goalState: domain.state,
    mistakes: [],
  };
  try {
    const start = await setUp(scenario.start, task, signal);
    const solved = await runReference(task, start, signal);
    if (domain.isUsersCode && solved.mistakes.length === 0) {
      const again = await runReference(task, start, signal);
      solved.mistakes.push(
        ...unrepeatable(task, diff(solved.goalState, again.goalState, domain.compare)),
      );
    }
    return { ...scenario, ...withRoles(task, start), ...solved };
  } catch (thrown) {
    return { ...scenario, fault: findingOf(thrown) };
  }
}

/** The same scenario under another prompt. */
export function underPrompt(scenario: Scenario, files: PromptFile[]): Scenario {
  const { source, filling } = scenario;
  return {
    ...scenario,
    prompt: assemble(files, filling.variables, filling.builtIn),
    source: { ...source, prompt: files },
  };
}

/** Injected text goes to its placeholder, or else last, where it spares a provider's prefix cache. */
export function promptWith(
  { source, prompt, filling }: Scenario,
  placeholder: Injection,
  injected: string,
): string {
  const { text } = assemble(source.prompt, filling.variables, {
    ...filling.builtIn,
    [placeholder]: injected,
  });
  return text === prompt.text ? `${text}\n\n${injected}` : text;
}

export function toolsOf({ task }: Scenario, side: Side): ToolInfo[] {
  return task.tools.map(({ info }) => info).filter((info) => info.side === side);
}

/** Equal as long as a stored result still speaks of the files as they are. */
export function fingerprintOf(suite: Suite, task: Task): string {
  return fingerprint(suite.fingerprint, task.spec, task.persona);
}
