import { groupBy } from '../../../base/data/collections';
import type { Recording } from '../../recording';
import type { Item } from '../messages/item';
import { isoOf } from '../times';
import { transcriptOf } from '../transcript';
import { isHeard, isSpoken } from './keys';
import { Ledger } from './ledger';
import type { Node } from './tree';
import { type Voices, voicesOf } from './voices';

const MAX_PROMPTS = 5;
const NOT_CAPTURED = 'Content capture may be off.';

/** The conversation that spans tell, or nothing if none of them is a model's, a tool's or an agent's. */
export function recordingOfSpans(id: string, nodes: readonly Node[]): Recording | undefined {
  const frames = framesOf(nodes);
  const models = withoutEmptyTwins(nodes.filter(({ kind }) => kind === 'model'));
  const isTraced = nodes.some(({ kind }) => kind !== 'other');
  const [first] = nodes.filter(
    (node) => node.kind !== 'other' || (frames.has(node) && node.input?.some(isHeard)),
  );
  if (!first) return undefined;
  const voices = voicesOf(models, [...frames]);
  const { items, problem } = merge(nodes, new Set(models), frames, voices);
  const { messages, problem: flaw } = transcriptOf(items);
  const main = [...voices.hear, ...frames];
  const tools = new Map(nodes.flatMap(({ tools = [] }) => tools.map((tool) => [tool.name, tool])));

  const isBare = !isTraced && !first.output?.some(isHeard);
  const bare = isBare
    ? `${first.label} has no spans of models or tools within it, so its calls are not known.`
    : undefined;
  return {
    id,
    task: null,
    trial: 0,
    place: first.place,
    agent: [...main, ...models].find(({ model }) => model)?.model,
    at: isoOf(first.start),
    tools: tools.size > 0 ? [...tools.values()] : undefined,
    system:
      promptsOf([...voices.hear]) ??
      promptsOf(nodes.filter(({ kind, within }) => kind === 'agent' && !within).slice(0, 1)) ??
      promptsOf([...frames]),
    messages,
    problem: problem ?? flaw ?? bare ?? disorderIn(nodes),
  };
}

function disorderIn(nodes: readonly Node[]): string | undefined {
  const acting = nodes.filter(({ kind }) => kind === 'model' || kind === 'tool');
  const untimed = acting.some(({ isTimed }) => isTimed) && acting.find(({ isTimed }) => !isTimed);
  return untimed
    ? `${untimed.label} has no time, so its place among the others is not known.`
    : undefined;
}

/** The prompt of each agent that had the conversation. One that changes with the time or the facts counts once. */
function promptsOf(nodes: readonly Node[]): string | undefined {
  const prompts = nodes.flatMap(({ system }) => system || []);
  const byOpening = groupBy(prompts, (text) => text.slice(0, 100).replace(/\d/g, '').slice(0, 60));
  return (
    [...byOpening.values()]
      .map(([first]) => first)
      .slice(0, MAX_PROMPTS)
      .join('\n\n') || undefined
  );
}

/** The outermost spans that hold a whole turn: agents', or else the trace's own. */
function framesOf(nodes: readonly Node[]): Set<Node> {
  const holds = ({ input, output, within }: Node) => !within && (input?.some(isHeard) || output);
  const agents = new Set(nodes.filter((node) => node.kind === 'agent' && holds(node)));
  const traces = new Set([...agents].map(({ trace }) => trace));
  const parents = new Set(nodes.map(({ above }) => above));
  const byTrace = groupBy(nodes, ({ trace }) => trace);
  const isAround = (node: Node) => parents.has(node) || byTrace.get(node.trace)?.length === 1;
  const roots = nodes.filter(
    (node) => node.kind === 'other' && !traces.has(node.trace) && isAround(node) && holds(node),
  );
  const all = new Set([...agents, ...roots]);
  const isInner = ({ above }: Node) => {
    let outer = above;
    for (let depth = 0; outer && !all.has(outer) && depth < 100; depth++) outer = outer.above;
    return outer !== undefined && all.has(outer);
  };
  return new Set([...all].filter((node) => !isInner(node)));
}

