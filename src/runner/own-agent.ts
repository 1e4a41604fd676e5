import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { asText, child, isList, type Json, valueAt } from '../base/data/json';
import { memoize } from '../base/data/memoize';
import { secrets } from '../base/text/secrets';
import { isSameServer } from '../base/text/server-url';
import { SetupError } from '../base/text/setup-error';
import { excerpt, sentence } from '../base/text/wording';
import type { Access } from '../models/access';
import { callsIn, parseReply, partsOfCall, readCall } from '../models/calls';
import {
  type ChatMessage,
  type ChatModel,
  type ChatReply,
  type MadeCall,
  ModelError,
} from '../models/chat-model';
import { keyFor } from '../models/connect';
import { describeModel, type Endpoint } from '../models/endpoints';
import { textOf } from '../models/reasoning';
import { demandShallow, demandSize, readText } from '../models/reply-body';
import { fromWire, toWire } from '../models/servers/chat-wire';
import { quoting } from '../models/servers/error-body';
import { usageIn } from '../models/tokens';
import type { Traffic } from '../models/traffic';
import { NoAnswer } from '../suite/modules/host-process';
import type { AgentParts, ModuleAgent } from '../suite/own-agent';
import type { AgentRequest } from '../world/agent-api';
import { serve } from './agent-server';
import type { AgentWithBackEnd, BackEnd } from './back-end';

type Ask = (request: AgentRequest, signal: AbortSignal) => Promise<ChatReply>;

const LAST_WORDS_MS = 200;
const KEYS = ['content', 'tool_calls', 'calls_made'];

/** A message stays the same object from move to move, so that a module is sent only the new ones. */
const wired = memoize(
  (message: ChatMessage) => toWire({ messages: [message], tools: [] }).messages[0],
);

/** The user's own agent, behind the interface of a model, so that keys, waits and limits apply to it too. */
export async function connectAgent(
  endpoint: Endpoint,
  { module, start: server, reset, state, barred }: AgentParts = {},
  {
    keys,
    signal,
    timeoutSeconds,
    traffic,
  }: Pick<Access, 'keys' | 'signal'> & { timeoutSeconds: number; traffic: Traffic },
): Promise<AgentWithBackEnd> {
  if (barred) throw new SetupError(barred);
  const key = keyFor(endpoint, keys);
  const headersFor: BackEnd['headersFor'] = (url) => ({
    ...(key &&
      !module &&
      isSameServer(url, endpoint.baseUrl) && { authorization: `Bearer ${key}` }),
  });
  const ask = module ? called(endpoint, module) : await posted(endpoint, key, timeoutSeconds);
  let served: { ended: Promise<string> } | undefined;
  const start =
    server &&
    (async () => {
      served = await serve(server, { headers: headersFor(server.address), signal });
      return served;
    });
  await start?.();
  const agent: ChatModel = {
    async complete({ conversation = randomUUID(), ...request }, { signal }) {
      const began = performance.now();
      const { tools = [] } = toWire({ ...request, messages: [] });
      const messages = request.messages.map(wired);
      const wire = { conversation, tools, messages } as unknown as AgentRequest;
      const reply = await ask(wire, signal).catch(async (thrown) => {
        // A broken line says less than the last words of the server, which come a moment later.
        const how = served && (await Promise.race([served.ended, sleep(LAST_WORDS_MS)]));
        throw how && !signal.aborted ? new ModelError(how) : thrown;
      });
      if (endpoint.own?.calls === 'hidden' && reply.calls.length + (reply.made?.length ?? 0) > 0)
        throw new ModelError(
          `${describeModel(endpoint)} told of a call. Take "calls: hidden" out of rehearse.yaml, so that its calls are graded.`,
        );
      const ms = Math.round(performance.now() - began);
      return { ...reply, usage: { model: endpoint.name, ...reply.usage, ms } };
    },
  };
  const backEnd = (start || reset || state) && { serve: start, reset, state, headersFor };
  return { ...traffic.guard(agent, endpoint), backEnd };
}

/** The module's process keeps the time, which does not run while a call waits its turn. */
function called(endpoint: Endpoint, agent: ModuleAgent): Ask {
  return async (request, signal) => {
    signal.throwIfAborted();
    try {
      const text = await agent(request, signal);
      demandSize(text.length);
      return readReply(secrets.hide(parseReply(text) ?? null));
    } catch (thrown) {
      signal.throwIfAborted();
      if (!(thrown instanceof NoAnswer || thrown instanceof ModelError)) throw thrown;
      const at = thrown instanceof NoAnswer && thrown.failure.at;
      const place = at ? ` (${at.file}:${at.line})` : '';
      throw new ModelError(sentence(`${describeModel(endpoint)} ${thrown.message}${place}`));
    }
  };
}

async function posted(
  endpoint: Endpoint,
  key: string | undefined,
  timeoutSeconds: number,
): Promise<Ask> {
  const { attempt, createClient } = await import('../models/servers/openai-client');
  const client = createClient(endpoint, key);
  return (body, signal) =>
    attempt(endpoint, key, timeoutSeconds, signal, async (signal) => {
      const response = await client.post(endpoint.baseUrl, { body, signal }).asResponse();
      const text = await readText(response);
      const isPlain = response.headers.get('content-type')?.startsWith('text/plain');
      const reply = isPlain ? text : parseReply(text);
      if (reply === undefined)
        throw new ModelError(
          `answered with neither JSON nor text/plain${text ? quoting(text) : ': the body was empty'}`,
        );
      return readReply(secrets.hide(reply));
    }).catch((thrown) => {
      // It may have acted before it failed, so it is asked again only if it said that it was busy.
      const isRisky =
        thrown instanceof ModelError && thrown.recovery?.type === 'retry' && !thrown.recovery.busy;
      throw isRisky ? new ModelError(thrown.message) : thrown;
    });
}

/** A text, an `AgentReply`, or a whole chat completion. */
export function readReply(body: Json): ChatReply {
  demandShallow(body);
  if (child(body, 'choices') !== undefined)
    return {
      ...fromWire(body),
      ...speakerOf(valueAt(body, ['choices', 0, 'message'])),
      ...speakerOf(body),
      usage: { ...usageIn(body), ms: 0 },
    };
  const reply = typeof body === 'string' ? { content: body } : body;
  const [content, asked, made] = KEYS.map((key) => child(reply, key));
  const isCallList = (calls: Json = null) =>
    calls === null || (isList(calls) && calls.every((call) => partsOfCall(call).name !== ''));
  const isSound =
    [content, asked, made].some((value) => value !== undefined) &&
    (typeof (content ?? '') === 'string' || isList(content)) &&
    [asked, made].every(isCallList);
  if (!isSound)
    throw new ModelError(
      `must answer with a text, or with "content", "tool_calls" or "calls_made". It gave: ${excerpt(asText(body))}`,
    );
  return {
    text: textOf(content),
    calls: callsIn(reply),
    ...speakerOf(reply),
    ...(isList(made) && { made: made.map(madeCallOf) }),
    raw: null,
    usage: { ms: 0 },
  };
}

function speakerOf(value: Json | undefined): { agent?: string } {
  const agent = child(value, 'agent');
  return typeof agent === 'string' && agent ? { agent } : {};
}

function madeCallOf(call: Json): MadeCall {
  const error = child(call, 'error') || null;
  return {
    ...readCall(call),
    ...speakerOf(call),
    result: { ok: error === null, output: asText(error ?? child(call, 'result') ?? '') },
  };
}
