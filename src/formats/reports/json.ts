import type { Finding } from '../../base/text/finding';
import { caveatsOf } from '../../metrics/caveats';
import type { RunSummary } from '../../metrics/ledger';
import { agreementOf, dissenters } from '../../metrics/opinions';
import { gateOfRun } from '../../metrics/run-gate';
import { metricsOfRun, tallyOfRun } from '../../metrics/run-metrics';
import type { Summary } from '../../metrics/summary';
import { addUp } from '../../metrics/usage';
import type { Plan } from '../../runner/plan';
import { preambleOf } from '../../runner/player';
import type { StoredRun } from '../../store/stored-run';
import { missedThresholdFindings } from './findings';
import { suiteIn } from './source';

/** A run that has just been played, with all that is wrong with its suite. */
export function jsonOfPlan(run: RunSummary, plan: Plan) {
  const missed = missedThresholdFindings({ run, ...suiteIn(preambleOf(plan)) });
  return jsonReport(run, { skipped: plan.skipped, findings: [...plan.findings, ...missed] });
}

export async function jsonOfStored(run: RunSummary, stored: StoredRun) {
  return jsonReport(run, {
    findings: missedThresholdFindings({ run, ...suiteIn(await stored.preamble()) }),
  });
}

/** A run as `--json` gives it. */
export function jsonReport(
  run: RunSummary,
  {
    skipped = [],
    findings = [],
  }: { skipped?: readonly string[]; findings?: readonly Finding[] } = {},
) {
  const { header, episodes } = run;
  const digests = episodes.map(({ digest }) => digest);
  const metrics = metricsOfRun(run);
  const faults = new Map(
    episodes.flatMap(({ faults }) => faults).map((fault) => [JSON.stringify(fault), fault]),
  );
  const opinions = digests.flatMap(({ opinions }) => opinions);
  const disagreements = digests.flatMap(({ id, opinions }) =>
    opinions.flatMap((opinion) => {
      const { question, tool, computed } = opinion;
      return dissenters(opinion).map((ruling) => ({
        episode: id,
        question,
        tool,
        computed,
        ...ruling,
      }));
    }),
  );
  return {
    run: header.id,
    offline: header.offline,
    ...(header.sweep?.shard && { shard: header.sweep.shard }),
    episodes: episodes.map(episodeOf),
    metrics,
    ...(header.metrics?.gate && { gate: gateOfRun(run) }),
    usage: addUp(digests.map(({ spending }) => spending)),
    ...(opinions.length > 0 && { judges: { agreement: agreementOf(opinions), disagreements } }),
    summary: tallyOfRun(run),
    skipped,
    caveats: caveatsOf(run),
    findings: [...findings, ...faults.values()],
  };
}

function episodeOf({
  outcome,
  digest: { sums, cause, cached, opinions },
  judgeProblems,
  misalignment,
  mindProblem,
  readings,
  served,
}: Summary) {
  const { turns, ...measures } = sums;
  return {
    ...outcome,
    cause,
    cached: cached ?? false,
    misalignment: misalignment ?? null,
    mindProblem,
    served,
    readings: readings.map(({ type: _, ...reading }) => reading),
    turns: turns?.[0],
    metrics: Object.fromEntries(
      Object.entries(measures).map(([key, [sum, n]]) => [key, { value: sum / n, n }]),
    ),
    ...(opinions.length > 0 && { opinions, judgeProblems }),
  };
}
