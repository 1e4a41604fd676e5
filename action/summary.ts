import { printable } from '../src/base/text/printable';
import { EXIT } from '../src/cli/output';
import { escapeMarkdown, fenced } from '../src/formats/reports/markdown-text';
import type { Result } from './gate';
import type { Job } from './job';

const VERDICTS = ['passed', 'failed', 'could not run', 'is undecided'];
const CUT = '\n\nThe end of this is cut off, since it is too long.';

/** The job's summary, or its comment, in Markdown of at most `maxLength` characters. */
export function summaryOf(job: Job, result: Result, maxLength: number): string {
  const { code, notes, annotations, report } = result;
  const isGate = code !== EXIT.passed || (job.hasSecrets && !job.shard);
  const verdict = isGate ? VERDICTS[code] : 'did not gate this job';
  const label = job.label && ` (${asText(job.label)})`;
  const head = `**Rehearse ${verdict}**${label} at ${job.commit.slice(0, 7)}.`;
  // With no report, nothing else lists the findings, and only ten show as annotations.
  const findings = annotations.map(({ file, line, message }) => `${file}:${line}: ${message}`);
  const parts = [...notes.flatMap(showNote), report ?? asBlock(findings)];
  const body = `\n\n${parts.filter(Boolean).join('\n\n')}\n`;
  if (head.length + body.length <= maxLength) return head + body;
  // The remark goes first, since the cut may leave a block open.
  return (head + CUT + body).slice(0, maxLength).replace(/\n.*$/, '\n');
}

/** What follows a note's first line is commands, or an error's details. */
function showNote(note: string): string[] {
  const [first = '', ...rest] = note.split('\n');
  return [asText(first), asBlock(rest)];
}

function asText(line: string): string {
  return escapeMarkdown(printable(line));
}

function asBlock(lines: readonly string[]): string {
  return lines.length > 0 ? printable(fenced(lines)) : '';
}
