import { child, isObject, type Json } from '../../base/data/json';
import { ModelError, RETRY } from '../chat-model';
import { textOf, withoutReasoning } from '../reasoning';
import { demandSize } from '../reply-body';

/** The field of a block to which each field of a piece adds. */
const GROWING = {
  text: 'text',
  thinking: 'thinking',
  signature: 'signature',
  partial_json: 'input',
};

/** Puts a streamed reply together into the body that the server would have sent whole. */
export async function gatherAnthropic(
  events: AsyncIterable<Json>,
  onText: (text: string) => void,
): Promise<Json> {
  const blocks = new Map<Json | undefined, Record<string, Json>>();
  const body: Record<string, Json> = {};
  const usage: Record<string, Json> = {};
  for await (const event of events) {
    if (!isObject(event)) continue;
    const { type, index, content_block: started, delta, message } = event;
    if (type === 'message_stop') return { ...body, usage, content: [...blocks.values()] };
    const about = type === 'message_delta' ? delta : message;
    for (const key of ['model', 'stop_reason']) body[key] = child(about, key) ?? body[key] ?? null;
    const counts = child(message ?? event, 'usage');
    // The last counts are totals, and are null where they have not changed.
    for (const [key, count] of Object.entries(isObject(counts) ? counts : {}))
      usage[key] = count ?? usage[key] ?? null;
    if (isObject(started)) blocks.set(index, { ...started });
    const block = blocks.get(index);
    for (const [from, to] of Object.entries(GROWING)) {
      const piece = textOf(child(delta, from));
      if (!piece) continue;
      // Passing over it could lose a word of the reply.
      if (!block) throw new ModelError('streamed a piece of a block that it had not begun', RETRY);
      const grown = (typeof block[to] === 'string' ? block[to] : '') + piece;
      demandSize(grown.length);
      block[to] = grown;
      if (to === 'text') onText(withoutReasoning(textOf([...blocks.values()])));
    }
  }
  throw new ModelError('broke off in the middle of a reply', RETRY);
}
