import { child, isList, isObject, type Json, type JsonObject, valueAt } from '../data/json';
import { ModelError, RETRY } from './chat-model';
import { textOf } from './chat-wire';
import { withoutReasoning } from './reasoning';
import { demandShallow, demandSize } from './reply-size';

const TEXTS = ['content', 'reasoning_content', 'reasoning', 'refusal'] as const;

interface CallSoFar {
  index: Json | undefined;
  id: string;
  name: string;
  args: string | JsonObject;
  extra: Json | undefined;
}

/** Puts a streamed reply together into the body that the server would have sent whole. */
export async function gather(
  chunks: AsyncIterable<Json>,
  onText: (text: string) => void,
): Promise<Json> {
  const texts = { content: '', reasoning_content: '', reasoning: '', refusal: '' };
  const calls: CallSoFar[] = [];
  const details: JsonObject[] = [];
  let extra: Json | undefined;
  let finish: Json = null;
  let usage: Json = null;
  for await (const chunk of chunks) {
    demandShallow(chunk);
    const delta = valueAt(chunk, ['choices', 0, 'delta']);
    for (const key of TEXTS) {
      texts[key] += textOf(child(delta, key));
      demandSize(texts[key].length);
    }
    if (child(delta, 'content')) onText(withoutReasoning(texts.content));
    const pieces = child(delta, 'tool_calls');
    for (const piece of isList(pieces) ? pieces : []) addPiece(calls, piece);
    for (const piece of [child(delta, 'reasoning_details')].flat())
      if (isObject(piece)) addDetail(details, piece);
    extra = child(delta, 'extra_content') ?? extra;
    finish = valueAt(chunk, ['choices', 0, 'finish_reason']) ?? finish;
    usage = child(chunk, 'usage') ?? usage;
  }
  if (!finish) throw new ModelError('broke off in the middle of a reply', RETRY);
  const message = {
    role: 'assistant',
    ...Object.fromEntries(Object.entries(texts).filter(([, text]) => text)),
    ...(calls.length > 0 && { tool_calls: calls.map(wholeCall) }),
    ...(details.length > 0 && { reasoning_details: details }),
    ...(extra && { extra_content: extra }),
  };
  return { choices: [{ message, finish_reason: finish }], usage };
}

function addPiece(calls: CallSoFar[], piece: Json): void {
  const index = child(piece, 'index');
  const id = textOf(child(piece, 'id'));
  const name = textOf(valueAt(piece, ['function', 'name']));
  const args = valueAt(piece, ['function', 'arguments']);
  let call = calls.findLast((known) => known.index === index);
  // Some servers give every call the same index, and then only a second name marks the next one.
  const continues = !name || !call?.name || (id !== '' && id === call.id && name === call.name);
  if (!call || !continues) {
    call = { index, id: '', name: '', args: '', extra: undefined };
    calls.push(call);
  }
  call.id ||= id;
  call.name ||= name;
  // Arguments come as pieces of text, or else whole, as an object.
  if (isObject(args)) call.args = args;
  else if (typeof call.args === 'string') call.args += textOf(args);
  if (typeof call.args === 'string') demandSize(call.args.length);
  call.extra ??= child(piece, 'extra_content');
}

/** OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1);
  const key = piece.type === 'reasoning.summary' ? 'summary' : 'text';
  const continues =
    last &&
    piece.type !== 'reasoning.encrypted' &&
    last.type === piece.type &&
    last.index === piece.index;
  if (!continues) return void details.push(piece);
  const given = Object.fromEntries(Object.entries(piece).filter(([, value]) => value));
  details.splice(-1, 1, { ...last, ...given, [key]: textOf(last[key]) + textOf(piece[key]) });
}

function wholeCall({ id, name, args, extra }: CallSoFar): JsonObject {
  return {
    id,
    type: 'function',
    function: { name, arguments: args },
    ...(extra && { extra_content: extra }),
  };
}
