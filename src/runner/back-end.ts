// The hooks by which the back end of the user's own agent is reset and read.

import { randomUUID } from 'node:crypto';
import { isObject, type JsonObject, parseJson } from '../base/data/json';
import { NetworkError, outgoingFetch } from '../base/fetch';
import { secrets } from '../base/text/secrets';
import { SetupError } from '../base/text/setup-error';
import { excerpt, messageOf, sentence } from '../base/text/wording';
import type { EpisodeEvent } from '../events/events';
import { eventsOf, isTurn } from '../events/run';
import { type BackEndFindings, checkBackEnd, startProblem } from '../grading/expectations/back-end';
import { type ChatModel, ModelError } from '../models/chat-model';
import { readText } from '../models/reply-body';
import { NoAnswer } from '../suite/modules/host-process';
import type { Hook, HookRequest } from '../suite/own-agent';
import type { AgentSettings } from '../suite/schema/agent';
import { SuiteFault } from '../world/fault';
import { aboutServer, ServerProblem } from '../world/mcp/server';
import type { PlannedEpisode } from './plan';

export interface BackEnd {
  /** Starts its server again, if that has ended. */
  serve?(): Promise<{ ended: Promise<string> }>;
  reset?: Hook;
  state?: Hook;
  /** What a request to this address is sent with. */
  headersFor(url: string): Record<string, string>;
}

/** Only the user's own agent has a back end, so no stand-in or estimate can reach its hooks. */
export interface AgentWithBackEnd extends ChatModel {
  backEnd?: BackEnd;
}

/** One episode's use of a back end. */
export interface Visit {
  /** It sends the id that the hooks were told. */
  agent: ChatModel;
  /** Reads the state again, and holds the task to it. Absent with no `state` hook. */
  check?(events: readonly EpisodeEvent[], modelled: JsonObject): Promise<BackEndFindings>;
}

/** Makes the back end ready for an episode. A hook that goes wrong, now or later, is a `SuiteFault`. */
export async function visit(
  model: ChatModel,
  { serve, reset, state, headersFor }: BackEnd,
  { scenario, trial }: PlannedEpisode,
  signal: AbortSignal,
): Promise<Visit> {
  const { task, start, suite } = scenario;
  const about = { conversation: randomUUID(), task: task.id };
  const asked = new Set<string>();
  // A server that another episode starts anew knows nothing of this one.
  let lost: string | undefined;
  void (await serve?.())?.ended.then((how) => {
    lost = how;
  });
  const agent: ChatModel = {
    async complete(request, options) {
      if (lost) throw new ModelError(lost);
      const reply = await model.complete({ ...request, conversation: about.conversation }, options);
      for (const { tool } of reply.calls) asked.add(tool);
      return reply;
    },
  };
  const told = {
    ...about,
    trial,
    setup: task.spec.setup ?? null,
    state: start.state,
    variables: { ...suite.config.variables, ...task.spec.variables },
    now: start.now.toISOString(),
  };
  if (reset) await callHook(reset, told as HookRequest, headersFor, signal);
  if (!state) return { agent };

  const read = async (): Promise<JsonObject> => {
    const text = await callHook(state, about, headersFor, signal);
    if (lost) throw faultOf(state, `is of no use. ${lost}`);
    const data = parseJson(text);
    if (isObject(data) && (!data.error || 'error' in start.state)) return secrets.hide(data);
    const given = excerpt(secrets.hide(text)) || 'nothing';
    throw faultOf(
      state,
      `must give a JSON object of the data, and nothing else. It gave: ${given}`,
    );
  };
  const before = await read();
  // With no state to apply to, a set-up is only a message to the hook.
  const hasState = Object.keys(suite.domain.state).length > 0;
  const problem = hasState && startProblem(scenario, before);
  if (problem) throw faultOf(state, problem);
  return {
    agent,
    check: async (events, modelled) =>
      checkBackEnd(scenario, events, { before, after: await read(), modelled, asked }, signal),
  };
}

function faultOf({ name, location }: Hook, problem: string): SuiteFault {
  return new SuiteFault(location, sentence(secrets.hide(`The ${name} hook ${problem}`)), 'hook');
}

async function callHook(
  hook: Hook,
  request: HookRequest,
  headersFor: BackEnd['headersFor'],
  signal: AbortSignal,
): Promise<string> {
  const { name, location, seconds } = hook;
  if ('call' in hook)
    return hook.call(request, signal).catch((thrown) => {
      if (!(thrown instanceof NoAnswer)) throw thrown;
      throw faultOf({ ...hook, location: thrown.failure.at ?? location }, thrown.message);
    });
  const body = JSON.stringify(request);
  if ('program' in hook) {
    const { outputOf } = await import('../world/program');
    const options = { seconds, signal, input: body, mustPrint: name === 'state' };
    return outputOf(hook.program, options).catch((thrown) => {
      if (!(thrown instanceof ServerProblem)) throw thrown;
      throw new SuiteFault(location, aboutServer(hook.program, thrown.message), 'hook');
    });
  }
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const response = await outgoingFetch(hook.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headersFor(hook.url) },
      body,
      // Another host was not agreed to, and must get neither the key nor the data.
      redirect: 'manual',
      signal: AbortSignal.any([signal, deadline]),
    });
    const text = await readText(response);
    if (response.ok) return text;
    const words = excerpt(secrets.hide(text));
    throw new ModelError(`answered a POST with ${response.status}${words && `: ${words}`}`);
  } catch (thrown) {
    if (deadline.aborted)
      throw faultOf(hook, `gave no answer within ${seconds} s (limits.tool_timeout)`);
    if (thrown instanceof ModelError) throw faultOf(hook, thrown.message);
    const verb = thrown instanceof NetworkError ? 'cannot be reached' : 'broke off its answer';
    throw faultOf(hook, `${verb}: ${messageOf(thrown)}`);
  }
}

/** A back end starts afresh, so a conversation can go on only from before the agent may have changed it. */
export function demandKeepable(
  { start, reset, state, calls }: AgentSettings,
  kept: readonly EpisodeEvent[],
): void {
  if (!(start || reset || state)) return;
  const write = eventsOf(kept, 'result').find(
    ({ by, ok, effect }) => by === 'agent' && ok && effect !== 'read',
  );
  const unseen = calls === 'hidden' && kept.some(isTurn) && 'whatever your agent did in its turns';
  const lost = write ? `the call of ${write.tool}` : unseen;
  if (lost)
    throw new SetupError(
      `Your back end would not have ${lost}, so the conversation cannot go on from there. Pick an earlier message, such as 1.`,
      { remedy: 'name-message' },
    );
}
