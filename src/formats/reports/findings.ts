import { groupBy } from '../../base/data/group';
import type { Finding } from '../../base/text/finding';
import { type Location, startOf } from '../../base/text/location';
import { count } from '../../base/text/wording';
import { showCondition } from '../../metrics/conditions';
import { rulingsOf } from '../../metrics/rulings';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { outcomeFindings } from './outcome-findings';
import type { ReportInput } from './source';

/** Each metric that is past its threshold, where it concerns the suite. */
export function missedThresholdFindings({
  run: { header, episodes },
  tasks,
  prompt,
}: Omit<ReportInput, 'pathOf'>): Finding[] {
  const placed = [...tasks.values()].flatMap(({ id, location, places = {} }) =>
    location ? { id, location, places } : [],
  );
  const lead = header.offline ? 'Offline: ' : '';
  return thresholdFindings(
    episodes.map(({ digest }) => digest),
    { tasks: placed, prompt },
    header.metrics,
  ).map(({ source: _, ...finding }) => ({ ...finding, message: lead + finding.message }));
}

/** Each failure at the line that it concerns. Episodes that fail alike give one finding. */
export function failureFindings({ run: { header, episodes }, tasks }: ReportInput): Finding[] {
  const found = episodes.flatMap((summary) => {
    const { outcome, digest } = summary;
    const { location = startOf(header.recorded?.file ?? 'rehearse.yaml'), places } =
      tasks.get(digest.task ?? '') ?? {};
    const findings = outcomeFindings(outcome, { location, places }, ({ prompt }) =>
      prompt ? placeOf(prompt) : location,
    );
    // Code scanning has no place for a remark, so rulings go with what they bear on.
    const rulings = rulingsOf(summary).filter(
      (ruling) => !findings.some(({ message }) => message.includes(ruling)),
    );
    return findings.map((finding) => ({
      finding: { ...finding, message: [finding.message, ...rulings].join('\n') },
      digest,
    }));
  });
  const alike = groupBy(
    found,
    ({ finding: { file, line, rule }, digest }) =>
      `${file}:${line} ${rule} ${digest.task ?? digest.id} ${digest.cause}`,
  );
  return [...alike.values()].flatMap(([first, ...more]) => {
    if (!first) return [];
    const { finding, digest } = first;
    const where = `${digest.task ?? digest.id} (${showCondition(digest)}${header.offline ? ', offline' : ''})`;
    const others = more.length > 0 ? `\nAnd ${count(more.length, 'more time')}.` : '';
    return { ...finding, message: `In ${where}: ${finding.message}${others}` };
  });
}

function placeOf({ file, line, column, endLine, endColumn }: Location): Location {
  return { file, line, column, endLine, endColumn };
}
