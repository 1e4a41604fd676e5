import { closeSync } from 'node:fs';
import { getHeapStatistics } from 'node:v8';
import { MEGABYTE } from '../../base/data/memory';
import type { Logs, Recording } from '../recording';
import { readResults } from '../tau2/results';
import { type Entry, entriesOf } from './entries';
import { Group } from './group';
import { conversationIdOf, recordingOfLog } from './log';
import { chainOf } from './requests';
import { type Source, sourcesOf } from './sources';

type Plan = ReturnType<typeof planOf>;

/** `paths` are files, folders, or `-` for stdin. */
export function openLogs(paths: readonly string[]): Logs {
  const spools: number[] = [];
  const passedOver: string[] = [];
  const sources = sourcesOf(paths, spools, passedOver);
  let plan: Plan | undefined;
  return {
    passedOver,
    *read() {
      // Conversations that stand alone need no plan, which costs a pass over all the logs.
      const done = plan ? 0 : yield* untilLinked(sources);
      if (done === undefined) return;
      plan ??= planOf(sources);
      yield* grouped(sources, plan, done);
    },
    close() {
      for (const descriptor of spools.splice(0)) closeSync(descriptor);
    },
  };
}

/** Gives how many entries came before the first that belongs with others, if there is one. */
function* untilLinked(sources: readonly (Source | string)[]) {
  let done = 0;
  for (const entry of entriesOf(sources)) {
    if (entry.links.length > 0 || chainIn(entry)) return done;
    yield* alone(entry);
    done++;
  }
  return undefined;
}

/** Requests with no conversation id are known to belong together only by their histories. */
function chainIn(entry: Entry) {
  return entry.kind === 'log' && entry.links.length === 0 ? chainOf(entry.log) : undefined;
}

function alone(entry: Entry): (Recording | string)[] {
  if (entry.kind === 'problem') return [entry.problem];
  if (entry.kind === 'results') return readResults(entry.place, entry.results);
  return entry.kind === 'log' ? [recordingOfLog(entry.log, entry.fallbackId, entry.place)] : [];
}

/** Finds which entries belong together, and where each group ends, so that none is held for longer. */
function planOf(sources: readonly (Source | string)[]) {
  const leaders = new Map<string, string>();
  const ends = new Map<string, number>();
  const harmed = new Map<string, string>();
  /** How many requests go on from each history. */
  const sequels = new Map<string, number>();
  const groupOf = (link: string) => {
    let leader = link;
    for (let next = leaders.get(leader); next; next = leaders.get(leader)) leader = next;
    if (leader !== link) leaders.set(link, leader);
    return leader;
  };
  let at = 0;
  for (const entry of entriesOf(sources)) {
    // A group that is there already leads, which keeps the chains short.
    const groups = entry.links.map(groupOf);
    const leader = groups.find((group) => ends.has(group)) ?? groups[0];
    for (const group of groups) if (leader && group !== leader) leaders.set(group, leader);
    if (leader) ends.set(leader, at);
    if (entry.kind === 'problem')
      for (const link of entry.harms ?? []) harmed.set(link, entry.problem);
    const from = chainIn(entry)?.from;
    if (from) sequels.set(from, (sequels.get(from) ?? 0) + 1);
    at++;
  }
  return {
    groupOf,
    ends,
    sequels,
    harms: new Map([...harmed].map(([link, problem]) => [groupOf(link), problem])),
  };
}

function* grouped(
  sources: readonly (Source | string)[],
  { groupOf, ends, harms, sequels }: Plan,
  from: number,
) {
  const room = getHeapStatistics().heap_size_limit / 3;
  const open = new Map<string, Group>();
  const refused = new Set<string>();
  /** For each file of spans, whether any of them was part of a conversation. */
  const used = new Map<string, boolean>();
  const unmet = new Map(sequels);
  let held = 0;
  let at = -1;
  for (const entry of entriesOf(sources)) {
    if (++at < from) continue;
    // A later request holds all of this one, and its reply.
    const to = chainIn(entry)?.to ?? '';
    const later = unmet.get(to) ?? 0;
    if (later > 0 && unmet.set(to, later - 1)) continue;
    const key = entry.links[0] && groupOf(entry.links[0]);
    const isLast = key && ends.get(key) === at;
    // A broken line may not tell its task and trial, so requests are harmed by their id alone.
    const id = entry.kind === 'log' && conversationIdOf(entry.log);
    const harm = key && harms.get(id ? `requests ${id}` : key);
    if (
      !key ||
      entry.kind === 'problem' ||
      entry.kind === 'results' ||
      (entry.kind === 'log' && isLast && !open.has(key) && !refused.has(key))
    ) {
      yield* withHarm(alone(entry), harm);
      continue;
    }
    if (refused.has(key)) continue;
    const group = open.get(key) ?? new Group();
    open.set(key, group);
    held -= group.size;
    group.add(entry);
    if (!isLast && held + group.size <= room) {
      held += group.size;
      continue;
    }
    open.delete(key);
    const recordings = isLast ? group.recordings() : [];
    for (const file of group.files)
      used.set(file, used.get(file) || !isLast || recordings.length > 0);
    yield* withHarm(recordings, harm);
    if (isLast) continue;
    refused.add(key);
    yield `${entry.place}: This conversation is left out: with the others that are unfinished here, it takes more than ${Math.round(room / MEGABYTE)} MB. Score fewer logs at once, or raise --max-old-space-size in NODE_OPTIONS.`;
  }
  for (const [file, isUsed] of used)
    if (!isUsed) yield `${file} holds spans, but none of a model, a tool or an agent.`;
}

function withHarm(all: (Recording | string)[], harm: string | undefined): (Recording | string)[] {
  const problem = `A part of it may be lost. ${harm}`;
  return all.map((one) => (harm && typeof one !== 'string' ? { ...one, problem } : one));
}
