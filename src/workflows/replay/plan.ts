import { fingerprint } from '../../base/data/fingerprint';
import { SetupError } from '../../base/text/setup-error';
import {
  chooseModels,
  describeModel,
  type Models,
  OFFLINE,
  type Overrides,
} from '../../models/endpoints';
import { type Plan, type PlannedEpisode, planRun } from '../../runner/plan';
import type { StoredEpisode } from '../../store/stored-episode';
import type { TaskSpec } from '../../suite/schema/task';
import type { LoadedSuite } from '../../suite/suite';
import { pastOf } from './past';

export interface Again {
  plan: Plan;
  planned: PlannedEpisode;
  /** The task's customer or set-up is not what it was. */
  isEdited: boolean;
}

/** A stored episode's task and condition as the suite has them today, at the time that it was played. */
export async function planAgain(
  loaded: LoadedSuite,
  { header, episode, spec }: StoredEpisode,
  signal: AbortSignal,
): Promise<Again> {
  const { task, persona, modality, injection, trial, now } = episode.started;
  if (task === null || !spec || (header.recorded && !loaded.tasks.some(({ id }) => id === task)))
    throw new SetupError(
      `The episode ${episode.id} was not graded against a task of this suite. Save it as a task, and run that.`,
      { remedy: header.recorded?.format === 'tau2' ? 'score-with-tau2-data' : 'score-with-task' },
    );
  const selection = { tasks: [task], cells: [{ task, persona, modality, injection }] };
  const plan = await planRun(loaded, selection, signal, now ? new Date(now) : undefined);
  const planned = { ...(plan.episodes[0] as PlannedEpisode), trial };
  const story = ({ user, setup, mocks }: TaskSpec) => fingerprint(user, setup, mocks);
  const isEdited = !header.recorded && story(spec) !== story(planned.scenario.task.spec);
  return { plan: { ...plan, seed: header.seed, episodes: [planned] }, planned, isEdited };
}

/** The same, to go on from the event at `index`. */
export function resumedAt(
  { plan, planned }: Again,
  { header, episode }: StoredEpisode,
  index: number,
  overrides: Overrides,
): PlannedEpisode {
  const today = chooseModels(plan.suite.config, overrides);
  const sameModels = (['agent', 'user'] as const).every((role) =>
    isSame(role, header.models, today),
  );
  return { ...planned, past: pastOf(episode, index, planned.scenario.start, sameModels) };
}

/** A role that a script played has no model on record. */
function isSame(role: 'agent' | 'user', then: Partial<Models>, today: Models): boolean {
  return (
    describeModel(then[role] ?? (role === 'user' ? today.user : OFFLINE)) ===
    describeModel(today[role])
  );
}
