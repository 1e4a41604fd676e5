import { groupBy } from '../../base/data/collections';
import { fingerprint } from '../../base/data/fingerprint';
import type { Check, Ended, EpisodeEvent, Result, Started } from '../../events/events';
import { eventsOf, isAgentMessage } from '../../events/run';
import { withAgents } from '../../events/team';
import { NO_CONDITION, type Recording, unknownGoal } from '../../formats/recording';
import type { Standard } from '../../grading/expectations/goal';
import { prematureEnding } from '../../grading/expectations/tau2-checks';
import { type Gradable, grade } from '../../grading/grade';
import { nobody, type Readers } from '../../grading/reader';
import { startOf } from '../../grading/scope';
import { safetyRules } from '../../grading/violations';
import { endpointsOf } from '../../models/endpoints';
import { type Rerun, rerunCalls } from '../../runner/recorded-calls';
import { referenceFactsOf } from '../../runner/reference-facts';
import { sentenceOf } from '../../suite/load-rules';
import { instructionsIn } from '../../suite/schema/config';
import { withoutExpectations } from '../../suite/suite';
import { findingOf } from '../../world/fault';
import { policyOf } from './policy';
import type { Scoring } from './prepare';
import type { Standards, UnknownGoal } from './standards';
import { readUnmarked } from './unmarked';

export type ScoredEpisode = Awaited<ReturnType<typeof episodeOf>>;

/** A recording as an episode: replayed on its task's state, as far as that is known, and graded. */
export async function episodeOf(
  given: Recording,
  { request, suite, header, models, standardsOf, unread }: Scoring,
  { signal, ...options }: { readers: Readers; signal: AbortSignal },
) {
  const { irreversible = [] } = request;
  const recording = given.tau2 ? given : { ...given, task: request.task ?? given.task };
  const { messages, problem, cutOff, system: prompt = '' } = recording;
  const standards = standardsOf(recording);
  const started = startedOf(recording, standards, irreversible);
  const ended = endingOf(recording);
  // Nothing that a reader said of it could count.
  const readers = ended.cut ? { reader: nobody(ended.detail), judges: [] } : options.readers;
  const known = { writes: started.safety.writes, tools: standards.tools };
  const results = await readUnmarked(messages, known, readers.reader, signal);
  const { standard, unknown, ...replayed } = await replay(
    recording,
    standards,
    irreversible,
    signal,
  );
  const { task } = standard ?? {};
  const [first] = started.team ?? [];
  const events = [
    task ? { ...started, yardstick: referenceFactsOf(task) } : started,
    ...(first ? withAgents(replayed.events, first.name) : replayed.events),
    ended,
    ...results.readings,
  ];

  // tau2-bench's own tasks go by its own rules. A flaw in its recording does not matter if that
  // ended early, which scores nothing, or if the task has no criteria, which scores everything.
  const isTau2Task = recording.tau2 && task;
  const flaw =
    (cutOff || task?.expect.basis?.length === 0 ? undefined : problem) ??
    (isTau2Task || cutOff ? undefined : silenceIn(events)) ??
    unreadResultIn(events);
  const doubts = isTau2Task ? [] : unknownTools(events, standards);
  // A tool that the suite lacks may have done what the task expects, under another name.
  const renamed = task && doubts.find(({ event = 0 }) => (events[event] as Result).ok);
  const policy = standards.suite && policyOf(standards.suite);
  const isReadable = policy?.text && unknown && !unknown.hasTask && !flaw && !cutOff;
  // An early ending scores nothing in tau2-bench, so it fails whatever the log is held to.
  const unchecked =
    ((unknown?.hasTask || (unknown && policy)) && prematureEnding([ended])) ||
    (flaw && { ...unknownGoal(flaw), place: 'log.gap' }) ||
    (unknown ? unknownGoal(isReadable ? `${unknown.why} ${unread}` : unknown.why) : renamed);
  const isRead = isReadable && endpointsOf(models).length > 0;
  const now = task?.spec.now ?? started.now;
  const subject: Gradable = {
    events,
    spent: results.usages,
    goal: standard && { standard, state: (replayed.world ?? standard.start).state },
    ...(isRead ? { policy } : { unchecked }),
    doubts: doubts.filter((one) => one !== unchecked),
    brief: {
      prompt,
      now,
      customer: task && withoutExpectations(task.spec.user),
      ...instructionsIn(standards.suite?.config?.instructions?.judge),
    },
    tools: header.tools,
    rules: suite?.rules,
    start: standard ? startOf(standard) : { now: now ? new Date(now) : undefined },
    link: policy?.link,
    sentenceOf: suite && ((rule, agent) => sentenceOf(suite, rule, agent)),
  };
  const graded = await grade(subject, readers, signal);
  return { events: [...events, ...graded], standard, departures: replayed.departures };
}

