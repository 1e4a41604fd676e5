import { fingerprint } from '../../base/data/fingerprint';
import { memoize } from '../../base/data/memoize';
import type { Location } from '../../base/text/finding';
import { count, listOf } from '../../base/text/wording';
import { showShard } from '../../events/matrix';
import { OFFLINE_NOTICE } from '../../grading/explain';
import { describeModel, type Endpoint } from '../../models/endpoints';
import type { PromptFile, Variables } from '../../prompt/prompt';
import type { TaskSpec } from '../../suite/schema/task';
import { servedOf, showDamage } from '../caveats';
import { backendOf } from '../conditions';
import type { RunSummary } from '../ledger';
import { digestsOf, missingFromRun } from '../run-metrics';
import type { Digest } from '../summary';
import { taskOf } from '../totals';
import { type Both, both, type Pair, pairsOf } from './pairs';

/** What a comparison reads of a run. */
export interface Compared extends RunSummary {
  tasks: ReadonlyMap<string, { substance: string; location?: Location }>;
  prompt: readonly PromptFile[];
  variables?: Variables;
  /** Present if it was read from a baseline file, which has only counts. */
  baseline?: {
    exact: boolean;
    models: Cast;
    tools: string;
    /** What the agent usually did in each cell when it passed. */
    moves: ReadonlyMap<string, readonly string[]>;
  };
  /** The user has pinned it as the baseline. */
  pinned?: boolean;
  /** Present if its episodes come from several runs: the run of each, and the tasks of another version than its own. */
  gathered?: { runs: ReadonlyMap<string, string>; older: readonly string[] };
}

export function runHolding({ gathered, header }: Compared, episode: string): string {
  return gathered?.runs.get(episode) ?? header.id;
}

/** Of all that makes a task the task that it is. */
export const substanceOf = memoize(
  ({ description, quote, tags, persona, modality, injection, ...substance }: TaskSpec) =>
    fingerprint(substance),
);

/** A task whose definition was edited is another task, and is left out. */
export function sharedBy(runs: Both<Compared>): { pairs: Pair[]; edited: string[] } {
  const edited = [...runs.after.tasks].flatMap(([id, { substance }]) => {
    const earlier = runs.before.tasks.get(id);
    return earlier && earlier.substance !== substance ? id : [];
  });
  const pairs = pairsOf(both(runs, ({ episodes }) => episodes));
  return { edited, pairs: pairs.filter(({ task }) => !edited.includes(task)) };
}

/** A part of the suite besides the prompt and the tasks, and its files, ids or keys that differ. */
export interface SuiteChange {
  part: 'domain' | 'agent' | 'personas' | 'settings';
  names: string[];
}

const PARTS = {
  domain: 'The domain or its data',
  agent: "Your agent's code",
  personas: 'A persona',
  settings: 'A setting',
};

/** A scored file and an older run have no fingerprints, and so show no edit. */
export function suiteChanges(runs: Both<Compared>): SuiteChange[] {
  const { before, after } = both(runs, ({ header }) => header.fingerprints);
  if (!before || !after) return [];
  return (Object.keys(PARTS) as SuiteChange['part'][]).flatMap((part) => {
    const [a, b] = [before[part], after[part]];
    // A persona that only one run has is in no compared episode.
    const names = Object.keys({ ...a, ...b }).filter(
      (name) => a[name] !== b[name] && (part !== 'personas' || (a[name] && b[name])),
    );
    return names.length > 0 ? { part, names } : [];
  });
}

/** All that differs between two runs apart from the prompt, and all that was left out. */
export function notesOn(
  runs: Both<Compared>,
  pairs: readonly Pair[],
  edited: readonly string[],
): string[] {
  const { before, after } = both(runs, ({ header }) => header);
  const digests = both(runs, digestsOf);
  const overruled = both(digests, (own) => own.filter((one) => one.overruled).length);
  const backends = both(digests, backendOf);
  const accounted = [...(after.skipped ?? []), ...(after.marks ?? []).map(({ task }) => task)];
  const replay = after.replay ?? before.replay;
  return [
    ...suiteChanges(runs).map(
      ({ part, names }) =>
        `${PARTS[part]} was edited too (${listOf(names, 'and')}). The change may be its doing.`,
    ),
    ...gapNotes(runs.before, 'first'),
    ...gapNotes(runs.after, 'second'),
    ...leftOutNotes(digests, pairs, edited, accounted),
    overruled.before + overruled.after > 0 &&
      `The user overruled ${count(overruled.before, 'verdict')} in the first run, and ${overruled.after} in the second.`,
    modelNote('agent', runs),
    modelNote('customer', runs),
    ...servedNotes(runs),
    (runs.before.baseline?.tools ?? fingerprint(before.tools)) !== fingerprint(after.tools) &&
      'The tools differ too.',
    backends.before &&
      backends.after &&
      `The voice channel was ${listOf([...new Set([backends.before, backends.after])], 'and')}.`,
    replay &&
      `One run is a replay from message ${replay.from}, so what came before that is the same.`,
    replay?.typed && 'A person played its customer.',
    (before.offline || after.offline) && `Offline: ${OFFLINE_NOTICE}`,
  ].filter((note) => typeof note === 'string');
}

