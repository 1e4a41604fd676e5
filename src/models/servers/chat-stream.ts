import { asText, child, isObject, type Json, type JsonObject, valueAt } from '../../base/data/json';
import { callsByPlace, distinct, partsOfCall } from '../calls';
import { ModelError, RETRY } from '../chat-model';
import { textOf, withoutReasoning } from '../reasoning';
import { demandSize } from '../reply-body';
import { COMPLETE } from '../whole-reply';

const TEXTS = ['content', 'reasoning_content', 'reasoning', 'refusal'] as const;
const ABOUT = ['model', 'usage', 'timings', 'system_fingerprint'];

interface CallSoFar {
  index: Json | undefined;
  id: string;
  name: string;
  args: string | JsonObject;
  extra: Json | undefined;
}

/** Puts a streamed reply together into the body that the server would have sent whole. */
export async function gatherChat(
  chunks: AsyncIterable<Json>,
  onText: (text: string) => void,
): Promise<Json> {
  const texts: Partial<Record<(typeof TEXTS)[number], string>> = {};
  const calls: CallSoFar[][] = [];
  const details: JsonObject[] = [];
  let extra: Json | undefined;
  let finish = '';
  const about: Record<string, Json> = {};
  for await (const chunk of chunks) {
    const delta = valueAt(chunk, ['choices', 0, 'delta']);
    for (const key of TEXTS) {
      const piece = child(delta, key) ?? null;
      if (piece === null) continue;
      texts[key] = (texts[key] ?? '') + textOf(piece);
      demandSize(texts[key].length);
    }
    if (child(delta, 'content')) onText(withoutReasoning(texts.content ?? ''));
    for (const [place, pieces] of callsByPlace(delta).entries()) {
      calls[place] ??= [];
      for (const piece of pieces) addPiece(calls[place], piece);
    }
    for (const piece of [child(delta, 'reasoning_details')].flat())
      if (isObject(piece)) addDetail(details, piece);
    extra = child(delta, 'extra_content') ?? extra;
    // A gateway may add a "stop" of its own after the model's reason.
    if (COMPLETE.test(finish))
      finish = asText(valueAt(chunk, ['choices', 0, 'finish_reason']) ?? '') || finish;
    for (const key of ABOUT) about[key] = child(chunk, key) || (about[key] ?? null);
  }
  if (!finish) throw new ModelError('broke off in the middle of a reply', RETRY);
  const whole = distinct(calls.map((place) => place.map(wholeCall)));
  const message = {
    role: 'assistant',
    ...texts,
    ...(whole.length > 0 && { tool_calls: whole }),
    ...(details.length > 0 && { reasoning_details: details }),
    ...(extra && { extra_content: extra }),
  };
  return { choices: [{ message, finish_reason: finish }], ...about };
}

function addPiece(calls: CallSoFar[], piece: Json): void {
  const index = child(piece, 'index');
  const { id, name, args } = partsOfCall(piece);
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
