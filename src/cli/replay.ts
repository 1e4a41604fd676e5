import { createInterface } from 'node:readline';
import { jsonOfPlan } from '../formats/reports/json';
import { EDITED_TASK } from '../grading/explain';
import type { Listen } from '../runner/customer/typed';
import { readRun } from '../store/run-reader';
import type { OnEvent } from '../store/run-writer';
import { planReplay } from '../workflows/replay/replay';
import { playPlan } from '../workflows/run';
import type { EpisodeFlags } from './access';
import { cancellably, reopenNamed, runProgress } from './access';
import { printJson, printProgress, printResult } from './output';
import { textReport } from './results';
import { exitCodeOf } from './run-status';
import { withFindings } from './selection';
import { showEvent } from './transcript';

export async function replay(
  name: string | undefined,
  flags: EpisodeFlags & { from?: number; takeOver?: boolean },
): Promise<number> {
  const reopened = await reopenNamed(name, flags);
  const { dir } = reopened.loaded;
  const listen = flags.takeOver ? keyboard() : undefined;
  const plan = await withFindings(
    dir,
    planReplay(reopened, { from: flags.from, listen }),
    (plan) => plan,
  );
  if (plan.purpose?.replay?.edited) printProgress(`warning: ${EDITED_TASK}`);
  const board = plan.scenarios[0]?.board;
  const progress = runProgress();
  const onEvent: OnEvent = (event, summary) => {
    progress(event, summary);
    if (listen && 'episode' in event) showEvent(event, board).forEach(printProgress);
  };
  const run = await cancellably((signal) =>
    playPlan(plan, { ...reopened.access, signal, onEvent }),
  );
  if (flags.json) printJson({ ...jsonOfPlan(run, plan), replay: run.header.replay });
  else printResult(textReport(run, { dir, plan, transcripts: await readRun(dir, run.header.id) }));
  // The suite's gate is for whole runs, so here the one verdict decides.
  return exitCodeOf({ ...run, header: { ...run.header, metrics: undefined } }, false);
}

function keyboard(): Listen {
  printProgress(
    'You are the customer. Type a line, /tool {"argument": 1} to use a tool, or Ctrl+D to end.',
  );
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  return (signal) => {
    if (process.stdin.isTTY) process.stderr.write('> ');
    return new Promise((heard, cancelled) => {
      signal.addEventListener('abort', () => cancelled(signal.reason), { once: true });
      lines.next().then(({ value }) => heard(value), cancelled);
    });
  };
}
