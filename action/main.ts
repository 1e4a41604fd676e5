// The scripted steps of action.yml, one to a process.

import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../src/base/text/wording';
import { EXIT } from '../src/cli/output';
import { updateComment } from './comment';
import { gate } from './gate';
import { type Job, readJob, transfersOf } from './job';
import { annotate, setOutputs, variable } from './runner';
import { summaryOf } from './summary';

/** GitHub takes 65,536 characters, the marker among them. */
const MAX_COMMENT_LENGTH = 65_400;
/** GitHub drops a summary above 1 MiB, and a character may take three bytes. */
const MAX_SUMMARY_LENGTH = 340_000;

const STEPS = { plan: planStep, gate: gateStep, comment: commentStep };

async function planStep(): Promise<void> {
  const job = readJob();
  setOutputs({ job: JSON.stringify(job), ...transfersOf(job) });
}

async function gateStep(): Promise<void> {
  const job: Job = JSON.parse(variable('REHEARSE_JOB'));
  const result = await gate(job);
  const level = result.code === EXIT.passed ? 'notice' : 'error';
  if (result.notes.length > 0) annotate({ level, message: result.notes.join('\n') });
  result.annotations.forEach(annotate);
  appendFileSync(variable('GITHUB_STEP_SUMMARY'), summaryOf(job, result, MAX_SUMMARY_LENGTH));
  if (job.pull && job.hasSecrets && !job.shard) {
    const comment = join(job.work, 'comment.md');
    writeFileSync(comment, summaryOf(job, result, MAX_COMMENT_LENGTH));
    setOutputs({ comment });
  }
  setOutputs({ 'exit-code': result.code });
  process.exitCode = result.code;
}

/** The gate has spoken by now, and a comment that cannot be written does not overrule it. */
async function commentStep(): Promise<void> {
  const { pull, id }: Job & { pull: number } = JSON.parse(variable('REHEARSE_JOB'));
  const text = readFileSync(variable('REHEARSE_COMMENT'), 'utf8');
  await updateComment(pull, id, text).catch((thrown) => {
    const message = `The comment was not updated, so read the job's summary. ${messageOf(thrown)}`;
    annotate({ level: 'warning', message });
  });
}

STEPS[process.argv[2] as keyof typeof STEPS]().catch((thrown) => {
  annotate({ level: 'error', message: messageOf(thrown) });
  process.exitCode = EXIT.badInput;
});
