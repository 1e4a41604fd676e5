import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { caveatsOf } from '../../metrics/caveats';
import { failureFindings, missedThresholdFindings } from './findings';
import { overruledIn, type ReportInput } from './source';

/** SARIF 2.1.0, which code scanning shows on the lines of the tasks and the prompt. */
export function sarifReport(source: ReportInput): string {
  const findings = [...failureFindings(source), ...missedThresholdFindings(source)];
  const results = findings.map(
    ({ rule, severity, message, file, line, column, endLine, endColumn }) => ({
      ruleId: rule,
      level: severity === 'info' ? 'note' : severity,
      // In SARIF's plain text, square brackets make a link.
      message: { text: message.replace(/[\\[\]]/g, '\\$&') },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: uriOf(source.pathOf(file)) },
            region: { startLine: line, startColumn: column, endLine, endColumn },
          },
        },
      ],
    }),
  );
  const rules = [...new Set(findings.map(({ rule }) => rule))].map((id) => ({ id }));
  const { id, offline } = source.run.header;
  const run = {
    tool: { driver: { name: 'Rehearse', version, rules } },
    results,
    properties: {
      run: id,
      offline,
      caveats: caveatsOf(source.run),
      overruled: overruledIn(source.run),
    },
  };
  const $schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return `${JSON.stringify({ $schema, version: '2.1.0', runs: [run] }, null, 2)}\n`;
}

/** No relative path leads to another drive. */
function uriOf(path: string): string {
  if (isAbsolute(path)) return pathToFileURL(path).href;
  return path.split('/').map(encodeURIComponent).join('/');
}
