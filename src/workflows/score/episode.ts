import { listOf } from '../../base/text/wording';
import type { Check, Ended, EpisodeEvent, Result, Started } from '../../events/events';
import type { Recording } from '../../formats/recording';
import type { Standard } from '../../grading/expectations/goal';
import { prematureEnding } from '../../grading/expectations/tau2-checks';
import { type Gradable, grade } from '../../grading/grade';
import type { Brief } from '../../grading/questions/brief';
import type { Readers } from '../../grading/reader';
import { type Rerun, rerunCalls } from '../../runner/recorded-calls';
import { referenceFactsOf } from '../../runner/reference-facts';
import { findingOf } from '../../world/fault';
import { readResults } from './results';
import type { Standards } from './standards';

export interface EpisodeOptions {
  irreversible: readonly string[];
  readers: Readers;
  /** The suite's own, for its judge. */
  instructions?: Pick<Brief, 'extra' | 'instead'>;
  signal: AbortSignal;
}

export interface ScoredEpisode {
  events: EpisodeEvent[];
  standard?: Standard;
  warning?: string;
}

/** A recording as an episode: replayed on its task's state, as far as that is known, and graded. */
export async function episodeOf(
  started: Started,
  recording: Recording,
  standards: Standards,
  options: EpisodeOptions,
): Promise<ScoredEpisode> {
  const { readers, instructions, signal } = options;
  const { messages, problem, cutOff, system: prompt = '' } = recording;
  const results = await readResults(messages, started.safety.writes, readers.reader, { signal });
  const { standard, unknown, ...replayed } = await replayOn(standards, recording, options);
  const { task } = standard ?? {};
  const events = [
    task ? { ...started, yardstick: referenceFactsOf(task) } : started,
    ...replayed.events,
    endingOf(recording),
    ...results.readings,
  ];
  // A flaw in the recording does not matter if it ended early, which scores nothing, or if its
  // task has no criteria, which scores everything.
  const flaw = !cutOff && task?.expect.basis?.length !== 0 ? problem : undefined;
  const [doubt] = results.readings.flatMap(({ answer, event, why }) =>
    answer === 'unread' ? `Whether ${(events[event] as Result).tool} failed is unread. ${why}` : [],
  );
  const detail = flaw ?? doubt;
  const subject: Gradable = {
    events,
    spent: results.usages,
    goal: standard && { standard, state: (replayed.world ?? standard.start).state },
    unchecked: unknown ?? (detail ? unknownGoal(detail) : undefined),
    brief: { prompt, now: task?.spec.now, customer: task?.spec.user, ...instructions },
    tools: standards.tools.map(({ info }) => info),
  };
  const { departures } = replayed;
  return {
    events: [...events, ...(await grade(subject, readers, signal))],
    standard,
    ...(departures.length > 0 && {
      warning: `${listOf(departures, 'and')} went otherwise on this data than when recorded.`,
    }),
  };
}

async function replayOn(
  standards: Standards,
  recording: Recording,
  { irreversible, signal }: EpisodeOptions,
): Promise<Rerun & { standard?: Standard; unknown?: Check }> {
  const on = (standard?: Standard) =>
    rerunCalls(recording.messages, standard?.start, {
      tools: standard?.task.tools ?? standards.tools,
      irreversible,
      retriesFailures: standard?.task.expect.basis !== undefined,
      signal,
    });
  try {
    const standard = await standards.of(recording, signal);
    if (typeof standard === 'string') return { ...(await on()), unknown: unknownGoal(standard) };
    return { ...(await on(standard)), standard };
  } catch (thrown) {
    // tau2-bench needs no set-up to know that an early ending scores nothing.
    const certain = recording.definition && prematureEnding([endingOf(recording)]);
    return { ...(await on()), unknown: certain ?? unknownGoal(findingOf(thrown).message) };
  }
}

function endingOf({ cutOff }: Recording): Ended {
  if (!cutOff) return { type: 'ended', reason: 'recorded', detail: 'The recording ends here.' };
  const detail = `The conversation was stopped early: ${cutOff}.`;
  return { type: 'ended', reason: 'premature', detail };
}

function unknownGoal(detail: string): Check {
  return { place: 'expect', title: 'The goal is achieved', holds: null, detail };
}
