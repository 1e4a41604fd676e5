import { withRemedy } from '../../base/text/setup-error';
import { listOf } from '../../base/text/wording';
import type { RunEvent, Started } from '../../events/events';
import { jsonReport } from '../../formats/reports/json';
import { nobody, type Readers } from '../../grading/reader';
import type { Summary } from '../../metrics/summary';
import type { Access } from '../../models/access';
import { connect } from '../../models/connect';
import { type Endpoint, endpointsOf } from '../../models/endpoints';
import { Traffic } from '../../models/traffic';
import { inParallel } from '../../runner/concurrency';
import { openReaders } from '../../runner/readers';
import { RunWriter } from '../../store/run-writer';
import type { SweepProgress } from '../sweep/wording';
import { episodeOf, type ScoredEpisode } from './episode';
import type { Scoring } from './prepare';
import type { Numbered } from './survey';

export interface ScoreOptions extends Access {
  onEpisode?(summary: Summary, progress: SweepProgress): void;
}

/** With no model to wait for, taking each step for so many conversations at once is a quarter faster. */
const BATCH = 32;
/** The first few say little of the pace. */
const MIN_TIMED = 10;
/** So many conversations in a row that the reader's server answered nothing of mean that it is down. */
const MAX_UNANSWERED = 20;

/** Grades conversations that were recorded elsewhere, side by side, and stores them as a run in the logs' own order. */
export async function score(scoring: Scoring, options: ScoreOptions) {
  const { dir, header, earlier, left, problems } = scoring;
  const { signal } = options;
  const traffic = new Traffic(scoring.budget, options.notify);
  const { meter } = traffic;
  const readers = await readersOf(scoring, options, traffic);
  const writer = earlier
    ? await RunWriter.reopen(dir, earlier.stored, [])
    : RunWriter.create(dir, header);

  const warnings = [...scoring.warnings];
  const finished = [...(earlier?.finished.values() ?? [])];
  const failed = finished.filter(({ verdict }) => verdict === 'failed').length;
  const counts = { done: finished.length, failed, timed: 0, unanswered: 0 };
  const start = performance.now();
  const told = new Set<string>();
  const isNew = (key: string) => !told.has(key) && told.add(key);
  const store = ({ id, recording }: Numbered, { events, standard, departures }: ScoredEpisode) => {
    const { prompt, task } = events[0] as Started;
    const lines: RunEvent[] = [];
    if (isNew(`prompt ${prompt}`))
      lines.push({ type: 'prompt', id: prompt, text: recording.system ?? '', origins: [] });
    if (standard && isNew(`task ${task}`))
      lines.push({ type: 'task', id: standard.task.id, spec: standard.task.spec });
    if (lines.length > 0) writer.write(lines);
    const summary = writer.writeEpisode(id, events);
    const departed = listOf(departures, 'and');
    if (departed)
      warnings.push(`In ${id}, ${departed} went otherwise on this data than when recorded.`);

    const { cutOff, verdict, cached, spending } = summary.digest;
    counts.unanswered = summary.unjudged && !spending.judge ? counts.unanswered + 1 : 0;
    if (counts.unanswered >= MAX_UNANSWERED)
      meter.stop(`The reader's server failed on ${MAX_UNANSWERED} conversations in a row.`);
    if (cutOff !== 'stop') counts.done++;
    if (verdict === 'failed') counts.failed++;
    // Answers from the cache take no time, and so say nothing of the pace.
    if (!cached) counts.timed++;
    const [{ done, failed, timed }, { calls, cost }, total] = [counts, meter, header.episodes];
    const msLeft =
      timed >= MIN_TIMED ? ((performance.now() - start) / timed) * (total - done) : undefined;
    options.onEpisode?.(summary, { done, total, failed, calls, cost, msLeft });
  };

  function* batches() {
    const size = endpointsOf(scoring.models).length > 0 ? 1 : BATCH;
    const batch: Numbered[] = [];
    let turn = 0;
    for (const one of scoring.read(left)) {
      if (signal.aborted || meter.stopped) return;
      if (batch.push(one) === size) yield [turn++, batch.splice(0)] as const;
    }
    yield [turn, batch] as const;
  }

  const waiting = new Map<number, (readonly [Numbered, ScoredEpisode])[]>();
  let due = 0;
  try {
    const { concurrency } = scoring.request;
    await inParallel(batches(), { concurrency, signal }, async ([turn, batch], signal) => {
      const scored = async (one: Numbered) =>
        [one, await episodeOf(one.recording, scoring, { readers, signal })] as const;
      waiting.set(turn, await Promise.all(batch.map(scored)));
      for (let next = waiting.get(due); next; next = waiting.get(due)) {
        waiting.delete(due++);
        for (const [one, episode] of next) store(one, episode);
      }
    });
    const cause =
      meter.stopped ?? (signal.aborted ? 'It was cancelled.' : 'The logs have changed.');
    const stopped = counts.done < header.episodes ? cause : undefined;
    const spent = { calls: meter.calls, cost: meter.cost };
    return { run: { ...writer.summary(), header }, problems, warnings, stopped, spent };
  } finally {
    writer.close();
  }
}

export function jsonOfScore({ run, ...rest }: Awaited<ReturnType<typeof score>>) {
  return { ...jsonReport(run), ...rest };
}

async function readersOf(
  { models, dir, suite }: Scoring,
  access: Access,
  traffic: Traffic,
): Promise<Readers> {
  if (endpointsOf(models).length === 0) {
    const why = withRemedy('No reader was named.', 'name-judge-of-logs', access.remedies);
    return { reader: nobody(why), judges: [] };
  }
  const { timeout } = suite?.config?.limits ?? {};
  const connectTo = (endpoint: Endpoint) => connect(endpoint, access, timeout, traffic);
  // A log never changes, so asking again where the reader was unsure would only be paying for luck.
  return openReaders(models, { dir, connect: connectTo, notify: access.notify, keepsDoubts: true });
}
