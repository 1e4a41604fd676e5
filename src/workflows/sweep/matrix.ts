import { groupBy } from '../../base/data/collections';
import { fingerprint } from '../../base/data/fingerprint';
import { listOf } from '../../base/text/wording';
import type { RunHeader } from '../../events/events';
import { type Condition, cellsOf, idOf, type Matrix, type Shard } from '../../events/matrix';
import { CACHE_VERSION } from '../../models/cached';
import { type Endpoint, endpointsOf } from '../../models/endpoints';
import { conditionOf, type Plan } from '../../runner/plan';

export type SweepHeader = RunHeader & Required<Pick<RunHeader, 'sweep'>>;

export function isSweep(header: RunHeader): header is SweepHeader {
  return header.sweep !== undefined;
}

export function matrixOf({ suite, episodes }: Plan, shard: Shard | undefined): Matrix {
  const distinct = <Value>(values: readonly Value[]) => [...new Set(values)];
  const tasks = [...groupBy(episodes, ({ scenario }) => scenario.task)].map(([task, own]) => ({
    id: task.id,
    fingerprint: fingerprint(suite.fingerprint, task.spec, task.persona),
    personas: distinct(own.map(({ persona }) => persona.id)),
  }));
  const personas = distinct(episodes.map(({ persona }) => persona));
  const crossed: Matrix = {
    // No locale may decide this order, since shards on other machines must share it.
    tasks: tasks.sort((a, b) => (a.id < b.id ? -1 : 1)),
    personas: Object.fromEntries(personas.map((persona) => [persona.id, fingerprint(persona)])),
    modalities: distinct(episodes.map(({ modality }) => modality)),
    injections: distinct(episodes.map(({ injection }) => injection)),
    trials: episodes.reduce((most, { trials = 1 }) => Math.max(most, trials), 0),
    suite: suite.fingerprint,
    ...(shard && { shard }),
  };
  if (cellsOf(crossed).length === episodes.length) return crossed;
  return { ...crossed, only: episodes.map((planned) => idOf(conditionOf(planned))).sort() };
}

/** Servers are left out, since each shard's runner may have its own. */
function modelsOf(models: RunHeader['models']) {
  return [
    models.agent === 'offline',
    models.user === 'offline',
    endpointsOf({ ...models, reader: undefined }).map(({ name, parameters }) => [name, parameters]),
  ];
}

/** The URLs that a run's results came from. */
export function serversOf({ servers, models }: RunHeader): readonly string[] {
  return servers ?? [...new Set(endpointsOf(models).map(urlOf))];
}

/** Names a role's two servers, if `now` would ask one that `old` did not. */
export function movedServer(old: RunHeader, now: RunHeader): string | undefined {
  const roles = ({
    models: { agent, team = [], user, context, reader, mind, judges = [] },
  }: RunHeader) =>
    [agent, ...team, user, context, reader, mind, ...judges].map(
      (model) => typeof model === 'object' && urlOf(model),
    );
  const before = roles(old);
  const [moved] = roles(now).flatMap((url, at) =>
    url && before[at] && url !== before[at] && !old.servers?.includes(url)
      ? `its server (${before[at]}, and now ${url})`
      : [],
  );
  return moved;
}

function urlOf({ baseUrl }: Endpoint): string {
  return new URL(baseUrl).href.replace(/\/+$/, '');
}

/** Gives each condition a key that is equal in two sweeps if its episode is the same work in both. */
export function workKeys(header: SweepHeader): (condition: Condition) => string {
  const { sweep, seed, models } = header;
  const tasks = new Map(sweep.tasks.map((task) => [task.id, task.fingerprint]));
  // A run names the customer's and the context's models only if it needs them, so their absence must not count.
  const { agent, team, user = agent, judges } = models;
  const cast = fingerprint(seed, modelsOf({ agent, team, judges }));
  const customer = fingerprint(modelsOf({ user }));
  return ({ task, persona, modality, injection, trial }) => {
    const prints = [tasks.get(task ?? ''), sweep.personas[persona]];
    return [cast, customer, task, ...prints, modality, injection, trial].join(' ');
  };
}

/** The keys by which the cache notes that it holds a whole episode. Only estimates rely on them. */
export function cacheNotes(header: SweepHeader): (condition: Condition) => string {
  const keyOf = workKeys(header);
  const setting = fingerprint(CACHE_VERSION, header.sweep.clock, header.models.agent);
  return (condition) => fingerprint(setting, keyOf(condition));
}

/** What keeps two sweeps from being one, their shards aside: "its prompt, domain or settings and its seed". */
export function differenceOf(a: SweepHeader, b: SweepHeader): string | undefined {
  const edited = a.sweep.suite !== b.sweep.suite;
  const differing = differingParts(a, b, ({ sweep, models, seed }) => ({
    'its prompt, domain or settings': sweep.suite,
    'its models': modelsOf(models),
    'its seed': seed,
    'its tasks': sweep.tasks.map(({ id, fingerprint }) => [id, edited || fingerprint]),
    'its personas': Object.entries(sweep.personas).sort(),
    'its axes': [sweep.modalities, sweep.injections, sweep.trials, sweep.only],
  }));
  return differing ?? differingParts(a, b, ({ sweep }) => ({ "its tasks' personas": sweep.tasks }));
}

/** These change no episode. But a stored header cannot be rewritten, and costs and the gate are read from it. */
export function staleIn(old: SweepHeader, now: SweepHeader): string | undefined {
  const stale = differingParts(old, now, ({ version, prices, metrics, skipped, marks }) => ({
    format: version,
    prices,
    metrics,
    'tasks with errors': skipped,
    'marked tasks': marks,
  }));
  return stale && `its ${stale}`;
}

/** Lists the names of the parts that are not the same in both. */
function differingParts(
  a: SweepHeader,
  b: SweepHeader,
  partsOf: (header: SweepHeader) => Record<string, unknown>,
): string | undefined {
  const [ofA, ofB] = [partsOf(a), partsOf(b)];
  const names = Object.keys(ofA).filter((key) => fingerprint(ofA[key]) !== fingerprint(ofB[key]));
  return listOf(names, 'and') || undefined;
}
