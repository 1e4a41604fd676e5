// Which model calls are the talk with the customer. Sub-agents, guardrails, routers and writers of
// titles have a "user" too, who is no customer, and their words reach none.
import { groupBy, sum } from '../../../base/data/collections';
import { memoize } from '../../../base/data/memoize';
import type { Item } from '../messages/item';
import { type Act, isAct, isHeard, isSpoken, keyOf } from './keys';
import type { Node } from './tree';

/** Model calls that go on with one history. */
interface Thread {
  last: Node;
  lastAt: number;
  /** It was offered tools, or called some. */
  acts: boolean;
}

/** In characters. A customer may well say "Yes, please" twice. */
const MAX_STOCK_REPLY = 15;

export interface Voices {
  /** Their user is the customer. */
  hear: Set<Node>;
  /** Their words are said to the customer. */
  speak: Set<Node>;
}

/** `frames` are the spans around whole turns, which have the customer's words as they came. */
export function voicesOf(models: readonly Node[], frames: readonly Node[]): Voices {
  const { threads, inner } = threadsOf(models.filter(({ within }) => !within));
  const given = new Set(frames.map(lastHeard).filter(Boolean));
  const voices: Voices = { hear: new Set(), speak: new Set() };
  const isBriefed = briefedAmong(models);
  const outer = [...threads.keys()].filter((node) => !inner.has(node) && !isBriefed(node));
  const acting = outer.filter((node) => threads.get(node)?.acts);
  const quotes = quotesOf(acting);
  for (const nodes of groupBy(outer, ({ trace }) => trace).values()) {
    const ranked = [...groupBy(nodes, (node) => threads.get(node))].map(([thread, own]) => ({
      own,
      acts: Boolean(thread?.acts),
      heard: own.map(lastHeard).find(Boolean),
      said: sum(own, spokenLength),
    }));
    // The first that can act is the agent. Failing that, a label or a title is shorter than a reply.
    const [best] = ranked.toSorted(
      (a, b) =>
        Number(b.acts) - Number(a.acts) ||
        Number(given.has(b.heard)) - Number(given.has(a.heard)) ||
        (a.acts ? 0 : b.said - a.said),
    );
    if (!best || (!best.acts && !given.has(best.heard) && best.own.every(quotes))) continue;
    // After a hand-over, another agent answers the same words.
    const chosen = ranked.filter((one) => one === best || (one.acts && one.heard === best.heard));
    for (const node of chosen.flatMap(({ own }) => own)) {
      voices.hear.add(node);
      voices.speak.add(node);
    }
    const last = nodes.at(-1);
    if (last && chosen.every(({ said }) => said === 0)) voices.speak.add(last);
  }
  return voices;
}

/** `inner` are the calls that were made while another thread waited for them. */
function threadsOf(models: readonly Node[]) {
  const threads = new Map<Node, Thread>();
  const waits: [from: number, to: number][] = [];
  const byAct = new Map<string, Thread>();
  const byLikeness = new Map<string, Thread>();
  for (const [at, node] of models.entries()) {
    const { input = [], output = [], system, tools = [] } = node;
    const acts = tools.length > 0 || hasCall(output);
    const likeness = `${tools.map(({ name }) => name)} ${system}`;
    const known = input.findLast((item) => byAct.has(markOf(item)));
    let thread = known && byAct.get(markOf(known));
    // One with no tools and another prompt only reads the history, unless it was handed the turn.
    if (thread && !acts && system && system !== thread.last.system && !hasCall(thread.last.output))
      thread = undefined;
    const endsOnResult = input.at(-1)?.kind === 'result';
    if (thread && (thread.last.trace === node.trace || endsOnResult))
      waits.push([thread.lastAt, at]);
    const like = byLikeness.get(likeness);
    const previous = models[at - 1];
    if (like && !hasCall(like.last.output)) thread ??= like;
    if (previous?.trace === node.trace && !input.some(isHeard))
      thread ??= like ?? threads.get(previous);
    thread ??= { last: node, lastAt: at, acts };
    Object.assign(thread, { last: node, lastAt: at, acts: thread.acts || acts });
    threads.set(node, thread);
    byLikeness.set(likeness, thread);
    for (const item of [
      ...input.filter((one) => isAct(one) && one.by === 'agent').slice(-1),
      ...output,
    ]) {
      if (isAct(item)) byAct.set(keyOf(item), thread);
      if (item.kind === 'call' && item.call.id) byAct.set(`id ${item.call.id}`, thread);
    }
  }
  const inner = new Set<Node>();
  // The outermost wait holds: one that is waited for has nobody else to wait for.
  let until = 0;
  for (const [from, to] of waits.sort(([a], [b]) => a - b)) {
    if (from < until) continue;
    for (const node of models.slice(from + 1, to)) inner.add(node);
    until = to;
  }
  return { threads, inner };
}

/** Whether a call is of an agent within another, and was told something else than that other. */
function briefedAmong(models: readonly Node[]): (node: Node) => boolean {
  const byAgent = groupBy(models, ({ agent }) => agent);
  const heardBy = memoize(
    (agent: Node) => lastHeard(agent) ?? byAgent.get(agent)?.map(lastHeard).find(Boolean),
  );
  return (node) => {
    const outer = node.agent?.agent;
    const words = outer && heardBy(outer);
    return Boolean(words && lastHeard(node)?.includes(words) === false);
  };
}

function markOf(item: Item): string {
  if (item.kind === 'result') return `id ${item.id}`;
  return isAct(item) && item.by === 'agent' ? keyOf(item) : '';
}

function hasCall(items: readonly Item[] = []): boolean {
  return items.some(({ kind }) => kind === 'call');
}

function lastHeard({ input = [] }: Node): string | undefined {
  const item = input.findLast(isHeard);
  return item && keyOf(item as Act).slice('user '.length);
}

/** Data is not speech. */
function spokenLength({ output = [] }: Node): number {
  const texts = output.flatMap((item) => (isSpoken(item) && item.kind === 'text' ? item.text : []));
  return sum(texts, (text) => (text.startsWith('{') ? 1 : text.length));
}

/** Whether a call is about the customer's words to the agents that act: the first, or those of its time. */
function quotesOf(acting: readonly Node[]): (node: Node) => boolean {
  let at = 0;
  return (node) => {
    while ((acting[at + 1]?.start ?? Number.POSITIVE_INFINITY) <= node.start) at++;
    const heard = node.input?.some(({ by }) => by === 'agent') ? '' : (lastHeard(node) ?? '');
    return [acting[0], acting[at], acting[at + 1]].some((one) => {
      const words = one && one.system !== node.system && lastHeard(one);
      return words && words.length > MAX_STOCK_REPLY && heard.includes(words);
    });
  };
}
