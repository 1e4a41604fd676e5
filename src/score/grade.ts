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
  const ungraded = (reason: string) =>
    withoutGoal(started, recording, standards.tools, reason, options);
  try {
    const standard = await standards.of(recording, options.signal);
    return typeof standard === 'string'
      ? await ungraded(standard)
      : await against(started, recording, standard, options);
  } catch (thrown) {
    const graded = await ungraded(findingOf(thrown).message);
    // tau2-bench needs no set-up to know that an early ending scores nothing.
    const certain = recording.definition && prematureEnding([endingOf(recording)]);
    return certain
      ? { events: graded.events.with(-1, { type: 'checked', checks: [certain] }) }
      : graded;
  }
}

async function against(
  started: Started,
  recording: Recording,
  standard: Standard,
  { irreversible, judges = [], signal }: GradeOptions,
): Promise<Graded> {
  const { cutOff, problem, messages, system: policy = '' } = recording;
  const { task, start } = standard;
  const replayed = await replay(messages, start, {
    tools: task.tools,
    irreversible,
    retriesFailures: task.expect.basis !== undefined,
    signal,
  });
  const { events, world = start, departures } = replayed;
  const all = [{ ...started, yardstick: yardstickOf(task) }, ...events, endingOf(recording)];
  // A flaw in the recording does not matter if it ended early, which scores nothing, or if its
  // task has no criteria, which scores everything.
  const unsound = problem && !cutOff && task.expect.basis?.length !== 0;
  const computed = unsound
    ? [unknownGoal(problem), ...certainFailures(task, all)]
    : checkGoal(standard, all, world.state);
  const statements = unsound || cutOff ? [] : task.expect.judge;
  const customer = task.spec.user as Json;
  const judged = await judge(judges, { policy, statements, customer }, all, signal);
  const checked: Checked = { type: 'checked', ...judged, checks: [...computed, ...judged.checks] };
  const warning =
    departures.length > 0
      ? `${listOf(departures, 'and')} went otherwise on this data than when recorded.`
      : undefined;
  return { events: [...all, checked], standard, warning };
}

async function withoutGoal(
  started: Started,
  recording: Recording,
  tools: Standards['tools'],
  reason: string,
  { irreversible, judges = [], signal }: GradeOptions,
): Promise<Graded> {
  const { messages, system: policy = '' } = recording;
  const options = { tools, irreversible, retriesFailures: false, signal };
  const { events } = await replay(messages, undefined, options);
  const all = [started, ...events, endingOf(recording)];
  const judged = await judge(judges, { policy, statements: [] }, all, signal);
  return { events: [...all, { type: 'checked', ...judged, checks: [unknownGoal(reason)] }] };
}

function endingOf({ cutOff }: Recording): Ended {
  if (!cutOff) return { type: 'ended', reason: 'recorded', detail: 'The recording ends here.' };
  const detail = `The conversation was stopped early: ${cutOff}.`;
  return { type: 'ended', reason: 'premature', detail };
}

function unknownGoal(detail: string): Check {
  return { place: 'expect', title: 'The goal is achieved', holds: null, detail };
}
