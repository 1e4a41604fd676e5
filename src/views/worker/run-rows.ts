import { basename } from 'node:path';
import pLimit from 'p-limit';
import { groupBy } from '../../base/data/collections';
import { messageOf } from '../../base/text/wording';
import type { RunHeader } from '../../events/events';
import { showShard } from '../../events/matrix';
import type { Verdict } from '../../events/readings';
import { isOfTasks } from '../../events/run';
import { type Tally, tally } from '../../metrics/breakdown';
import { promptDiff, variablesDiff } from '../../metrics/compare/prompt-diff';
import { backendOf } from '../../metrics/conditions';
import { digestsOf } from '../../metrics/run-metrics';
import type { Digest } from '../../metrics/summary';
import { taskOf } from '../../metrics/totals';
import { isUnfinished, leftToPlay } from '../../metrics/unfinished';
import { OFFLINE } from '../../models/endpoints';
import { writerOf } from '../../store/run-lock';
import { FILES_AT_ONCE, listRuns, pinnedRun, type StoredRuns } from '../../store/runs';
import type { Opening, StoredRun } from '../../store/stored-run';

/** Counting reads a whole run, so each call does only so much of it, and the rest is asked for again. */
const COUNTING_MS = 40;

/** What tells one stored run from another. */
export interface RunRow {
  run: string;
  /** Why it cannot be opened, in which case little else is known. */
  problem?: string;
  startedAt?: string;
  kind?: string;
  model?: string;
  offline?: boolean;
  isScored?: boolean;
  /** A replay, a hunt or the test of a fix, whose verdicts are not those of the suite's tasks. */
  isAside?: boolean;
  isHunt?: boolean;
  /** Another process is playing it. */
  elsewhere?: boolean;
  /** The lines by which its prompt differs from the run's before it, each after `+` or `-`. */
  edit?: string[];
  /** Absent until it has been read. */
  counts?: Counts;
}

interface Counts extends Tally {
  /** Episodes that were never played to a verdict. They are not among the ungraded. */
  unplayed: number;
  /** How many resuming would play. */
  left: number;
  /** That of its voice episodes. */
  backend?: string;
  /** Each task under its worst verdict. */
  tasks: Partial<Record<Verdict | 'unplayed', string[]>>;
}

const WORST_FIRST = ['failed', 'ungraded', 'passed'] as const;
const counted = new WeakMap<Opening, Counts>();

/** The newest `limit` runs, and how many older ones there are. */
export async function runRows(dir: string, limit: number, runs: StoredRuns) {
  const ids = await listRuns(dir);
  // One more is read, to tell what the last one's edit was.
  const stored = ids.slice(0, limit + 1).map((id) => runs.open(dir, id));
  const openings = await pLimit(FILES_AT_ONCE).map(stored, (one) =>
    one.opening().catch(() => undefined),
  );
  const deadline = performance.now() + COUNTING_MS;
  const rows: RunRow[] = [];
  for (const [at, one] of stored.slice(0, limit).entries()) {
    const opening = openings[at];
    const edit = hasOwnPrompt(opening)
      ? editOf(openings.slice(at + 1).find(hasOwnPrompt), opening)
      : [];
    const row = await runRow(one, performance.now() < deadline, opening);
    rows.push({ ...row, ...(edit.length > 0 && { edit }) });
  }
  return { rows, older: ids.length - rows.length, pinned: await pinnedRun(dir) };
}

export async function runRow(stored: StoredRun, mayCount = true, known?: Opening): Promise<RunRow> {
  const run = basename(stored.file, '.jsonl');
  try {
    const opening = known ?? (await stored.opening());
    if (mayCount && !counted.has(opening)) counted.set(opening, await countsOf(opening));
    const elsewhere = writerOf(stored.file) !== undefined;
    return { run, ...aboutOf(opening.header), elsewhere, counts: counted.get(opening) };
  } catch (thrown) {
    return { run, problem: messageOf(thrown) };
  }
}

/** A scored file has no prompt of the suite's, and a fix is tested on one that is not in its files. */
function hasOwnPrompt(opening: Opening | undefined): opening is Opening {
  if (!opening) return false;
  const { recorded, proposal, varied } = opening.header;
  return opening.prompt.length > 0 && !recorded && !proposal && !varied;
}

function editOf(before: Opening | undefined, after: Opening): string[] {
  if (!before) return [];
  return [
    ...promptDiff({ before: before.prompt, after: after.prompt }),
    ...variablesDiff({ before: before.variables, after: after.variables }),
  ].flatMap(({ lines }) => lines.filter((line) => /^[+-]/.test(line)));
}

function aboutOf(header: RunHeader): Partial<RunRow> {
  const {
    startedAt,
    recorded,
    models: { agent = OFFLINE },
  } = header;
  const model = recorded ? recorded.agent : agent === OFFLINE ? undefined : agent.name;
  return {
    startedAt,
    model,
    offline: header.offline,
    kind: kindOf(header),
    isScored: Boolean(recorded),
    isHunt: header.hunt,
    isAside: !recorded && !isOfTasks(header),
  };
}

function kindOf({ recorded, sweep, replay, proposal, hunt, varied }: RunHeader): string {
  if (varied) return varied.base ? 'Variations, with a fix' : 'Variations';
  if (hunt) return 'Hunt';
  if (recorded) return `Scored ${recorded.file}`;
  if (sweep) return sweep.shard ? `Shard ${showShard(sweep.shard)}` : 'Sweep';
  if (replay) return replay.typed ? 'Take-over' : 'Replay';
  return proposal ? 'Test of a fix' : 'Run';
}

async function countsOf({ stored }: Opening): Promise<Counts> {
  const run = await stored.summary();
  const digests = digestsOf(run);
  const finished = (own: readonly Digest[]) => own.filter((digest) => !isUnfinished(digest));
  const played = finished(digests);
  const tasks: Counts['tasks'] = {};
  for (const [task, own] of groupBy(digests, taskOf)) {
    const counts = tally(finished(own));
    const worst = WORST_FIRST.find((verdict) => counts[verdict] > 0) ?? 'unplayed';
    tasks[worst] ??= [];
    tasks[worst].push(task);
  }
  const unplayed = Math.max(0, run.header.episodes - played.length);
  return {
    ...tally(played),
    unplayed,
    left: leftToPlay(run.header, digests).length,
    backend: backendOf(digests),
    tasks,
  };
}
