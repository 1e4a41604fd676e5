import { leaves, parseJson } from '../../base/data/json';
import type { Check, Ended, Result, Started } from '../../events/events';
import type { ResultReading } from '../../events/readings';
import { type Recording, unknownGoal } from '../../formats/recording';
import type { Standard } from '../../grading/expectations/goal';
import { prematureEnding } from '../../grading/expectations/tau2-checks';
import { type Gradable, grade } from '../../grading/grade';
import type { JudgeContext } from '../../grading/questions/record';
import { resultQuestion } from '../../grading/questions/result';
import { type Readers, readingOf } from '../../grading/reader';
import type { Usage } from '../../models/chat-model';
import {
  type LoggedCall,
  type LoggedMessage,
  type Rerun,
  rerunCalls,
} from '../../runner/recorded-calls';
import { referenceFactsOf } from '../../runner/reference-facts';
import { sentenceOf } from '../../suite/load-rules';
import { type LoadedSuite, withoutExpectations } from '../../suite/suite';
import { findingOf } from '../../world/fault';
import type { Standards } from './standards';

/** With nobody to read it, a result that has one of these is in doubt. The rest is taken for a success. */
const SPEAKS_OF_TROUBLE = /error|exception|\bfail/i;

export interface EpisodeOptions {
  irreversible: readonly string[];
  readers: Readers;
  /** The suite whose rules hold. */
  suite?: Pick<LoadedSuite, 'prompt' | 'rules'>;
  /** The suite's own, for its judge. */
  instructions?: Pick<JudgeContext, 'extra' | 'instead'>;
  signal: AbortSignal;
}

export type ScoredEpisode = Awaited<ReturnType<typeof episodeOf>>;

/** A recording as an episode: replayed on its task's state, as far as that is known, and graded. */
export async function episodeOf(
  started: Started,
  recording: Recording,
  standards: Standards,
  options: EpisodeOptions,
) {
  const { readers, instructions, suite, signal } = options;
  const { messages, problem, cutOff, system: prompt = '' } = recording;
  const results = await readUnmarked(messages, started.safety.writes, options);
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
    brief: {
      prompt,
      now: task?.spec.now,
      customer: task && withoutExpectations(task.spec.user),
      ...instructions,
    },
    tools: standards.tools.map(({ info }) => info),
    rules: suite?.rules,
    start: standard?.start,
    sentenceOf: suite && ((rule) => sentenceOf(suite, rule)),
  };
  const graded = await grade(subject, readers, signal);
  return { events: [...events, ...graded], standard, departures: replayed.departures };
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

/**
 * Has a reader say which unmarked results are failures, and marks them so. That must come before
 * the log is replayed, since only a call that succeeded changes the state.
 */
async function readUnmarked(
  messages: readonly LoggedMessage[],
  writes: readonly string[],
  { readers, signal }: EpisodeOptions,
): Promise<{ readings: ResultReading[]; usages: Usage[] }> {
  // An episode's events are `started`, and then each message with the results of its calls.
  const events = [undefined, ...messages.flatMap(({ calls }) => [undefined, ...calls])];
  const usages: Usage[] = [];
  const read = async (call: LoggedCall | undefined, event: number): Promise<ResultReading[]> => {
    if (!call?.result?.unmarked) return [];
    const { output } = call.result;
    const data = parseJson(output) ?? output;
    const isWrite = writes.includes(call.tool);
    // A record that was only read may speak of any trouble.
    if (!isWrite && typeof data !== 'string') return [];
    const inDoubt = leaves(data).some(
      ([path, value]) => value && SPEAKS_OF_TROUBLE.test([...path, value].join(' ')),
    );
    if (!inDoubt && !isWrite) return [];
    const asked = await readers.reader.ask(resultQuestion(call, output), { signal });
    usages.push(...asked.usages);
    if (!asked.model && !inDoubt) return [];
    call.result.ok = asked.answer?.answer !== 'failed';
    return [{ ...readingOf(asked), question: 'result', event }];
  };
  return { readings: (await Promise.all(events.map(read))).flat(), usages };
}
