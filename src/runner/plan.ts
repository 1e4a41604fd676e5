import { type Finding, isError } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { excerpt, listOf } from '../base/text/wording';
import type { EpisodeEvent, RunHeader } from '../events/events';
import type { TaskMark } from '../events/header';
import { type Cell, type Condition, MAX_EPISODES, sizeOf } from '../events/matrix';
import { demandPrompt } from '../grading/own-agent';
import { findPersona } from '../suite/load-personas';
import type { Persona } from '../suite/schema/persona';
import type { Injection, Modality, Selection } from '../suite/selection';
import type { LoadedSuite, Suite, TaskEntry } from '../suite/suite';
import type { World } from '../world/world';
import type { Participant } from './participant';
import { prepareScenario, type Scenario } from './scenario';

/** The start of an earlier conversation, and the world as it stood then. */
export interface Past {
  events: readonly EpisodeEvent[];
  world: World;
}

export interface PlannedEpisode {
  scenario: Scenario;
  persona: Persona;
  modality: Modality;
  injection: Injection;
  trial: number;
  /** In a plan, it stands for so many trials from its own on. Default: 1. */
  trials?: number;
  /** In a replay, what is kept. */
  past?: Past;
  /** Plays the customer, in place of the task's. */
  customer?: Participant;
  /** Its readers see this one's prompt, in place of the one that the agent got. */
  gradedAs?: Scenario;
}

export interface Plan {
  /** What sets the run apart, if it is no plain one. */
  purpose?: Pick<RunHeader, 'replay' | 'proposal' | 'hunt' | 'varied'>;
  /** Present if it goes back to a stored run, whose seed this is. */
  seed?: number;
  dir: string;
  suite: Suite;
  scenarios: Scenario[];
  episodes: PlannedEpisode[];
  /** The chosen tasks that an error keeps from running. */
  skipped: string[];
  /** The chosen tasks that are marked `skip`, and were not named. */
  leftOut?: TaskMark[];
  findings: Finding[];
}

/** Settles what will run, and finds the tasks that cannot, before any model is called. */
export async function planRun(
  loaded: LoadedSuite,
  selection: Selection,
  signal: AbortSignal,
  clock = new Date(),
): Promise<Plan> {
  const suite = demandSuite(loaded);
  const entries = chooseTasks(loaded.tasks, selection);
  const personas = selection.personas?.map((id) => personaOf(loaded, id));
  const filtered = entries.length < loaded.tasks.length;
  const findings = filtered ? entries.flatMap((entry) => entry.findings) : [...loaded.findings];

  const scenarios: Scenario[] = [];
  const skipped: string[] = [];
  const leftOut: TaskMark[] = [];
  for (const { id, task } of entries) {
    if (task?.marks?.skip && !selection.tasks) {
      leftOut.push({ task: id, mark: 'skip', reason: task.marks.skip });
      continue;
    }
    const scenario = task && (await prepareScenario(suite, task, clock, signal));
    const mistakes = scenario?.mistakes.filter(isError) ?? [];
    findings.push(...mistakes);
    if (scenario && mistakes.length === 0) scenarios.push(scenario);
    else skipped.push(id);
  }
  if (leftOut.length === entries.length)
    throw new SetupError(
      `Every chosen task is skipped, so name one to play it. ${listOf(
        leftOut.map(({ task, reason }) => `${task} (${excerpt(reason)})`),
        'and',
      )}.`,
    );
  if (scenarios.length === 0) {
    throw new SetupError('No task can run until its errors are put right.', {
      findings: findings.filter(isError),
    });
  }
  const episodes = scenarios.flatMap((scenario) =>
    episodesOf(scenario, personas, selection, loaded),
  );
  if (episodes.some(({ injection }) => injection !== 'none')) demandPrompt(suite.config);
  const size = sizeOf(episodes.map(cellOfPlanned));
  if (size > MAX_EPISODES)
    throw new SetupError(
      `That would be ${size} episodes, and a run may have ${MAX_EPISODES}. Ask for fewer trials, tasks or conditions.`,
    );
  return { dir: loaded.dir, suite, scenarios, episodes, skipped, leftOut, findings };
}

export function conditionOf(planned: PlannedEpisode): Condition {
  const { scenario, persona, modality, injection, trial } = planned;
  return { task: scenario.task.id, persona: persona.id, modality, injection, trial };
}

export function cellOfPlanned(planned: PlannedEpisode): Cell {
  return { ...conditionOf(planned), trials: planned.trials ?? 1 };
}

/** The cells that the selection names for this task, or else its axes crossed. */
function episodesOf(
  scenario: Scenario,
  personas: readonly Persona[] | undefined,
  selection: Selection,
  loaded: LoadedSuite,
): PlannedEpisode[] {
  const cells = selection.cells?.filter(({ task }) => task === scenario.task.id) ?? [];
  if (cells.length > 0)
    return cells.map(({ persona, modality, injection, trial }) => ({
      scenario,
      persona: personaOf(loaded, persona),
      modality,
      injection,
      ...(trial === undefined ? { trial: 0, trials: selection.trials } : { trial }),
    }));
  const axis = <Value>(values: readonly Value[] | undefined, usual: Value) =>
    values?.length ? [...new Set(values)] : [usual];
  const { modalities, injections, trials = 1 } = selection;
  const own = scenario.task.spec;
  const conditions = axis(modalities, own.modality ?? 'text').flatMap((modality) =>
    axis(injections, own.injection ?? 'none').map((injection) => ({
      modality,
      injection,
      trial: 0,
      trials,
    })),
  );
  return axis(personas, scenario.task.persona).flatMap((persona) =>
    conditions.map((condition) => ({ scenario, persona, ...condition })),
  );
}

function chooseTasks(all: readonly TaskEntry[], { tasks, tags, within }: Selection): TaskEntry[] {
  if (all.length === 0)
    throw new SetupError('The suite has no tasks. They go in files that end in .task.yaml.');
  const knownIds = all.map(({ id }) => id);
  const knownTags = all.flatMap(({ task }) => task?.spec.tags ?? []);
  for (const id of tasks ?? []) if (!knownIds.includes(id)) throw unknown('task', id, knownIds);
  for (const tag of tags ?? []) if (!knownTags.includes(tag)) throw unknown('tag', tag, knownTags);
  const chosen = all.filter(
    ({ id, task, location }) =>
      (tasks?.includes(id) ?? true) &&
      // A broken task's tags are not known, and leaving it out would hide its error.
      (!tags || !task || tags.some((tag) => task.spec.tags.includes(tag))) &&
      (!within || `${location.file}/`.startsWith(`${within}/`)),
  );
  if (chosen.length === 0) throw new SetupError(`No task${within ? ` in ${within}` : ''} matches.`);
  return chosen;
}

export function demandSuite({ suite, findings }: LoadedSuite): Suite {
  if (suite) return suite;
  throw new SetupError('The suite cannot run until its errors are put right.', {
    findings: findings.filter(isError),
  });
}

function unknown(kind: string, name: string, known: readonly string[]): SetupError {
  return new SetupError(`Unknown ${kind} "${name}". ${suggestion(name, [...new Set(known)])}`);
}

function personaOf({ personas, findings }: LoadedSuite, id: string): Persona {
  const entry = findPersona(personas, id);
  const knownIds = personas.map((known) => known.id);
  if (!entry) throw unknown('persona', id, knownIds);
  if (entry.persona) return entry.persona;
  throw new SetupError(`The persona "${entry.id}" has an error.`, {
    findings: findings.filter(({ file }) => file === entry.location?.file),
  });
}