function gapNotes(run: Compared, which: string) {
  const { runs, older = [] } = run.gathered ?? {};
  return [
    run.pinned && `The ${which} run is the pinned baseline.`,
    runs && `The ${which} side has its results from ${count(new Set(runs.values()).size, 'run')}.`,
    older.length > 0 &&
      `The earlier result of ${listOf(older, 'and')} is from a still older prompt or suite.`,
    missingFromRun(run) > 0 &&
      `The ${which} run lacks ${missingFromRun(run)} of its ${count(run.header.episodes, 'planned episode')}.`,
    run.header.sweep?.shard &&
      `The ${which} run is only shard ${showShard(run.header.sweep.shard)} of a sweep.`,
    run.damage && `In the ${which} run: ${showDamage(run)}`,
    run.header.servers && `The ${which} run's shards ran on ${listOf(run.header.servers, 'and')}.`,
  ];
}

/** The tasks that are `accounted` for have a line of their own. */
function leftOutNotes(
  digests: Both<Digest[]>,
  pairs: readonly Pair[],
  edited: readonly string[],
  accounted: readonly string[],
) {
  const tasksIn = (own: Digest[]) =>
    own.flatMap((one) => (one.missing ? (one.task ?? []) : taskOf(one)));
  const { before, after } = both(digests, (own) => new Set(tasksIn(own)));
  const paired = new Set(pairs.map(({ task }) => task));
  const isUnpaired = (id: string) => before.has(id) && !paired.has(id) && !edited.includes(id);
  const tasks = {
    'that only the first run has': [...before].filter(
      (id) => !after.has(id) && !accounted.includes(id),
    ),
    'that only the second run has': [...after].filter((id) => !before.has(id)),
    'whose definition differs': edited,
    'with no condition graded in both runs': [...after].filter(isUnpaired),
  };
  const episodes = [...digests.before, ...digests.after].filter((one) => paired.has(taskOf(one)));
  const ungraded = episodes.filter(({ verdict }) => verdict === 'ungraded').length;
  const used = pairs.flatMap(({ cells }) => cells.flatMap((one) => [...one.before, ...one.after]));
  const unmatched = episodes.length - used.length - ungraded;
  return [
    ...Object.entries(tasks).map(
      ([why, ids]) =>
        ids.length > 0 && `Left out ${count(ids.length, 'task')} ${why}: ${listOf(ids, 'and')}.`,
    ),
    ungraded > 0 && `Left out ${count(ungraded, 'ungraded episode')}.`,
    unmatched > 0 &&
      `Left out ${count(unmatched, 'episode')} whose condition only one run has graded.`,
  ];
}

/** One name at one URL may stand for other weights by the second run. */
function servedNotes(runs: Both<Compared>): string[] {
  const served = both(runs, servedOf);
  return [...served.after.keys()].flatMap((model) => {
    const { before, after } = both(served, (own) =>
      listOf([...(own.get(model)?.keys() ?? [])].sort(), 'and'),
    );
    return before && before !== after
      ? `The server of ${model} called it ${before}, then ${after}. The change may be its doing.`
      : [];
  });
}

type Cast = Partial<Record<'agent' | 'customer', { name: string; settings: string }>>;

/** A scored file gives only a name. */
export function castOf(
  { header: { models, recorded } }: RunSummary,
  nameOf = (model: Endpoint) => model.name,
): Cast {
  const about = (model: Endpoint | string | undefined) =>
    typeof model === 'object'
      ? { name: nameOf(model), settings: fingerprint(model.parameters) }
      : { name: model ?? '', settings: '' };
  const agent = models.agent ?? recorded?.agent;
  return {
    ...(agent && { agent: about(agent) }),
    ...(models.user && { customer: about(models.user) }),
  };
}

/** A baseline file names no server. */
function modelNote(role: keyof Cast, runs: Both<Compared>): string | false {
  const nameOf = runs.before.baseline ? undefined : describeModel;
  const { before, after } = both(
    runs,
    (run) => (run.baseline?.models ?? castOf(run, nameOf))[role],
  );
  if (!before || !after) return false;
  if (before.name !== after.name)
    return `The ${role}'s model differs: ${before.name}, then ${after.name}. The change may be its doing.`;
  return before.settings !== after.settings && `The settings of the ${role}'s model differ.`;
}
