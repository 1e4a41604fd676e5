import { metricsOf } from '../metrics/figures';
import { agreementOf, dissenters } from '../metrics/opinions';
import type { Summary } from '../metrics/summary';
import { tally } from '../metrics/tally';
import { addUp } from '../metrics/usage';
import type { RunSummary } from '../store/ledger';
import type { Finding } from '../text/finding';

/** A run as `--json` gives it. */
export function jsonReport(
  { header, episodes }: RunSummary,
  {
    skipped = [],
    findings = [],
  }: { skipped?: readonly string[]; findings?: readonly Finding[] } = {},
) {
  const digests = episodes.map(({ digest }) => digest);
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
    episodes: episodes.map(episodeOf),
    metrics: metricsOf(digests, header.metrics),
    usage: addUp(digests.map(({ spending }) => spending)),
    ...(opinions.length > 0 && { judges: { agreement: agreementOf(opinions), disagreements } }),
    summary: tally(digests),
    skipped,
    findings: [...findings, ...faults.values()],
  };
}

function episodeOf({ outcome, digest: { sums, cause, opinions }, judgeProblems }: Summary) {
  const { turns, ...measures } = sums;
  return {
    ...outcome,
    cause,
    turns: turns?.[0],
    metrics: Object.fromEntries(
      Object.entries(measures).map(([key, [sum, n]]) => [key, { value: sum / n, n }]),
    ),
    ...(opinions.length > 0 && { opinions, judgeProblems }),
  };
}
