import type { Finding } from '../../base/text/finding';
import { caveatsOf } from '../../metrics/caveats';
import type { RunSummary } from '../../metrics/ledger';
import { marksOf } from '../../metrics/marks';
import { recurringIn } from '../../metrics/mind/recurring';
import { agreementOf, dissenters } from '../../metrics/opinions';
import { ruleCountsOf } from '../../metrics/rule-counts';
import { gateOfRun, metricsOfRun, tallyOfRun } from '../../metrics/run-metrics';
import type { Summary } from '../../metrics/summary';
import { isTriaged, triageOf } from '../../metrics/triage';
import { addUp } from '../../metrics/usage';
import { preambleOf } from '../../runner/header';
import type { Plan } from '../../runner/plan';
import type { StoredRun } from '../../store/stored-run';
import type { Call } from '../../world/domain';
import { missedThresholdFindings, suiteIn } from './contents';

/** A run that has just been played, with all that is wrong with its suite. */
export function jsonOfPlan(run: RunSummary, plan: Plan) {
  const missed = missedThresholdFindings({ run, ...suiteIn(preambleOf(plan)) });
  return jsonReport(run, [...plan.findings, ...missed], plan.skipped);
}

export async function jsonOfStored(run: RunSummary, stored: StoredRun) {
  return jsonReport(run, missedThresholdFindings({ run, ...suiteIn(await stored.preamble()) }));
}

/** A run as `--json` gives it. */
export function jsonReport(
  run: RunSummary,
  findings: readonly Finding[] = [],
  skipped: readonly string[] = [],
) {
  const report = lazyReport(run, findings, skipped);
  return { ...report, episodes: [...report.episodes] };
}

/** The same, but each episode is made only as it is printed. */
export function lazyReport(
  run: RunSummary,
  findings: readonly Finding[] = [],
  skipped: readonly string[] = [],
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
      const disputed = { episode: id, question, tool, computed };
      return dissenters(opinion).map((ruling) => ({ ...disputed, ...ruling }));
    }),
  );
  return {
    run: header.id,
    offline: header.offline,
    ...(header.sweep?.shard && { shard: header.sweep.shard }),
    episodes: eachOf(episodes),
    metrics,
    ...(header.metrics?.gate && { gate: gateOfRun(run) }),
    ...(header.rules && { rules: ruleCountsOf(run) }),
    ...(isTriaged(header) && { triage: triageOf(run) }),
    misunderstandings: recurringIn(digests),
    usage: addUp(digests.map(({ spending }) => spending)),
    ...(opinions.length > 0 && { judges: { agreement: agreementOf(opinions), disagreements } }),
    summary: tallyOfRun(run),
    skipped,
    marks: marksOf(run),
    caveats: caveatsOf(run),
    findings: [...findings, ...faults.values()],
  };
}

function* eachOf(summaries: readonly Summary[]) {
  for (const summary of summaries) yield episodeOf(summary);
}

function episodeOf(summary: Summary) {
  const { outcome, judgeProblems, misalignment, mindProblem, readings, served } = summary;
  const { sums, cause, cached, opinions } = summary.digest;
  const { turns, ...measures } = sums;
  return {
    ...outcome,
    calls: JSON.parse(summary.calls ?? '[]') as Pick<Call, 'tool' | 'args'>[],
    cause,
    cached: cached ?? false,
    misalignment: misalignment ?? null,
    explainedBy: summary.explainedBy,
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
