import { printable } from '../src/base/text/printable';
import { EXIT } from '../src/cli/output';
import type { Result } from './gate';
import type { Job } from './job';

const VERDICTS = ['passed', 'failed', 'could not run', 'is undecided'];
const CUT = '\n\nThe end of this is cut off, since it is too long.';

/** The job's summary, or its comment, in Markdown of at most `maxLength` characters. */
export function summaryOf(job: Job, result: Result, maxLength: number): string {
  const { code, notes, annotations, report } = result;
  const isGate = code !== EXIT.passed || (job.hasSecrets && !job.shard);
  const verdict = isGate ? VERDICTS[code] : 'did not gate this job';
  const label = job.label ? ` (${asCode(job.label.replace(/\s+/g, ' '), ' ')})` : '';
  const head = `**Rehearse ${verdict}**${label} at ${job.commit.slice(0, 7)}.`;
  // With no report, nothing else lists the findings, and only ten show as annotations.
  const findings = report
    ? []
    : annotations.map((one) => `${one.file}:${one.line}: ${one.message}`);
  const blocks = [...notes, findings.join('\n')].filter(Boolean).map((text) => asCode(text, '\n'));
  const body = `\n\n${[...blocks, report].filter(Boolean).join('\n\n')}\n`;
  if (head.length + body.length <= maxLength) return head + body;
  // The remark goes first, since the cut may leave a block open.
  return (head + CUT + body).slice(0, maxLength).replace(/\n.*$/, '\n');
}

/** Inputs, and errors that quote a server or a suite, stay text inside more backticks than they hold. */
function asCode(text: string, gap: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return [fence, printable(text), fence].join(gap);
}
