import { groupBy } from '../base/data/collections';
import { type Finding, type Location, startOf, warning } from '../base/text/finding';
import { listOf } from '../base/text/wording';
import type { MetricSettings } from '../suite/schema/metrics';
import { metricsOf } from './figures';
import type { Digest } from './summary';
import { type MissedThreshold, missedThresholds, showMissedThreshold } from './thresholds';
import { episodesBehind } from './totals';

interface Places {
  tasks: readonly { id: string; location: Location; places: Readonly<Record<string, Location>> }[];
  /** The file that figures of the whole are told on. */
  whole?: string;
}

/** These speak of the prompt as a whole, or of rules that it must have. */
const OF_THE_PROMPT = ['mrs', 'ias', 'sr', 'mmtap'];

/**
 * A warning for each metric past its threshold: on each task, or its `critical` entry, and for the
 * whole on the file that is given. Its `source` is the episode that shows it best.
 */
export function thresholdFindings<Episode extends Digest>(
  digests: readonly Episode[],
  { tasks, whole }: Places,
  settings: MetricSettings | undefined,
): (Finding & { source: Episode })[] {
  const missedIn = (group: readonly Episode[]) =>
    missedThresholds(metricsOf(group, settings), settings);
  const finding = (at: Location, miss: MissedThreshold, group: readonly Episode[], more = '') => {
    const [source] = episodesBehind(group, miss.metric);
    const backends = [...new Set(group.flatMap(({ backend }) => backend ?? []))];
    const channel = backends.length > 0 ? ` Voice: ${listOf(backends, 'and')}.` : '';
    return source
      ? [{ ...warning(at, miss.metric, showMissedThreshold(miss) + more + channel), source }]
      : [];
  };
  const byTask = groupBy(digests, ({ task }) => task);
  const onTasks = tasks.flatMap(({ id, location, places }) => {
    const group = byTask.get(id) ?? [];
    return missedIn(group).flatMap((miss) => {
      if (miss.metric !== 'cfa') return finding(location, miss, group);
      const slips = group.flatMap((digest) => digest.slips.map((slip) => ({ ...slip, digest })));
      const byPlace = groupBy(slips, ({ place = '' }) => places[place] ?? location);
      return [...byPlace].flatMap(([at, own]) => {
        const episodes = own.map(({ digest }) => digest);
        return finding(at, miss, episodes, ` For one, ${own[0]?.note}.`);
      });
    });
  });
  const onWhole = missedIn(digests)
    .filter(({ metric }) => OF_THE_PROMPT.includes(metric))
    .flatMap((miss) => (whole ? finding(startOf(whole), miss, digests) : []));
  return [...onTasks, ...onWhole];
}
