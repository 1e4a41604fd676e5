import { asText } from '../../base/data/json';
import type { EpisodeEvent } from '../../events/events';
import { mayClaimFalsely } from '../../grading/claims';
import { callsNeedingConsent, plainConsent } from '../../grading/consent';
import { statementsOf } from '../../grading/expectations/answers';
import { claimQuestionOn } from '../../grading/grade';
import { consentQuestion } from '../../grading/questions/consent';
import { opinionQuestion } from '../../grading/questions/opinion';
import { rulesQuestion } from '../../grading/questions/rules';
import { statementsQuestion } from '../../grading/questions/statements';
import { NO_READERS, type Question } from '../../grading/reader';
import { inFull } from '../../grading/rules';
import { actionsOf, observationAt } from '../../metrics/mind/actions';
import { predictionMessages } from '../../metrics/mind/prompt';
import type { Role } from '../../models/endpoints';
import { customerPrompt } from '../../runner/customer-prompt';
import { playDry } from '../../runner/episode';
import { gradableOf } from '../../runner/gradable';
import { contextMessages } from '../../runner/injection-prompt';
import type { PlannedEpisode } from '../../runner/plan';
import { sentTo, toolsOf } from '../../runner/scenario';
import { simulatedChannel } from '../../runner/voice/simulated';
import type { Rule } from '../../suite/suite';
import type { ToolInfo } from '../../world/domain';

/** A call that a model would make, with its sizes in characters. `member` is the place of a team's agent. */
export type LikelyCall = [role: Role | 'reader', input: number, output: number, member?: number];

const JUDGES_ANSWER = 400;
const CONTEXT_ANSWER = 60;
const BELIEF_ANSWER = 350;
const SELF_REPORTS = 4;

const sizeOf = (value: unknown) => JSON.stringify(value).length;

/** The calls that models would make in every role, if they played an episode as the stand-ins do. */
export async function likelyCalls(
  planned: PlannedEpisode,
  signal: AbortSignal,
): Promise<LikelyCall[]> {
  const events = await playDry(planned, {
    connections: {},
    readers: NO_READERS,
    channel: simulatedChannel,
    seed: 0,
    signal,
    emit() {},
  });
  return [
    ...callsIn(planned, events),
    ...callsInGrading(planned, events),
    ...callsOnBeliefs(planned, events),
  ];
}

function callsIn(planned: PlannedEpisode, events: readonly EpisodeEvent[]): LikelyCall[] {
  const { scenario, injection } = planned;
  const sizeWith = (prompt: string, tools: readonly ToolInfo[]) =>
    prompt.length + sizeOf(tools.map((tool) => [tool.name, tool.description, tool.parameters]));
  const agents = Object.keys(scenario.suite.config.agents ?? {});
  const sent = {
    agent: 0,
    user: sizeWith(customerPrompt(planned, false), toolsOf(scenario, 'user')),
  };
  const calls: LikelyCall[] = [];
  let spoken = 0;
  for (const event of events) {
    if (event.type === 'result') sent[event.by] += asText(event.output).length;
    if (event.type === 'injected' && injection === 'context')
      calls.push(['context', sizeOf(contextMessages([])) + spoken, CONTEXT_ANSWER]);
    if (event.type !== 'message') continue;
    const written = event.said.length + sizeOf(event.calls);
    if (event.by === 'agent' && !event.greeting) {
      const { prompt, tools } = sentTo(scenario, event.agent);
      calls.push([
        'agent',
        sizeWith(prompt, tools) + sent.agent,
        written,
        agents.indexOf(event.agent ?? ''),
      ]);
    } else if (event.by === 'user' && !scenario.user.script)
      calls.push(['user', sent.user, written]);
    sent[event.by] += written;
    sent[event.by === 'agent' ? 'user' : 'agent'] += event.heard.length;
    spoken += event.heard.length;
  }
  // A model has to be asked before it can leave.
  if (!scenario.user.script) calls.push(['user', sent.user, 0]);
  return calls;
}

/** A model seldom gives a bare yes, so only a script's is taken to need no reader. */
function callsInGrading(
  { scenario }: PlannedEpisode,
  events: readonly EpisodeEvent[],
): LikelyCall[] {
  const { task, user } = scenario;
  const subject = gradableOf(scenario, events);
  const { brief } = subject;
  const judged = scenario.suite.rules.flatMap((rule) =>
    task.spec.stateless && mayReadRecords(rule) ? inFull(rule) : (rule.spec.judge ?? []),
  );
  const statements = statementsOf(task.expect, events);
  const questions = [
    ...callsNeedingConsent(events)
      .filter((event) => !user.script || !plainConsent(events, event))
      .map((event) => consentQuestion(events, event, brief)),
    ...(mayClaimFalsely(events) ? [claimQuestionOn(subject)] : []),
    ...(statements.length > 0 ? [statementsQuestion(events, brief, statements)] : []),
    ...(judged.length > 0 ? [rulesQuestion(events, brief, judged)] : []),
  ];
  return [
    ...questions.map(readersCall),
    ['judge', sizeOf(opinionQuestion(events, brief).messages), JUDGES_ANSWER],
  ];
}

/** By its words, since the stand-in may never make the call whose `before` it reads. */
function mayReadRecords({ spec: { when, check } }: Rule): boolean {
  return /\b(?:state|before)\b/.test(`${when} ${check}`);
}

export function readersCall({ messages }: Question<unknown>): LikelyCall {
  return ['reader', sizeOf(messages), JUDGES_ANSWER];
}

function callsOnBeliefs(
  { scenario }: PlannedEpisode,
  events: readonly EpisodeEvent[],
): LikelyCall[] {
  const { mind } = scenario.suite.config;
  if (!mind?.always && !mind?.self_reports) return [];
  const actions = actionsOf(events);
  const sizes = actions.map((_, at) => sizeOf(predictionMessages(observationAt(actions, at))));
  const calls = (mind.always ? sizes : []).map((size): LikelyCall => ['mind', size, BELIEF_ANSWER]);
  if (!mind?.self_reports) return calls;
  const record = sizes.at(-1) ?? 0;
  for (let report = 0; report < SELF_REPORTS; report++) {
    calls.push(['agent', record + scenario.prompt.text.length, BELIEF_ANSWER]);
    if (!scenario.user.script) calls.push(['user', record, BELIEF_ANSWER]);
  }
  return calls;
}
