// The first pass over the logs, which counts them and keeps next to nothing.

import { createHash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import { randomFrom } from '../../base/data/random';
import type { Logs, Recording } from '../../formats/recording';

export type Survey = Awaited<ReturnType<typeof surveyOf>>;

/** A conversation under an id that no other has, which a sample leaves as it is. */
export interface Numbered {
  id: string;
  recording: Recording;
}

const MAX_TOOLS = 500;
const BREATHE_EVERY = 1000;

/** Tells `onProblem` of each part that cannot be read. */
export function* numbered(logs: Logs, onProblem?: (problem: string) => void): Generator<Numbered> {
  const ids = new Set<string>();
  for (const recording of logs.read()) {
    if (typeof recording === 'string') {
      onProblem?.(recording);
      continue;
    }
    let { id } = recording;
    while (ids.has(id)) id = `${id}#${ids.size}`;
    ids.add(id);
    yield { id, recording };
  }
}

/** With `fingerprints`, it can be told later whether the logs are still the same. */
export async function surveyOf(logs: Logs, fingerprints: boolean, signal: AbortSignal) {
  const problems: string[] = [];
  const ids: string[] = [];
  const called = new Set<string>();
  const offered = new Map<string, NonNullable<Recording['tools']>[number]>();
  const agents = new Set<string | undefined>();
  /** One conversation of each of tau2-bench's domains, and one plain log. */
  const kinds = new Map<string, Recording>();
  const hash = createHash('sha1');
  for (const { id, recording } of numbered(logs, (problem) => problems.push(problem))) {
    const { messages, tools = [], agent } = recording;
    for (const { calls } of messages) for (const { tool } of calls) called.add(tool);
    for (const tool of tools) if (offered.size < MAX_TOOLS) offered.set(tool.name, tool);
    agents.add(agent);
    kinds.set(kindOf(recording), recording);
    if (fingerprints) hash.update(JSON.stringify({ ...recording, place: undefined }));
    if (ids.push(id) % BREATHE_EVERY === 0) await breathe(undefined, { signal });
  }
  return {
    ids,
    problems,
    called: [...called],
    offered: [...offered.values()],
    agent: agents.size === 1 ? [...agents][0] : undefined,
    kinds: [...kinds.values()],
    fingerprint: hash.digest('hex'),
  };
}

/** Conversations of one kind are held to the same standards. */
export function kindOf({ tau2 }: Recording): string {
  return tau2 ? `tau2 ${tau2.domain}` : 'plain';
}

/** A larger sample holds every smaller one of the same seed, so its answers are in the cache. */
export function sampleOf(ids: readonly string[], size: number, seed: number): Set<string> {
  if (size >= ids.length) return new Set(ids);
  const drawn = ids.map((id) => ({ id, lot: randomFrom(seed, id)() }));
  drawn.sort((a, b) => a.lot - b.lot);
  return new Set(drawn.slice(0, size).map(({ id }) => id));
}
