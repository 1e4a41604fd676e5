import { sum } from '../base/data/collections';
import * as s from '../base/data/shape';
import type { Models } from '../models/endpoints';
import type { Limits, Prices } from '../suite/schema/config';
import type { MetricSettings } from '../suite/schema/metrics';
import type { Weights } from '../suite/schema/mind';
import type { Selection } from '../suite/selection';
import type { Side, ToolInfo } from '../world/domain';
import { type Cell, condition, MAX_EPISODES, matrix, ordinal, sizeOf } from './matrix';

/** Raised only with a migration: stored runs must open in every later release. */
export const FORMAT_VERSION = 2;

export const side = s.oneOf<Side>('agent', 'user');

const url = s.where((value) => typeof value === 'string' && URL.canParse(value));
const endpoint = s.fields({
  name: s.text,
  baseUrl: url,
  parameters: s.anyMap,
  own: s.maybe(s.anyMap),
});
const model = s.maybe(s.either(s.oneOf('offline'), endpoint));
const models = s.fields({
  agent: model,
  team: s.maybe(s.list(model)),
  user: model,
  context: model,
  judges: s.maybe(s.list(endpoint)),
  reader: s.maybe(endpoint),
  mind: s.maybe(endpoint),
});

const tool = s.fields({
  name: s.text,
  side,
  description: s.text,
  parameters: s.anyMap,
  effect: s.text,
});
const prints = s.mapOf(s.text);
export const fingerprints = s.fields({
  domain: prints,
  agent: prints,
  personas: prints,
  settings: prints,
});

const replay = s.fields({
  run: s.text,
  episode: s.text,
  from: s.whole,
  typed: s.mark,
  /** Its task had changed by then. */
  edited: s.mark,
  /** How many of the kept writes its fresh MCP server never got. */
  unseen: s.maybe(s.trusted<number>()),
});

/** A model's edit of a prompt. */
export type Proposal = s.Fields<typeof proposal>;
const proposal = {
  model: s.text,
  /** The task that it is meant to fix. */
  task: s.text,
  reason: s.text,
  /** The fingerprint of the prompt with the edits made. */
  result: s.text,
  /** An empty `find` adds to the end of the file. In a template, `line` tells which of its branches is meant. */
  edits: s.list(s.fields({ file: s.text, find: s.text, replace: s.text, line: s.maybe(s.whole) })),
  /** The rules whose quotes it takes out of the prompt. */
  unquoted: s.maybe(s.texts),
};

/** How an edit fared on variations of its failure. It is kept with the test, whose verdict so outlasts their runs. */
export type Variations = s.TypeOf<typeof variations>;
const variations = s.fields({
  tried: s.list(
    s.fields({
      task: s.text,
      customer: s.texts,
      result: s.word<'cured' | 'failed' | 'not-reproduced' | 'unusable' | 'unplayed'>(),
      reason: s.maybe(s.text),
    }),
  ),
  runs: s.maybe(s.fields({ before: s.text, after: s.text })),
  /** Why there are none. */
  problem: s.maybe(s.text),
  /** A server's fault or the limit kept them from being written, so the edit is unproven. */
  unwritten: s.mark,
});

export type TaskMark = s.TypeOf<typeof taskMark>;
export const taskMark = s.fields({
  task: s.text,
  mark: s.word<'skip' | 'known_failure'>(),
  reason: s.text,
});

const recorded = s.fields({
  file: s.text,
  format: s.word<'tau2' | 'openai' | 'almanac'>(),
  domain: s.maybe(s.text),
  agent: s.maybe(s.text),
  /** How many conversations there were, if only a sample was scored. */
  sampledFrom: s.maybe(s.whole),
  /** Of the logs and all that they were held to, which finds the run to resume. */
  fingerprint: s.maybe(s.text),
});

const selection = s.fields({
  tasks: s.maybe(s.texts),
  tags: s.maybe(s.texts),
  within: s.maybe(s.text),
  personas: s.maybe(s.texts),
  modalities: s.maybe(s.texts),
  injections: s.maybe(s.texts),
  trials: s.maybe(ordinal),
  cells: s.maybe(s.list(s.anyMap)),
});

