// What has been seen of a conversation so far, and the ways to know it again.
import { groupBy } from '../../../base/data/collections';
import { same } from '../../../base/data/diff';
import { isEmpty } from '../fields';
import type { Outcome } from '../messages/outcome';
import { type Act, keyOf } from './keys';
import type { Node } from './tree';

export interface Entry {
  act: Act;
  /** Where it was first seen. */
  node: Node;
  from: 'input' | 'output' | 'run';
  /** How many times the agent had spoken before it. */
  replies: number;
  /** What a later history shows to have come just before it. */
  before: Entry[];
  run?: Node;
  /** The result as the model was given it. */
  told?: Outcome;
}

/** From the surest. */
const WAYS = {
  exact: (act: Act) => idOf(act) && `${idOf(act)} ${keyOf(act)}`,
  content: keyOf,
  id: (act: Act) => idOf(act) && `id ${idOf(act)}`,
  tool: (act: Act) => toolOf(act) && `tool ${toolOf(act)}`,
};
type Way = keyof typeof WAYS;
const ALL_WAYS = Object.keys(WAYS) as Way[];

/** How far back among its like a tool's span looks for its call, so that time stays linear. */
const MAX_BACK = 200;

export class Known {
  private readonly entries = new Map<string, Entry[]>();

  add(entry: Entry, had?: Act): void {
    for (const keyIn of Object.values(WAYS)) {
      const key = keyIn(entry.act);
      if (!key || (had && key === keyIn(had))) continue;
      if (!this.entries.get(key)?.push(entry)) this.entries.set(key, [entry]);
    }
  }

  /** A second record of a call may have the id or the arguments that the first lacks. */
  learn(entry: Entry, act: Act): void {
    const own = entry.act;
    if (own.kind !== 'call' || act.kind !== 'call') return;
    const isRough = own.call.malformed !== undefined || (entry.from === 'run' && !entry.told);
    const takesArguments = isRough && act.call.malformed === undefined;
    if (!takesArguments && (own.call.id || !act.call.id)) return;
    const { id, tool } = own.call;
    entry.act = {
      ...own,
      call: { ...(takesArguments ? act : own).call, tool, id: id || act.call.id },
    };
    this.add(entry, own);
  }

  latestBy(way: 'id' | 'tool', name: string): Entry | undefined {
    return this.entries.get(`${way} ${name}`)?.at(-1);
  }

  /** Pairs acts with the latest entries that they repeat, each entry once, and adds them to `found`. */
  match(
    acts: readonly Act[],
    fits: (entry: Entry, way: Way) => boolean,
    found = new Map<Act, Entry>(),
    maxBack = Number.POSITIVE_INFINITY,
  ): Map<Act, Entry> {
    const taken = new Set(found.values());
    for (const way of ALL_WAYS) {
      const left = acts.filter((act) => !found.has(act));
      for (const [key, own] of groupBy(left, WAYS[way])) {
        const all = this.entries.get(key) ?? [];
        const free: Entry[] = [];
        for (let back = 1; back <= Math.min(all.length, maxBack); back++) {
          const entry = all.at(-back) as Entry;
          if (!taken.has(entry) && fits(entry, way) && free.push(entry) === own.length) break;
        }
        for (const act of own) {
          const entry = free.at(-1);
          if (!entry || areTwo(entry.act, act) || toolOf(entry.act) !== toolOf(act)) continue;
          found.set(act, entry);
          taken.add(free.pop() as Entry);
        }
      }
    }
    return found;
  }

  /** The call that a tool's span ran. `asked` is the latest output of the model that it serves. */
  callOf(node: Node, act: Act, asked: readonly Entry[]): Entry | undefined {
    const like = (way: Way) => this.entries.get(WAYS[way](act))?.slice(-MAX_BACK) ?? [];
    const isOpen = (one: Entry) => one.act.kind === 'call' && !one.run && !areTwo(one.act, act);
    const isWaiting = (one: Entry) => isOpen(one) && !one.told;
    const isOfTrace = (one: Entry) => one.node.trace === node.trace;
    const waiting = asked.filter(isWaiting);
    return (
      like('exact').findLast(isOpen) ??
      like('id').findLast(isOpen) ??
      waiting.find((one) => keyOf(one.act) === keyOf(act)) ??
      like('content').findLast(isWaiting) ??
      like('tool').findLast((one) => isRunAgain(one, node, act)) ??
      // Where times tie, the history that has its result may have been taken first.
      like('content').find((one) => isOpen(one) && isOfTrace(one) && one.from === 'output') ??
      waiting.find((one) => toolOf(one.act) === toolOf(act)) ??
      like('tool').findLast((one) => isWaiting(one) && isOfTrace(one)) ??
      waiting.find((one) => haveSameArguments(one.act, act))
    );
  }
}

/** One call may have two spans: nested, side by side, or because it was tried again under its id. */
function isRunAgain({ run, act: own, told }: Entry, node: Node, act: Act): boolean {
  if (!run || areTwo(own, act)) return false;
  if (run === node.within) return true;
  if (idOf(act) && run.run?.call.id === idOf(act)) return !told && keyOf(own) === keyOf(act);
  return node.start < (run.end ?? 0) && run.name !== node.name && keyOf(own) === keyOf(act);
}

/** A span may be named for its tool's class or function. */
function haveSameArguments(a: Act, b: Act): boolean {
  if (a.kind !== 'call' || b.kind !== 'call' || isEmpty(b.call.args)) return false;
  return same(a.call.args, b.call.args);
}

/** Ids of one form that differ are two calls. Ids of two forms may be two names for one. */
function areTwo(a: Act, b: Act): boolean {
  return idOf(a) !== idOf(b) && idOf(a).length === idOf(b).length;
}

export function idOf(act: Act): string {
  return act.kind === 'call' ? act.call.id : '';
}

export function toolOf(act: Act): string {
  return act.kind === 'call' ? act.call.tool : '';
}
