import { child, isList, isObject, type Json } from '../../base/data/json';
import { ModelError, RETRY } from '../chat-model';
import { textOf, withoutReasoning } from '../reasoning';
import { demandShallow, demandSize } from '../reply-size';

const LAST_EVENTS: readonly (Json | undefined)[] = [
  'response.completed',
  'response.incomplete',
  'response.failed',
];

/** Follows a stream of the Responses API to the body that the server would have sent whole. */
export async function gatherResponse(
  events: AsyncIterable<Json>,
  onText: (text: string) => void,
): Promise<Json> {
  const items: Json[] = [];
  let text = '';
  for await (const event of events) {
    demandShallow(event);
    const type = child(event, 'type');
    if (type === 'response.output_text.delta') {
      text += textOf(child(event, 'delta'));
      demandSize(text.length);
      onText(withoutReasoning(text));
    }
    if (type === 'response.output_item.done') items.push(child(event, 'item') ?? null);
    const response = child(event, 'response');
    if (LAST_EVENTS.includes(type) && isObject(response)) {
      // Some servers do not repeat at the end what they have streamed.
      const { output } = response;
      const status = textOf(type).replace('response.', '');
      return { status, ...response, output: isList(output) && output.length > 0 ? output : items };
    }
  }
  throw new ModelError('broke off in the middle of a reply', RETRY);
}
