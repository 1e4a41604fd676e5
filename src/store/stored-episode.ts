import { SetupError } from '../base/text/setup-error';
import { listOf } from '../base/text/wording';
import type { RunHeader } from '../events/events';
import { absorb, type Episode, emptyRun } from '../events/run';
import type { Summary } from '../metrics/summary';
import type { TaskSpec } from '../suite/schema/task';
import type { StoredRun } from './stored-run';

/** A stored episode, with what its run knew of it. */
export interface StoredEpisode {
  header: RunHeader;
  episode: Episode;
  summary: Summary;
  spec?: TaskSpec;
  /** The prompt as the agent got it. */
  prompt: string;
}

/** `name` is an episode's id, or a task's. Of several episodes, the first with a violation is meant, or else the first that failed. */
export async function openEpisode(
  stored: StoredRun,
  name: string | undefined,
): Promise<StoredEpisode> {
  const { header, episodes } = await stored.summary();
  const { id } = stored;
  const named = episodes.filter(({ digest }) => name === undefined || digest.task === name);
  const summary =
    episodes.find(({ digest }) => digest.id === name) ??
    named.find(({ outcome }) => outcome.violations.length > 0) ??
    named.find(({ digest }) => digest.verdict === 'failed') ??
    (name !== undefined || named.length === 1 ? named[0] : undefined);
  if (!summary) {
    const problem =
      name === undefined ? `Nothing failed in run ${id}.` : `Run ${id} has no episode "${name}".`;
    const ids = episodes.map(({ digest }) => digest.id);
    const known = listOf(ids, 'and');
    throw new SetupError(`${problem} It has ${known || 'none'}.`, { remedy: 'name-episode' });
  }

  // A scored file tells each task and prompt just before the first episode that has it.
  const run = emptyRun(header);
  for await (const event of stored.events()) {
    if (!('episode' in event)) absorb(run, event);
    else if (!header.recorded) break;
  }
  for (const event of await stored.episode(summary.digest.id)) absorb(run, event);
  const episode = run.episodes.get(summary.digest.id);
  if (!episode) throw new SetupError(`Run ${id} never reached the episode ${summary.digest.id}.`);
  const { task, prompt } = episode.started;
  return {
    header: { ...header, id },
    episode,
    summary,
    spec: run.tasks.get(task ?? ''),
    prompt: run.prompts.get(prompt)?.text ?? '',
  };
}