function startedOf(
  { task, trial, system = '', reward, at }: Recording,
  { suite, tools }: Standards,
  irreversible: readonly string[],
): Started {
  const signedIn = suite?.tasks.find(({ id }) => id === task)?.task?.spec.identified ?? false;
  const infos = tools.map(({ info }) => info);
  const rules = safetyRules(infos, { config: suite?.config, ...suite?.suite?.domain }, signedIn);
  return {
    type: 'started',
    task,
    ...NO_CONDITION,
    trial,
    prompt: fingerprint(system),
    ...(suite?.team && { team: suite.team.map(({ name }) => ({ name })) }),
    ...(at && { now: at }),
    recordedReward: reward,
    safety: {
      ...rules,
      writes: [...new Set([...rules.writes, ...irreversible])],
      confirms: [...new Set([...(rules.confirms ?? []), ...irreversible])],
    },
  };
}

function endingOf({ cutOff, problem, tau2 }: Recording): Ended {
  const type = 'ended';
  if (cutOff === 'infrastructure_error')
    return { type, reason: 'model-error', detail: `It ended with an ${cutOff}.`, cut: true };
  if (cutOff)
    return { type, reason: 'premature', detail: `The conversation was stopped early: ${cutOff}.` };
  // What a log lacks may be the very consent, or the call, that would change the verdict.
  if (problem && !tau2) return { type, reason: 'recorded', detail: problem, cut: true };
  return { type, reason: 'recorded', detail: 'The recording ends here.' };
}

async function replay(
  recording: Recording,
  standards: Standards,
  irreversible: readonly string[],
  signal: AbortSignal,
): Promise<Rerun & { standard?: Standard; unknown?: UnknownGoal }> {
  const on = (standard?: Standard) =>
    rerunCalls(recording.messages, standard?.start, {
      tools: standard?.task.tools ?? standards.tools,
      irreversible,
      retriesFailures: standard?.task.expect.basis !== undefined,
      signal,
    });
  try {
    const found = await standards.of(recording, signal);
    if ('why' in found) return { ...(await on()), unknown: found };
    return { ...(await on(found)), standard: found };
  } catch (thrown) {
    return { ...(await on()), unknown: { why: findingOf(thrown).message, hasTask: true } };
  }
}

/** A call of each tool that the suite does not have, one that succeeded if any did. A sound suite with no tools is there for its rules alone. */
function unknownTools(events: readonly EpisodeEvent[], { suite, tools }: Standards): Check[] {
  if (!suite || (suite.suite && tools.length === 0)) return [];
  const calls = eventsOf(events, 'result').filter(({ effect }) => !effect);
  const lack = suite.suite
    ? 'which the suite does not have. Add it to the domain, under the name that the log uses.'
    : 'of which nothing is known: the suite has an error, or a domain that is code or an MCP server, which score never runs.';
  return [...groupBy(calls, ({ tool }) => tool)].map(([tool, own]) => ({
    place: 'log.tools',
    title: `The suite has the tool ${tool}`,
    holds: null,
    detail: `The log calls ${tool}, ${lack}`,
    event: events.indexOf(own.find(({ ok }) => ok) ?? (own[0] as Result)),
  }));
}

function unreadResultIn(events: readonly EpisodeEvent[]): string | undefined {
  const unread = eventsOf(events, 'reading').find(({ answer }) => answer === 'unread');
  const call = events[unread?.event ?? 0] as Result;
  return unread && `Whether ${call.tool} failed is unread. ${unread.why}`;
}

function silenceIn(events: readonly EpisodeEvent[]): string | undefined {
  const answers = events.filter(isAgentMessage).some(({ said, calls }) => said || calls.length > 0);
  return answers ? undefined : 'The agent never spoke or acted in answer to the customer.';
}
