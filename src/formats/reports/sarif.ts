import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { groupBy } from '../../base/data/collections';
import { type Finding, type Location, startOf } from '../../base/text/finding';
import { count } from '../../base/text/wording';
import { caveatsOf } from '../../metrics/caveats';
import { showCondition } from '../../metrics/conditions';
import { knownFailureOf } from '../../metrics/marks';
import { rulingsOf } from '../../metrics/summary';
import { taskOf } from '../../metrics/totals';
import { missedThresholdFindings, overruledIn, type ReportInput } from './contents';
import { outcomeFindings } from './outcome-findings';

/** SARIF 2.1.0, which code scanning shows on the lines of the tasks and the prompt. */
export function sarifReport(input: ReportInput): string {
  const { run, pathOf } = input;
  const findings = [...failureFindings(input), ...missedThresholdFindings(input)];
  const placeOf = ({ file, line, column, endLine, endColumn }: Location) => ({
    artifactLocation: { uri: uriOf(pathOf(file)) },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  });
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    level: finding.severity === 'info' ? 'note' : finding.severity,
    // In SARIF's plain text, square brackets make a link.
    message: { text: finding.message.replace(/[\\[\]]/g, '\\$&') },
    locations: [{ physicalLocation: placeOf(finding) }],
  }));
  const rules = [...new Set(findings.map(({ rule }) => rule))].map((id) => ({ id }));
  const { id, offline } = run.header;
  const properties = { run: id, offline, caveats: caveatsOf(run), overruled: overruledIn(run) };
  const runs = [{ tool: { driver: { name: 'Rehearse', version, rules } }, results, properties }];
  const $schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return `${JSON.stringify({ $schema, version: '2.1.0', runs }, null, 2)}\n`;
}

/** Each failure at the line that it concerns. Episodes that fail alike give one finding. */
function failureFindings({ run, tasks }: ReportInput): Finding[] {
  const { header, episodes } = run;
  const found = episodes.flatMap((summary) => {
    const { outcome, digest } = summary;
    const { location = startOf(header.recorded?.file ?? 'rehearse.yaml'), places } =
      tasks.get(digest.task ?? '') ?? {};
    const findings = outcomeFindings(outcome, { location, places }, ({ kind, rule, prompt }) => ({
      ...prompt,
      rule: rule ? `${kind}/${rule}` : kind,
    }));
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
      `${file}:${line} ${rule} ${taskOf(digest)} ${digest.cause}`,
  );
  return [...alike.values()].flatMap(([first, ...more]) => {
    if (!first) return [];
    const { finding, digest } = first;
    const where = `${taskOf(digest)} (${showCondition(digest)}${header.offline ? ', offline' : ''})`;
    const others = more.length > 0 ? `\nAnd ${count(more.length, 'more time')}.` : '';
    const known = knownFailureOf(run, digest.task);
    const message = `In ${where}: ${finding.message}${others}`;
    return known
      ? { ...finding, severity: 'info' as const, message: `${message}\nKnown failure: ${known}` }
      : { ...finding, message };
  });
}

/** No relative path leads to another drive. */
function uriOf(path: string): string {
  if (isAbsolute(path)) return pathToFileURL(path).href;
  return path.split('/').map(encodeURIComponent).join('/');
}
