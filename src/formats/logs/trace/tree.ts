// What the nesting of spans tells: which are tools, which repeat others, and whose conversation each is.
import { groupBy } from '../../../base/data/collections';
import type { Step } from './step';

const DECORATION = /^(?:(?:execute|running|call|ai)[_ .])?tools?(?:[_/ ]?call)?[\s:.]+|\.tool$/gi;

export interface Node extends Step {
  trace: string;
  above?: Node;
  /** The tool or guardrail within which it ran. */
  within?: Node;
  /** The nearest agent's span around it. */
  agent?: Node;
}

/** Each conversation's steps by its id, in the order in which they began. */
export function conversationsOf(steps: readonly Step[]): Map<string, Node[]> {
  const nodes = linked(steps);
  const byTrace = groupBy(nodes, ({ trace }) => trace);
  // A sub-agent may have a session of its own, so the outermost id holds.
  for (const node of nodes) node.conversation = node.above?.conversation ?? node.conversation;
  for (const [trace, own] of byTrace) {
    own.sort(byTime);
    let id = own.find(({ conversation }) => conversation)?.conversation ?? trace;
    for (const node of own) id = node.conversation ??= id;
  }
  const conversations = groupBy(nodes, ({ conversation = '' }) => conversation);
  for (const own of conversations.values()) {
    findTools(own);
    mergeNestedModels(own);
    own.sort(byTime);
  }
  return conversations;
}

/** Times in milliseconds tie. What ended first then began first, and a longer history came later. */
function byTime(a: Node, b: Node): number {
  const frames = ({ kind }: Node) => Number(kind === 'model' || kind === 'tool');
  const length = ({ input, kind }: Node) => (kind === 'tool' ? 1e9 : (input?.length ?? 0));
  return (
    a.start - b.start ||
    frames(a) - frames(b) ||
    (a.end ?? a.start) - (b.end ?? b.start) ||
    length(a) - length(b)
  );
}

/** Parents come before their children. One that is missing, or in a cycle, is left out. */
function linked(steps: readonly Step[]): Node[] {
  const keyOf = (trace: string | undefined, id: string | undefined) => `${trace} ${id}`;
  const byKey = new Map(steps.map((step) => [keyOf(step.trace, step.id), step]));
  const nodes = new Map<Step, Node>();
  for (const step of steps) {
    const chain = new Set<Step>();
    let next: Step | undefined = step;
    for (
      ;
      next && !nodes.has(next) && !chain.has(next);
      next = byKey.get(keyOf(next.trace, next.parent))
    )
      chain.add(next);
    let above = next && nodes.get(next);
    for (const one of [...chain].reverse()) {
      above = { ...one, above, trace: one.trace ?? above?.trace ?? one.parent ?? one.id };
      nodes.set(one, above);
    }
  }
  return [...nodes.values()];
}

/** A tool may be a plain span, or have a decorated name. The models' calls and tools tell. */
function findTools(nodes: readonly Node[]): void {
  const names = new Set<string>();
  for (const { tools = [], output = [] } of nodes) {
    for (const { name } of tools) names.add(name);
    for (const item of output) if (item.kind === 'call') names.add(item.call.tool);
  }
  for (const node of nodes) {
    const { run, above } = node;
    if (run) {
      const given = run.call.tool;
      const bare = given.replace(DECORATION, '');
      const tool = [
        given,
        bare,
        ...(node.kind === 'tool' ? given.split(/[\s:./'"()[\]]+/) : []),
      ].find((one) => names.has(one));
      if ((tool && above) || run.call.id) node.kind = 'tool';
      node.run = { ...run, call: { ...run.call, tool: tool ?? bare } };
    }
    node.agent = above?.kind === 'agent' ? above : above?.agent;
    const isBox = above?.kind === 'tool' || above?.kind === 'check';
    node.within = isBox && isDuring(node, above) ? above : above?.within;
  }
}

/** Some logs give a span the one before it as its parent. */
function isDuring(node: Node, outer: Node): boolean {
  return outer.end === undefined || node.start < outer.end || (node.end ?? node.start) <= outer.end;
}

/** Where spans of one model call nest, the innermost with content is the call, and those around it are its frame. */
function mergeNestedModels(nodes: readonly Node[]): void {
  const outers = new Map<Node, Node | undefined>();
  for (const node of nodes) {
    const { above } = node;
    if (!above || above.kind === 'tool' || above.kind === 'agent') continue;
    const outer = above.kind === 'model' && isDuring(node, above) ? above : outers.get(above);
    outers.set(node, outer);
    if (!outer || node.kind !== 'model') continue;
    if (node.input || node.output || !(outer.input || outer.output)) {
      node.system ??= outer.system;
      node.tools ??= outer.tools;
    } else node.kind = 'other';
  }
  const inner = groupBy(
    nodes.filter(({ kind }) => kind === 'model'),
    (node) => outers.get(node),
  );
  for (const [outer, own] of inner) {
    if (!outer) continue;
    outer.kind = 'agent';
    const [only] = own;
    if (!only || own.length > 1) continue;
    only.input ??= outer.input;
    only.output ??= outer.output;
  }
}
