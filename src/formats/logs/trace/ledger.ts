// One call appears in a model's output, in a tool's span and in every later input, and any of these
// can be absent. The ledger has each thing that was said or done once, in its order.
import type { RequestedCall } from '../../../models/chat-model';
import type { Item, ItemOf } from '../messages/item';
import type { Outcome } from '../messages/outcome';
import { pairResults } from '../transcript';
import { type Act, isAct, isHeard, isSpoken } from './keys';
import { type Entry, idOf, Known, toolOf } from './known';
import type { Node } from './tree';

export class Ledger {
  readonly counts = { user: 0, agent: 0, system: 0, calls: 0 };
  private readonly entries: Entry[] = [];
  private readonly known = new Known();
  /** The latest output, within each tool and outside all. */
  private readonly latest = new Map<Node | undefined, { node: Node; entries: Entry[] }>();
  private readonly placed = new Set<Item>();

  /**
   * Takes what is new in a history. Its words count only if `hears`. Gives the entries that it
   * holds, and whether it has a result of no known call.
   */
  replay(items: readonly Item[], node: Node, hears: boolean) {
    const acts = items.filter(isAct).filter((act) => hears || act.kind === 'call');
    const fits = (entry: Entry, way: string) =>
      way !== 'tool' || (entry.from === 'run' && !entry.told);
    // What a span that has not yet ended wrote is in this history only if nothing older explains it.
    const isOver = ({ from, node: { end = 0 } }: Entry) => from !== 'output' || end <= node.start;
    const repeated = node.isFresh ? [] : acts;
    const found = this.known.match(repeated, (entry, way) => isOver(entry) && fits(entry, way));
    this.known.match(repeated, fits, found);
    if (items === node.input && items.at(-1) === acts.at(-1) && this.isSaidAgain(acts, found, node))
      found.delete(acts.at(-1) as Act);
    const lastKnown = acts.findLastIndex((act) => found.has(act));
    // Words that the history lacks and words that only it has are the same ones, rewritten.
    const lacking = { ...this.counts };
    for (const { act } of found.values()) if (act.kind === 'text') lacking[act.by]--;
    const last = this.entries.at(-1);
    const early: Entry[] = [];
    for (const [at, act] of acts.entries()) {
      const entry = found.get(act);
      if (entry) {
        for (const one of early.splice(0)) entry.before.push(one);
        this.known.learn(entry, act);
        continue;
      }
      const isLastReply =
        !node.isFresh &&
        at === lastKnown + 1 &&
        isSpoken(act) &&
        last?.from === 'output' &&
        isSpoken(last.act) &&
        last !== found.get(acts[lastKnown] as Act);
      if (act.kind === 'text' && lacking[act.by] > 0 && (at < lastKnown || isLastReply)) continue;
      found.set(act, this.add(act, node, 'input', at < lastKnown ? early : this.entries));
    }
    const hasStray = this.answer(items, found, node);
    return { held: new Set(found.values()), hasStray };
  }

  /** Takes a model's output. `held` is what its input had, and so is not what it wrote. */
  say(items: readonly Item[], node: Node, speaks: boolean, held: ReadonlySet<Entry>): void {
    const acts = items.filter(isAct).filter((act) => speaks || act.kind === 'call');
    const latest = this.latest.get(node.within);
    // Two instrumentations may record one model call.
    const isTwin =
      latest &&
      (node.start < (latest.node.end ?? 0) ||
        (latest.entries.at(-1) === this.entries.at(-1) &&
          !latest.entries.some(({ told, run }) => told || run)));
    const twins = new Set(isTwin ? latest.entries : []);
    const found = this.known.match(
      acts,
      (entry, way) =>
        !held.has(entry) &&
        (twins.has(entry)
          ? way !== 'tool'
          : entry.from === 'run' && (way === 'exact' || entry.node.start >= node.start)),
      new Map(),
      twins.size + acts.length,
    );
    for (const act of acts) {
      const entry = found.get(act);
      if (entry) this.known.learn(entry, act);
      else found.set(act, this.add(act, node, 'output', this.entries));
    }
    if (acts.length > 0)
      this.latest.set(node.within, { node, entries: acts.map((act) => found.get(act) as Entry) });
    this.answer(items, found, node);
  }

  /** Takes a tool's span. */
  run(node: Node, call: RequestedCall): void {
    const act: Act = { kind: 'call', call, by: 'agent', index: 0 };
    const asked = this.latest.get(node.within)?.entries ?? [];
    const entry = this.known.callOf(node, act, asked) ?? this.add(act, node, 'run', this.entries);
    this.known.learn(entry, act);
    const isLater = node.start >= (entry.run?.end ?? node.start) && entry.run !== node.within;
    if (!entry.run || node.failed || isLater) entry.run = node;
  }