const sweep = s.fields({
  ...matrix,
  /** The time that tasks with no `now` were played at. */
  clock: s.time,
  /** `clock` is an earlier sweep's, and some task goes by it. */
  keptClock: s.maybe(s.trusted<true>(s.flag)),
  /** `suite` but for its rules, if it has any. */
  play: s.maybe(s.text),
  /** What the user chose, which resuming takes up again. */
  selection: s.trusted<Selection>(selection),
});

/** Episodes are listed from the header, which would never end for a damaged count. */
const boundedSweep: typeof sweep = (value) => {
  if (!s.fits(sweep, value)) return sweep(value);
  const { tasks, modalities, injections, trials } = value;
  const cast = sum(tasks, ({ personas }) => personas.length);
  const episodes = cast * modalities.length * injections.length * trials;
  return episodes > MAX_EPISODES ? ['trials'] : undefined;
};

const cells = s.list(s.fields({ ...condition, task: s.text, trial: s.whole, trials: s.whole }));
const boundedPlan: s.Shape<readonly Cell[]> = (value) =>
  s.fits(cells, value) && sizeOf(value) > MAX_EPISODES ? [] : cells(value);

export type RunHeader = s.TypeOf<typeof header>;
export const header = s.fields({
  type: s.oneOf('run'),
  /** Format 1 stored no readings and no verdicts. */
  version: s.trusted<1 | typeof FORMAT_VERSION>(),
  id: s.text,
  startedAt: s.time,
  seed: s.maybe(s.number),
  /** The agent was the rule-based stand-in, so the results say nothing about the prompt. */
  offline: s.flag,
  models: s.trusted<Partial<Models>>(models),
  /** `--model`, `--base-url` and `--judge`, which a replay of the run takes up. */
  flags: s.maybe(
    s.fields({ model: s.maybe(s.text), baseUrl: s.maybe(s.text), judge: s.maybe(s.texts) }),
  ),
  /** Present if its one episode went on from message `from` of another. */
  replay: s.maybe(replay),
  /** Present if it tried an edit that was not in the prompt's files. `base` is the run without the edit. */
  proposal: s.maybe(s.fields({ ...proposal, base: s.text, variations: s.maybe(variations) })),
  /** Its tasks are variations of a failure, and in no file. With `base`, it is that run again under a model's edit. */
  varied: s.maybe(s.fields({ base: s.maybe(s.text) })),
  /** Its episodes are a hunt's attempts, whose tasks are in no file. */
  hunt: s.mark,
  limits: s.maybe(s.trusted<Limits>(s.anyMap)),
  prices: s.maybe(s.trusted<Prices>(s.mapOf(s.fields({ input: s.number, output: s.number })))),
  metrics: s.maybe(s.trusted<MetricSettings>(s.anyMap)),
  /** The local predictor's, if the suite has its own. */
  weights: s.maybe(s.trusted<Weights>(s.mapOf(s.mapOf(s.mapOf(s.number))))),
  /** Present if the conversations took place elsewhere, and were only scored here. */
  recorded: s.maybe(recorded),
  tools: s.list(s.trusted<ToolInfo>(tool)),
  /** The ids of the suite's rules. */
  rules: s.maybe(s.texts),
  /** Of a scored file's rules, as `fingerprints.settings` has those of a played run. */
  ruleParts: s.maybe(prints),
  sweep: s.maybe(boundedSweep),
  /** The episodes of a run that is no sweep. A scored file and an older run have only their number. */
  plan: s.maybe(boundedPlan),
  /** Of all but the prompt and the tasks, each part by its name, so that a comparison can tell what was edited. */
  fingerprints: s.maybe(fingerprints),
  /** Present if its shards ran on different servers: the URLs of all. */
  servers: s.maybe(s.texts),
  /** The tasks that an error kept out, which a merge or a comparison must not pass over in silence. */
  skipped: s.maybe(s.texts),
  /** The tasks that were left out on purpose, and those that were played as known failures. */
  marks: s.maybe(s.list(taskMark)),
  /** How many episodes were planned. */
  episodes: s.whole,
});
