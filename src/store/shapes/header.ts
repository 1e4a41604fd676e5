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
} from '../../data/shape';
import type { Matrix } from '../../events/matrix';
import { side, texts, time } from './parts';

/** A sweep's episodes are listed from its header, so a damaged count could use up the memory. */
const MOST_EPISODES = 5_000_000;

const url = where((value) => typeof value === 'string' && URL.canParse(value));
const endpoint = fields({ name: text, baseUrl: url, parameters: anyMap, own: maybe(anyMap) });
const model = maybe(either(oneOf('offline'), endpoint));
const ordinal = where(
  (value) => !whole(value) && Number(value) >= 1 && Number(value) <= MOST_EPISODES,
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

const sweep: Shape = (value) => {
  const misfit = matrix(value);
  if (misfit) return misfit;
  const { tasks, modalities, injections, trials } = value as unknown as Matrix;
  const cast = tasks.reduce((sum, { personas }) => sum + personas.length, 0);
  const episodes = cast * modalities.length * injections.length * trials;
  return episodes > MOST_EPISODES ? ['trials'] : undefined;
};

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
  skipped: maybe(texts),
  episodes: whole,
});
