import { withoutReasoning } from '../../models/reasoning';
import type { LoggedCall, LoggedMessage } from '../../runner/recorded-calls';
import type { Recording } from '../recording';
import type { Item, ItemOf } from './messages/item';

type Transcript = Pick<Recording, 'system' | 'messages' | 'problem'>;

/** The conversation that items tell, in their order. */
export function transcriptOf(items: readonly Item[]): Transcript {
  const { answers, strays } = pairResults(items);
  const messages: LoggedMessage[] = [];
  let problem: string | undefined;
  let open: LoggedMessage | undefined;
  let isAnswered = false;
  for (const item of items) {
    const { kind, by, index } = item;
    if (kind === 'unread') problem ??= `Message ${index} has ${item.what}.`;
    if (kind === 'result' && strays.has(item))
      problem ??= `Message ${index} is the result of no call that stands before it.`;
    if (kind === 'step' || kind === 'result') open = undefined;
    if (by === 'system' || (kind !== 'text' && kind !== 'call')) continue;
    if (kind === 'text' && by === 'agent' && !item.text) continue;
    // Words that follow a result were written in the knowledge of it.
    if (open?.index !== index || (kind === 'text' && isAnswered)) {
      open = { index, by, text: '', calls: [] };
      messages.push(open);
      isAnswered = false;
    }
    if (kind === 'text') open.text = joined(open.text, item.text);
    else {
      const result = item.told ?? item.result ?? answers.get(item)?.result;
      const call: LoggedCall = Object.assign(
        { by },
        item.call,
        result && { result: { ...result } },
      );
      open.calls.push(call);
      isAnswered ||= item.result !== undefined;
      // A tool refuses what a model garbles. If it did not, then the log has lost them.
      if (call.malformed !== undefined && result?.ok !== false)
        problem ??= `Message ${index} has a call of ${call.tool} whose arguments are missing, redacted or cut short.`;
    }
  }
  for (const message of messages)
    if (message.by === 'agent') message.text = withoutReasoning(message.text);
  if (!messages.some(({ by }) => by === 'user'))
    problem ??= "The customer's words were not recorded.";
  return { system: promptOf(items), messages, ...(problem && { problem }) };
}

export function promptOf(items: readonly Item[]): string | undefined {
  const texts = items
    .filter(({ by }) => by === 'system')
    .flatMap((item) => (item.kind === 'text' ? item.text : []));
  return texts.length > 0 ? texts.join('\n\n') : undefined;
}

/** Parts may divide a sentence, as citations do, or be whole texts with nothing between them. */
export function joined(before: string, after: string): string {
  const isWhole = /\S/.test(before.at(-1) ?? '') && /^[\p{L}\p{N}]/u.test(after);
  return isWhole ? `${before}\n${after}` : before + after;
}

/** Finds each result's call: by its id, or else by its tool and its order among the latest calls. */
export function pairResults(items: readonly Item[]) {
  const answers = new Map<Item, ItemOf<'result'>>();
  const strays = new Set<ItemOf<'result'>>();
  const byId = new Map<string, ItemOf<'call'>>();
  let latest = new Set<ItemOf<'call'>>();
  let isAsking = false;
  for (const item of items) {
    if (item.kind === 'call' && !item.result) {
      if (!isAsking) latest = new Set();
      const twin = byId.get(item.call.id);
      // Some logs use the same ids in every turn, and the newest call is then the one meant.
      if (item.call.id && !(twin && latest.has(twin))) byId.set(item.call.id, item);
      latest.add(item);
      isAsking = true;
    } else if (item.kind === 'result') {
      const call = byId.get(item.id) ?? callAmong(latest, item);
      if (call) {
        answers.set(call, item);
        latest.delete(call);
        if (byId.get(call.call.id) === call) byId.delete(call.call.id);
      } else strays.add(item);
      isAsking = false;
    } else if (item.by === 'user') isAsking = false;
  }
  return { answers, strays };
}

function callAmong(calls: ReadonlySet<ItemOf<'call'>>, { id, tool }: ItemOf<'result'>) {
  let first: ItemOf<'call'> | undefined;
  for (const item of calls) {
    const { call } = item;
    // A Responses call has two ids, and some histories keep the one that its result does not name.
    if (id && call.id && call.id !== id && !call.id.startsWith('fc_')) continue;
    if (!tool || call.tool === tool) return item;
    first ??= item;
  }
  return first;
}
