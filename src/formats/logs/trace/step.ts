// A span as much of it as a conversation needs, in no dialect.
import { asText, child, isObject, type Json } from '../../../base/data/json';
import type { RequestedCall } from '../../../models/chat-model';
import type { Recording } from '../../recording';
import { firstChoice, genai } from '../attributes/genai';
import { langfuse } from '../attributes/langfuse';
import { openinference } from '../attributes/openinference';
import { vercel } from '../attributes/vercel';
import type { Content, Kind, Span } from '../envelopes/span';
import { decoded, firstOf, listAt, nameIn } from '../fields';
import {
  answerIn,
  askedIn,
  definitionsIn,
  mayHoldCalls,
  offered,
  promptIn,
  replyIn,
} from '../messages/bodies';
import { callOf, type Item } from '../messages/item';
import { type Outcome, outcomeOf } from '../messages/outcome';
import { itemsOf } from '../messages/read';
import { joined, promptOf } from '../transcript';

export interface Step
  extends Pick<Span, 'trace' | 'id' | 'parent' | 'name' | 'conversation' | 'end'> {
  kind: Kind;
  start: number;
  place: string;
  /** How a problem names it. */
  label: string;
  isTimed?: boolean;
  failed?: boolean;
  /** LangGraph stopped here for an answer, which reaches no model. */
  isPaused?: boolean;
  /** Its input repeats nothing that came before. */
  isFresh?: boolean;
  model?: string;
  system?: string;
  tools?: Recording['tools'];
  /** Each is absent if it was not captured. */
  input?: Item[];
  output?: Item[];
  /** The model is known to have asked for calls. */
  asks?: boolean;
  /** What it did, if it is a tool or turns out to be one. */
  run?: { call: RequestedCall; result: Outcome };
}

export function stepOf(span: Span, place: string): Step {
  const { trace, id, parent, name, conversation, end, start = end ?? 0, attributes = {} } = span;
  const said = [span.content ?? {}, genai(span), vercel(span), langfuse(span), openinference(span)];
  const first = <Key extends keyof Content>(key: Key) =>
    said.find((one) => one[key] !== undefined && one[key] !== null)?.[key] as Content[Key];
  const exception = span.events?.find((event) => event.name === 'exception')?.attributes;
  const type = nameIn(attributes, 'error.type');
  const error =
    span.error || (nameIn(exception, 'exception.message', 'exception.type') ?? type ?? span.error);
  const kind =
    /embed/i.test(first('model') ?? '') && first('kind') === 'model'
      ? 'other'
      : (first('kind') ?? 'other');
  const label = `The span "${name}" (${id})`;
  const step: Step = {
    trace,
    id,
    parent,
    name,
    conversation,
    start,
    end,
    kind,
    place,
    label,
    isTimed: (span.start ?? end) !== undefined,
    failed: error !== undefined,
    isPaused: error?.includes('GraphInterrupt'),
  };
  const [input, output] = [decoded(first('input')), first('output')];
  // A chain repeats all the messages, and is no tool.
  if (kind === 'tool' || (kind === 'other' && input !== undefined && !child(input, 'messages'))) {
    const message = decoded(output);
    const callId =
      first('callId') ??
      nameIn(message, 'tool_call_id') ??
      nameIn(firstOf(message, 'kwargs', 'data'), 'tool_call_id') ??
      nameIn(input, 'tool_call_id') ??
      '';
    const args = argumentsIn(input);
    const call = {
      ...callOf(callId, first('tool') ?? name, args),
      ...(args === undefined && { malformed: '' }),
    };
    step.run = { call, result: outcomeOf(output || !error ? output : error, step.failed) };
  }
  const isRoot = kind === 'other' && (!parent || parent === `trace ${trace}`);
  if (kind !== 'model' && kind !== 'agent' && !isRoot) return step;
  const reply =
    kind === 'model'
      ? answerIn(choiceIn(output))
      : replyIn(mayHoldCalls(output) ? output : choiceIn(output));
  const reasons = firstOf(attributes, 'gen_ai.response.finish_reasons', 'ai.response.finishReason');
  return {
    ...step,
    ...exchangeOf(input, askedIn(input), reply, first('system'), first('tools')),
    model: first('model') ?? nameIn(input, 'model', 'modelId'),
    asks: /tool|function/.test(asText(reasons ?? '')),
  };
}

/** A request's messages, prompt and tools, and the reply. */
export function exchangeOf(
  request: Json | undefined,
  asked: readonly Json[] | undefined,
  reply: readonly Json[] | undefined,
  system?: Json,
  definitions?: Json,
): Pick<Step, 'input' | 'output' | 'system' | 'tools'> {
  const items = itemsOf(asked ?? []);

  const beside = promptIn(system ? { system } : request);
  const own = promptOf(items);
  return {
    input: asked && spoken(items),
    output:
      reply &&
      spoken(
        itemsOf(reply, (items.findLast(({ kind }) => kind !== 'definition')?.index ?? -1) + 1),
      ),
    system: own && own === promptOf(beside) ? own : promptOf([...beside, ...items]),
    tools: offered(definitions ?? definitionsIn(request), items),
  };
}

/** One message's words are one text, since a later request may divide them otherwise. */
function spoken(items: readonly Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items) {
    const last = kept.at(-1);
    if (item.by === 'system' || item.kind === 'definition') continue;
    if (item.kind === 'text' && last?.kind === 'text' && last.index === item.index)
      last.text = joined(last.text, item.text);
    else if (item.kind !== 'text' || item.text || item.by === 'user') kept.push(item);
  }
  return kept;
}

function choiceIn(output: Json | undefined): Json | undefined {
  const list = decoded(output);
  return child(child(list, 0), 'parts') ? firstChoice(list) : list;
}

/** Decorators and LangChain record a tool's arguments within a wrapper. */
function argumentsIn(input: Json | undefined): Json | undefined {
  if (!isObject(input)) return input;
  if (input.type === 'tool_call' || 'input_str' in input)
    return input.args ?? input.inputs ?? input.input_str;
  if (!isObject(input.kwargs) || !('args' in input)) return input;
  const [only, ...more] = listAt(input, 'args');
  if (only === undefined) return input.kwargs;
  // Arguments that were given by position have lost their names.
  return isObject(only) && more.length === 0 ? { ...only, ...input.kwargs } : undefined;
}
