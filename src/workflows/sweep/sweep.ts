import type { RunEvent } from '../../events/events';
import { jsonOfPlan } from '../../formats/reports/json';
import { isWhole } from '../../grading/decide';
import type { RunSummary } from '../../metrics/ledger';
import type { Summary } from '../../metrics/summary';
import type { Access } from '../../models/access';
import { caching } from '../../models/cached';
import { endpointsOf, ownAgentOf } from '../../models/endpoints';
import { CANCELLED } from '../../models/meter';
import { Traffic } from '../../models/traffic';
import { concurrencyOf, inParallel } from '../../runner/concurrency';
import { play } from '../../runner/episode';
import { preambleOf } from '../../runner/header';
import { connectionsOf, connectModels, modelsFor } from '../../runner/models';
import { conditionOf } from '../../runner/plan';
import { demandUnlocked } from '../../store/run-lock';
import { RunWriter } from '../../store/run-writer';
import { cachedIn } from './estimate';
import { cacheNotes } from './matrix';
import type { Sweep, ToPlay } from './prepare';
import type { SweepProgress } from './wording';

export interface SweepOptions extends Access {
  /** The run is stored, with the episodes that were finished before. */
  onStart?(run: RunSummary): void;
  onEpisode?(summary: Summary, progress: SweepProgress): void;
}

type SweepResult = Awaited<ReturnType<typeof runSweep>>;

/** So many server errors in a row mean that the server is down, and not that it is unlucky. */
const MAX_ERRORS = 20;

/** Plays what is left of a sweep. Each episode is stored in one piece as soon as it ends. */
export async function runSweep(sweep: Sweep, options: SweepOptions) {
  const { plan, header, limits, cache } = sweep;
  const { signal } = options;
  const { seed = 0 } = header;
  const traffic = new Traffic(sweep.budget, options.notify);
  const { meter } = traffic;
  const models = modelsFor(plan, options.overrides);
  const { connector, readers, channel } = await connectModels(plan, models, options, traffic);
  const cacheFor = caching(cache, connector, (message) => traffic.tellOnce(message));
  const noteOf = cacheNotes(header);
  const usesCache = endpointsOf(models).length > 0 && !ownAgentOf(models);
  const start = performance.now();
  const counts = { done: sweep.earlier?.kept.size ?? 0, failed: 0, timed: 0, errorsInARow: 0 };
  const probe = usesCache ? firstUncached(sweep) : undefined;
  const writer = await openRun(sweep);

  const playOne = async ({ id, planned, afresh }: ToPlay, signal: AbortSignal) => {
    if (signal.aborted || meter.stopped) return;
    const kept = cacheFor(`${seed} ${id}`, afresh);
    const events: RunEvent[] = [];
    await play(planned, {
      connections: connectionsOf(models, kept.connector),
      readers: { ...readers, afresh: afresh.includes('judge') },
      channel,
      seed,
      signal,
      emit: (event) => events.push(event),
    });
    const summary = writer.write(events);
    const ending = summary?.outcome.ending;
    if (!summary || !ending) return;

    const leftRole = summary.readings.some(({ answer }) => answer === 'customer');
    if (leftRole || ending.reason === 'simulator-error') kept.forget('user');
    else if (isWhole(ending.reason) && !summary.unjudged && !summary.digest.cached && usesCache)
      cache.set(noteOf(conditionOf(planned)));
    const isDown =
      ending.reason === 'model-error' || summary.faults.some(({ rule }) => rule === 'hook');
    counts.errorsInARow = isDown ? counts.errorsInARow + 1 : 0;
    if (counts.errorsInARow >= MAX_ERRORS)
      meter.stop(`${MAX_ERRORS} episodes in a row met a server error. ${ending.detail}`);
    if (ending.reason !== 'cancelled') counts.done++;
    if (summary.outcome.verdict === 'failed') counts.failed++;
    // Episodes from the cache take no time, and so say nothing of the pace.
    if (!summary.digest.cached) counts.timed++;
    const { done, failed, timed } = counts;
    const { calls, cost } = meter;
    const total = header.episodes;
    const msLeft = timed > 0 ? ((performance.now() - start) / timed) * (total - done) : undefined;
    options.onEpisode?.(summary, { done, total, failed, calls, cost, msLeft });
  };

  function* rest() {
    for (const episode of sweep.toPlay()) {
      if (signal.aborted || meter.stopped) return;
      if (episode.id !== probe?.id) yield episode;
    }
  }

  try {
    if (limits) writer.write([limits]);
    const before = writer.summary();
    counts.failed = before.episodes.filter(
      ({ outcome: { id, verdict } }) => verdict === 'failed' && sweep.earlier?.kept.has(id),
    ).length;
    options.onStart?.(before);
    const concurrency = concurrencyOf(plan.suite, header.episodes - counts.done, {
      ...options,
      concurrency: sweep.concurrency,
    });
    if (probe) await playOne(probe, signal);
    await inParallel(rest(), { concurrency, signal }, playOne);
    return {
      // A copied file goes by its own name, which its first line does not know.
      run: { ...writer.summary(), header },
      /** Why it did not play every episode, if it did not. */
      stopped: meter.stopped ?? (signal.aborted ? CANCELLED : undefined),
      /** What this sitting sent and spent. */
      calls: meter.calls,
      cost: meter.cost,
    };
  } finally {
    writer.close();
    cache.close();
  }
}

export function jsonOfSweep({ plan }: Sweep, { run, stopped, calls, cost }: SweepResult) {
  return { ...jsonOfPlan(run, plan), stopped, spent: { calls, cost } };
}

/**
 * If the cache holds some episodes and not all, one that it lacks is played first and alone. Its
 * reply tells whether the server's model has changed, before any older reply is used.
 */
function firstUncached(sweep: Sweep): ToPlay | undefined {
  const isCached = cachedIn(sweep);
  let first: ToPlay | undefined;
  let holdsSome = false;
  for (const episode of sweep.toPlay()) {
    if (isCached(episode.planned)) holdsSome = true;
    else first ??= episode;
    if (first && holdsSome) return first;
  }
  return undefined;
}

async function openRun({ plan, header, earlier }: Sweep): Promise<RunWriter> {
  const preamble = preambleOf(plan);
  if (!earlier) return RunWriter.create(plan.dir, header, preamble);
  const { stored, kept, inPlace } = earlier;
  if (inPlace) return RunWriter.reopen(plan.dir, stored, preamble);
  // What its writer has yet to finish would be paid for by both.
  demandUnlocked(stored.file);
  return RunWriter.assemble(plan.dir, header, preamble, [stored], (id) => kept.has(id));
}
