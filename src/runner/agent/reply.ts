import { asText, child, isList, isObject, type Json } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import { callsIn, partsOfCall, readCall } from '../../models/calls';
import { type ChatReply, type MadeCall, ModelError } from '../../models/chat-model';
import { textOf } from '../../models/reasoning';
import { demandShallow } from '../../models/reply-size';
import { fromWire } from '../../models/servers/chat-wire';
import { usageIn } from '../../models/tokens';

const KEYS = ['content', 'tool_calls', 'calls_made'];

/** A text, an `AgentReply`, or a whole chat completion. */
export function readReply(body: Json): ChatReply {
  demandShallow(body);
  if (child(body, 'choices') !== undefined)
    return { ...fromWire(body), usage: { ...usageIn(body), ms: 0 } };
  const reply = typeof body === 'string' ? { content: body } : body;
  const {
    content = null,
    tool_calls: asked = null,
    calls_made: made = null,
  } = isObject(reply) ? reply : {};
  const isSound =
    KEYS.some((key) => child(reply, key) !== undefined) &&
    (content === null || typeof content === 'string' || isList(content)) &&
    [asked, made].every((calls) => calls === null || (isList(calls) && calls.every(isNamed)));
  if (!isSound)
    throw new ModelError(
      `must answer with a text, or with "content", "tool_calls" or "calls_made". It gave: ${excerpt(asText(body))}`,
    );
  return {
    text: textOf(content),
    calls: callsIn(reply),
    ...(isList(made) && { made: made.map(madeCallOf) }),
    raw: null,
    usage: { ms: 0 },
  };
}

function isNamed(call: Json): boolean {
  return partsOfCall(call).name !== '';
}

function madeCallOf(call: Json): MadeCall {
  const error = child(call, 'error') || null;
  return {
    ...readCall(call),
    result: { ok: error === null, output: asText(error ?? child(call, 'result') ?? '') },
  };
}
