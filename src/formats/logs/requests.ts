// Lines of a log that share a conversation's id. Each may repeat all so far, or only add to it.
import { fingerprint } from '../../base/data/fingerprint';
import type { Recording } from '../recording';
import { nameIn } from './fields';
import { conversationIdOf, headOf, type Log, replyOf } from './log';
import { itemsOf } from './messages/read';
import { recordingOfSpans } from './trace/conversation';
import { isAct, isHeard, keyOf } from './trace/keys';
import { exchangeOf, type Step } from './trace/step';
import { conversationsOf } from './trace/tree';

export type Request = ReturnType<typeof requestOf>;

export function requestOf(log: Log, fallbackId: string, place: string) {
  const { request, asked } = log;
  const head = headOf(log, fallbackId);
  const exchange = exchangeOf(request, asked, replyOf(log));
  const start = Date.parse(head.at ?? '') || 0;
  const step: Step = {
    ...exchange,
    kind: 'model',
    id: place,
    name: '',
    place,
    label: place,
    start,
  };
  const goesOn = nameIn(request, 'previous_response_id') !== undefined;
  return { step, head, goesOn, conversation: conversationIdOf(log) };
}

/** The fingerprints of the history that a request goes on from, and of the one that its reply makes. */
export function chainOf(log: Log): { from: string; to: string } | undefined {
  const reply = replyOf(log);
  if (reply.length === 0 || headOf(log, '').task !== null) return undefined;
  const asked = itemsOf(log.asked).filter(isAct);
  const before = asked.slice(0, asked.findLastIndex(({ by }) => by === 'agent') + 1);
  const after = [...asked, ...itemsOf(reply).filter(isAct)];
  return { from: fingerprint(before.map(keyOf)), to: fingerprint(after.map(keyOf)) };
}

export function recordingsOfRequests(requests: readonly Request[]): Recording[] {
  const talks: Request[][] = [];
  let previous: Request | undefined;
  for (const request of inOrder(requests)) {
    const { step, head, conversation } = request;
    const isFresh = previous !== undefined && repeatsNothing(step, previous.step);
    // One session may hold several conversations, each whole on its line and with an id of its own.
    const isAnother = isFresh && step.system && head.id !== previous?.head.id;
    if (!previous || isAnother || !(conversation || request.goesOn)) talks.push([]);
    talks.at(-1)?.push({ ...request, step: { ...step, isFresh } });
    previous = request;
  }
  return talks.flatMap((own) => {
    const { head, conversation } = own[0] as Request;
    const id = (talks.length === 1 && conversation) || head.id;
    const steps = own.map(({ step }, at) => ({ ...step, start: at, end: at, conversation: id }));
    const recording = recordingOfSpans(id, conversationsOf(steps).get(id) ?? []);
    if (!recording) return [];
    const reward = own.findLast((one) => one.head.reward !== undefined)?.head.reward;
    return { ...recording, ...head, id, reward, problem: head.problem ?? recording.problem };
  });
}

/** By time. With none, as in the file, unless each repeats one history, which only grows. */
function inOrder(requests: readonly Request[]): readonly Request[] {
  const lengthOf = ({ step }: Request) => step.input?.length ?? 0;
  const openings = new Set(requests.map(({ step }) => keysOf(step)[0]));
  const byLength =
    openings.size === 1 ? requests.toSorted((a, b) => lengthOf(a) - lengthOf(b)) : requests;
  const isTimed = requests.every(({ step }) => step.start);
  return isTimed ? byLength.toSorted((a, b) => a.step.start - b.step.start) : byLength;
}

/** Whether a line holds whole turns, replies and all, and the last turn before it is not among them. */
function repeatsNothing(step: Step, previous: Step): boolean {
  if (step.output?.length || step.input?.findLast(isAct)?.by !== 'agent') return false;
  const own = new Set(keysOf(step));
  const before = [...(previous.input ?? []), ...(previous.output ?? [])].filter(isAct);
  return [before.findLast(isHeard), before.at(-1)].some((act) => act && !own.has(keyOf(act)));
}

function keysOf({ input = [] }: Step): string[] {
  return input.filter(isAct).map(keyOf);
}
