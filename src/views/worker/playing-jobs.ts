import type { Summary } from '../../metrics/summary';
import { type Plan, planRun } from '../../runner/plan';
import { type Access, runPlan } from '../../runner/run';
import { ReplyCache } from '../../store/reply-cache';
import { storeRun } from '../../store/run-writer';
import { loadSuite } from '../../suite/load';
import { estimate } from '../../workflows/sweep/estimate';
import { prepareSweep } from '../../workflows/sweep/prepare';
import type { SweepProgress } from '../../workflows/sweep/progress';
import { runSweep } from '../../workflows/sweep/sweep';
import {
  type Caller,
  type Handlers,
  type Jobs,
  keySlot,
  type Played,
  type Playing,
} from './protocol';

/** Telling each episode of a large sweep by itself would keep the editor busy. */
const TELL_EVERY_MS = 300;

export const playingJobs = {
  async run(input, caller) {
    const { dir, unsaved, selection } = input;
    const plan = await planRun(
      await loadSuite(dir, { unsaved, trusted: true }),
      selection,
      caller.signal,
    );
    return watched(plan, accessOf(input, caller), caller);
  },

  async estimate(input, { signal }) {
    const { sweep, cache } = await openSweep(input, signal);
    const { header, notices, budget } = sweep;
    return {
      header,
      notices,
      budget,
      estimate: await estimate(sweep, cache, signal).finally(() => cache.close()),
    };
  },

  async sweep(input, caller) {
    const { signal, tell } = caller;
    const { sweep, cache } = await openSweep(input, signal);
    const untold: Summary[] = [];
    let progress: SweepProgress | undefined;
    const flush = () =>
      untold.length > 0 && tell({ type: 'ended-episodes', summaries: untold.splice(0), progress });
    const timer = setInterval(flush, TELL_EVERY_MS);
    try {
      const { stopped } = await runSweep(sweep, {
        ...accessOf(input, caller),
        cache,
        onStart({ episodes }) {
          tell(sweep.header);
          tell({
            type: 'ended-episodes',
            summaries: episodes.filter(({ digest }) => sweep.earlier?.kept.has(digest.id)),
          });
        },
        onEpisode(summary, now) {
          untold.push(summary);
          progress = now;
        },
      });
      return { skipped: sweep.plan.skipped, stopped };
    } finally {
      clearInterval(timer);
      flush();
      cache.close();
    }
  },
} satisfies Partial<Handlers>;

/** Plays and stores a plan, and tells all of it as it happens. */
export async function watched(
  plan: Plan,
  access: Access & { seed?: number },
  { tell }: Caller,
): Promise<Played> {
  const { run } = await storeRun(
    plan.dir,
    (emit) => runPlan(plan, { ...access, emit, onDraft: tell }),
    (event, summary) => {
      tell(event);
      if (summary) tell({ type: 'ended-episodes', summaries: [summary] });
    },
  );
  const unreached = run.episodes.filter(({ digest }) => digest.missing);
  if (unreached.length > 0) tell({ type: 'ended-episodes', summaries: unreached });
  return { skipped: plan.skipped };
}

/** What is estimated must be what is then played, so both are settled in one way. */
async function openSweep(
  { dir, unsaved, request, overrides }: Jobs['estimate']['input'],
  signal: AbortSignal,
) {
  const loaded = await loadSuite(dir, { unsaved, trusted: true });
  const sweep = await prepareSweep(loaded, request, overrides, signal);
  return { sweep, cache: await ReplyCache.open(dir) };
}

export function accessOf({ overrides, keys }: Playing, { signal, tell, ask }: Caller): Access {
  return {
    overrides,
    signal,
    keys: (endpoint) => keys[keySlot(endpoint)],
    askEditor: (request, asker) => ask('model', request, asker),
    notify: (message) => tell({ type: 'notice', message }),
  };
}
