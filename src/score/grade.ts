import type { Json } from '../data/json';
import type { Check, Checked, Ended, EpisodeEvent, Started } from '../events/events';
import { certainFailures, checkGoal, type Standard } from '../metrics/goal';
import { prematureEnding } from '../metrics/tau2-checks';
import { type Judge, judge } from '../runner/judge/judge';
import { yardstickOf } from '../runner/yardstick';
import { listOf } from '../text/wording';
import { findingOf } from '../world/fault';
import type { Recording } from './recording';
import { replay } from './replay';
import type { Standards } from './standards';

export interface GradeOptions {
  irreversible: readonly string[];
  judges?: readonly Judge[];
  signal: AbortSignal;
}

export interface Graded {
  events: EpisodeEvent[];
  standard?: Standard;
  warning?: string;
}

/** Replays one recording and checks it against its task, as far as that is known. */
export async function grade(
  started: Started,
  recording: Recording,
  standards: Standards,
  options: GradeOptions,
): Promise<Graded> {
  const { irreversible, judges = [], signal } = options;
  const { cutOff, problem, messages, system: policy = '' } = recording;
  const ended: Ended = cutOff
    ? {
        type: 'ended',
        reason: 'premature',
        detail: `The conversation was stopped early: ${cutOff}.`,
      }
    : { type: 'ended', reason: 'recorded', detail: 'The recording ends here.' };
  const unknown = (detail: string): Check => ({
    place: 'expect',
    title: 'The goal is achieved',
    holds: null,
    detail,
  });
  const ungraded = async (reason: string): Promise<Graded> => {
    const { events } = await replay(messages, undefined, {
      tools: standards.tools,
      irreversible,
      retriesFailures: false,
      signal,
    });
    const all = [started, ...events, ended];
    const judged = await judge(judges, { policy, statements: [] }, all, signal);
    return { events: [...all, { type: 'checked', ...judged, checks: [unknown(reason)] }] };
  };

  try {
    const standard = await standards.of(recording, signal);
    if (typeof standard === 'string') return await ungraded(standard);
    const { task, start } = standard;
    const replayed = await replay(messages, start, {
      tools: task.tools,
      irreversible,
      retriesFailures: task.expect.basis !== undefined,
      signal,
    });
    const { events, world = start, departures } = replayed;
    const all = [{ ...started, yardstick: yardstickOf(task) }, ...events, ended];
    // An early ending scores nothing, and a task with no criteria everything, before any replay.
    const aborted = problem && !cutOff && task.expect.basis?.length !== 0;
    const computed = aborted
      ? [unknown(problem), ...certainFailures(task, all)]
      : checkGoal(standard, all, world.state);
    const statements = aborted || cutOff ? [] : task.expect.judge;
    const judged = await judge(
      judges,
      { policy, statements, customer: task.spec.user as Json },
      all,
      signal,
    );
    const checked: Checked = {
      type: 'checked',
      ...judged,
      checks: [...computed, ...judged.checks],
    };
    const warning =
      departures.length > 0
        ? `${listOf(departures, 'and')} went otherwise on this data than when recorded.`
        : undefined;
    return { events: [...all, checked], standard, warning };
  } catch (thrown) {
    const graded = await ungraded(findingOf(thrown).message);
    // tau2-bench needs no set-up to know that an early ending scores nothing.
    const certain = recording.definition && prematureEnding([ended]);
    return certain
      ? { events: graded.events.with(-1, { type: 'checked', checks: [certain] }) }
      : graded;
  }
}