/** Of two instrumentations, one may capture no content. */
function withoutEmptyTwins(models: readonly Node[]): Node[] {
  const isFull = (node: Node | undefined) => node?.input || node?.output;
  return models.filter((node, at) => {
    const [before, after] = [models[at - 1], models[at + 1]];
    const hasTwin =
      (isFull(before) && node.start < (before?.end ?? 0)) ||
      (isFull(after) && (after?.start ?? 0) < (node.end ?? 0));
    return isFull(node) || !hasTwin;
  });
}

function merge(
  nodes: readonly Node[],
  models: ReadonlySet<Node>,
  frames: ReadonlySet<Node>,
  { hear, speak }: Voices,
) {
  const ledger = new Ledger();
  const { counts } = ledger;
  const heardIn = groupBy(
    [...hear].filter(({ input }) => input?.some(isHeard)),
    ({ trace }) => trace,
  );
  const framed = new Set<string>();
  let problem: string | undefined;
  /** A model call that lacks its content, until a later history or its frame makes up for it. */
  let gap: { node: Node; side: string; calls: number } | undefined;
  let frame: { node: Node; replies: number } | undefined;

  const check = (node: Node, side: string, items: readonly Item[] = []) => {
    const item = items.find((one) => one.kind === 'unread');
    if (item) problem ??= `${node.label} has in its ${side} ${item.what}.`;
  };
  const replay = (node: Node, side: string, items: readonly Item[], hears: boolean) => {
    const { held, hasStray } = ledger.replay(items, node, hears);
    if (hears) check(node, side, items);
    if (hasStray)
      problem ??= `${node.label} has in its ${side} the result of a call that was not recorded.`;
    return held;
  };
  const fillGap = () => {
    if (gap && (gap.node.output || !gap.node.asks || counts.calls > gap.calls)) gap = undefined;
  };
  const closeFrame = () => {
    const { node, replies } = frame ?? {};
    frame = undefined;
    if (!node?.output || (counts.agent !== replies && !gap)) return;
    const cut = node.output.slice(-1).some(isSpoken) ? -1 : node.output.length;
    const held = replay(node, 'output', node.output.slice(0, cut), true);
    ledger.say(node.output.slice(cut), node, true, held);
    if (gap?.node.trace === node.trace && gap.side === 'output') fillGap();
  };

  for (const node of nodes) {
    const { kind, trace, input, output, start } = node;
    if (node.isPaused)
      problem ??= `${node.label} stopped for an approval outside the words of the conversation.`;
    const { end, trace: frameTrace } = frame?.node ?? {};
    if (
      frames.has(node) ||
      (trace === frameTrace ? start > (end ?? start) : start >= (end ?? start))
    )
      closeFrame();
    if (frames.has(node)) {
      if (input?.some(isHeard) && !heardIn.has(trace)) {
        replay(node, 'input', input, true);
        framed.add(trace);
      }
      frame = { node, replies: counts.agent };
    } else if (kind === 'tool' && node.run) ledger.run(node, node.run.call);
    else if (kind === 'handoff') ledger.handOver(node);
    else if (models.has(node)) {
      const held = replay(node, 'input', input ?? [], hear.has(node));
      if (hear.has(node) && input?.some(isHeard) && input.some(({ by }) => by === 'agent'))
        fillGap();
      if (!input && !heardIn.has(trace) && !framed.has(trace))
        gap ??= { node, side: 'input', calls: counts.calls };
      if (!output && !node.failed && !isCheck(node))
        gap ??= { node, side: 'output', calls: counts.calls };
      check(node, 'output', output);
      ledger.say(output ?? [], node, speak.has(node), held);
    }
  }
  closeFrame();
  const lack =
    gap && `${gap.node.label} is a model call whose ${gap.side} was not recorded. ${NOT_CAPTURED}`;
  return { items: ledger.items(), problem: problem ?? lack };
}

function isCheck({ within }: Node): boolean {
  return within?.kind === 'check';
}
