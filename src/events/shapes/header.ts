import {
  anyMap,
  either,
  fields,
  flag,
  list,
  mapOf,
  maybe,
  number,
  oneOf,
  type Shape,
  text,
  where,
  whole,
} from '../../base/data/shape';
import { type Cell, MAX_EPISODES, type Matrix, sizeOf } from '../matrix';
import { side, texts, time } from './parts';

const url = where((value) => typeof value === 'string' && URL.canParse(value));
const endpoint = fields({ name: text, baseUrl: url, parameters: anyMap, own: maybe(anyMap) });
const model = maybe(either(oneOf('offline'), endpoint));
const ordinal = where(
  (value) => !whole(value) && Number(value) >= 1 && Number(value) <= MAX_EPISODES,
);

const matrix = fields({
  tasks: list(fields({ id: text, fingerprint: text, personas: texts })),
  personas: mapOf(text),
  modalities: texts,
  injections: texts,
  trials: ordinal,
  suite: text,
  shard: maybe(fields({ index: ordinal, of: ordinal })),
  clock: time,
  keptClock: maybe(flag),
  selection: fields({
    tasks: maybe(texts),
    tags: maybe(texts),
    within: maybe(text),
    personas: maybe(texts),
    modalities: maybe(texts),
    injections: maybe(texts),
    trials: maybe(ordinal),
    cells: maybe(list(anyMap)),
  }),
});

/** Episodes are listed from the header, which would never end for a damaged count. */
const sweep: Shape = (value) => {
  const misfit = matrix(value);
  if (misfit) return misfit;
  const { tasks, modalities, injections, trials } = value as unknown as Matrix;
  const cast = tasks.reduce((sum, { personas }) => sum + personas.length, 0);
  const episodes = cast * modalities.length * injections.length * trials;
  return episodes > MAX_EPISODES ? ['trials'] : undefined;
};

const cells = list(
  fields({
    task: text,
    persona: text,
    modality: text,
    injection: text,
    trial: whole,
    trials: whole,
  }),
);
const plan: Shape = (value) =>
  cells(value) ?? (sizeOf(value as unknown as Cell[]) > MAX_EPISODES ? [] : undefined);

const prints = mapOf(text);

export const header = fields({
  id: text,
  startedAt: time,
  seed: maybe(number),
  offline: flag,
  models: fields({
    agent: model,
    user: model,
    context: model,
    judges: maybe(list(endpoint)),
    reader: maybe(endpoint),
    mind: maybe(endpoint),
  }),
  flags: maybe(fields({ model: maybe(text), baseUrl: maybe(text), judge: maybe(texts) })),
  replay: maybe(fields({ run: text, episode: text, from: whole })),
  proposal: maybe(
    fields({
      model: text,
      task: text,
      reason: text,
      result: text,
      base: text,
      edits: list(fields({ file: text, find: text, replace: text })),
    }),
  ),
  limits: maybe(anyMap),
  prices: maybe(mapOf(fields({ input: number, output: number }))),
  metrics: maybe(anyMap),
  weights: maybe(mapOf(mapOf(mapOf(number)))),
  recorded: maybe(fields({ file: text, format: text, domain: maybe(text), agent: maybe(text) })),
  tools: list(fields({ name: text, side, description: text, parameters: anyMap, effect: text })),
  sweep: maybe(sweep),
  plan: maybe(plan),
  fingerprints: maybe(
    fields({ domain: prints, agent: prints, personas: prints, settings: prints }),
  ),
  servers: maybe(texts),
  skipped: maybe(texts),
  episodes: whole,
});