  /** A hand-over's span repeats the call that asked for it, if that was recorded. */
  handOver(node: Node): void {
    const target = node.name.replace(/^handoff to |^.* → |\.handoff$/g, '');
    const tool = `transfer_to_${target.replace(/\W/g, '_').toLowerCase()}`;
    const waiting = (this.latest.get(node.within)?.entries ?? []).filter(
      (one) => toolOf(one.act) && !one.run,
    );
    const call = { id: '', tool, args: {} };
    const entry =
      waiting.find((one) => toolOf(one.act).toLowerCase() === tool) ??
      waiting.find((one) => !one.told) ??
      this.add({ kind: 'call', call, by: 'agent', index: 0 }, node, 'run', this.entries);
    // The span is marked as failed if a second hand-over was asked for, though this one was made.
    entry.run = { ...node, run: { call, result: { ok: true, output: '' } } };
  }

  /** All of it in order, each call with its result, numbered as a history would number it. */
  items(): Item[] {
    const items: Item[] = [];
    let last: Entry | undefined;
    let index = -1;
    const pending: Entry[] = this.entries.toReversed();
    for (let entry = pending.pop(); entry; entry = pending.pop()) {
      if (entry.before.length > 0) {
        pending.push(entry);
        for (const one of entry.before.splice(0).reverse()) pending.push(one);
        continue;
      }
      const { act, node, from } = entry;
      const isSame = last?.node === node && last.from === from && last.act.index === act.index;
      if (!isSame) index = Math.max(index + 1, node.within ? 0 : act.index);
      items.push({ ...act, index, ...(act.kind === 'call' && { told: resultOf(entry) }) });
      last = entry;
    }
    return items;
  }

  /** A customer may say the same twice, and a request may hold only the latest messages. */
  private isSaidAgain(acts: readonly Act[], found: ReadonlyMap<Act, Entry>, node: Node): boolean {
    const entry = found.get(acts.at(-1) as Act);
    if (!entry || !isHeard(entry.act) || entry.replies === this.counts.agent) return false;
    const isWhole =
      found.get(acts[0] as Act) === this.entries[0] && acts.some(({ by }) => by === 'agent');
    const isTwin = node.start < (this.latest.get(node.within)?.node.end ?? 0);
    const isHandedOn = node.trace === entry.node.trace && node.system !== entry.node.system;
    return !isWhole && !isTwin && !isHandedOn;
  }

  /** Gives the results among `items` to their calls, and tells whether one has none. */
  private answer(items: readonly Item[], found: ReadonlyMap<Act, Entry>, node: Node): boolean {
    const { answers, strays } = pairResults(items);
    for (const [act, entry] of found)
      if (act.kind === 'call') entry.told ??= act.result ?? answers.get(act)?.result;
    const isHistory = strays.size > 0 && items.some(isHeard);
    const fresh = [...strays].filter((item) => !isHistory || !this.placed.has(item));
    return fresh.map((item) => this.place(item, node)).includes(false);
  }

  private place(item: ItemOf<'result'>, node: Node): boolean {
    this.placed.add(item);
    const latest = this.latest.get(node.within);
    const asked =
      latest && (!node.system || latest.node.system === node.system) ? latest.entries : [];
    const ran = this.entries.slice(
      this.entries.findLastIndex(({ from, told }) => from !== 'run' || told) + 1,
    );
    const open = [...asked, ...ran].filter(
      (one) => one.act.kind === 'call' && !one.told && !(item.id && idOf(one.act)),
    );
    const entry =
      this.known.latestBy('id', item.id) ??
      open.find((one) => toolOf(one.act) === item.tool) ??
      (item.tool ? this.known.latestBy('tool', item.tool) : open[0]);
    if (entry) entry.told ??= item.result;
    return entry !== undefined;
  }

  private add(act: Act, node: Node, from: Entry['from'], to: Entry[]): Entry {
    const entry: Entry = { act, node, from, replies: this.counts.agent, before: [] };
    this.counts[act.kind === 'call' ? 'calls' : act.by]++;
    to.push(entry);
    this.known.add(entry);
    return entry;
  }
}

/** What the model was told, unless the span knows of a failure or has more of it. */
function resultOf({ told, run }: Entry): Outcome | undefined {
  const ran = run?.run?.result;
  if (!told || !ran) return told ?? ran;
  if (!ran.ok) return { ok: false, output: told.output || ran.output };
  return told.ok && ran.output && (told.doubtful || !told.output) ? ran : told;
}
