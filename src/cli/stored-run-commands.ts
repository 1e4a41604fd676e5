// The commands that read stored runs, and call no model.

import { basename } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import type { OverruleRequest } from '../events/readings';
import { jsonOfStored } from '../formats/reports/json';
import { showTally } from '../metrics/breakdown';
import type { Comparison } from '../metrics/compare/comparison';
import { isGated, tallyOfRun } from '../metrics/run-metrics';
import { overrule } from '../store/overrule';
import { runFile } from '../store/paths';
import { StoredRuns } from '../store/runs';
import { StoredRun } from '../store/stored-run';
import { compare } from '../workflows/compare/compare';
import { isFolder, storeFolder } from '../workflows/locate';
import { type ReportRequest, report, withTodaysMetrics } from '../workflows/report';
import { mergeShards } from '../workflows/sweep/merge';
import { showComparison } from './comparison';
import { EXIT, printProgress, writeOut } from './output';
import { exitCodeOfRun, type Reply } from './reply';
import { sweepReport } from './results';

export const STORED_RUN_COMMANDS = {
  merge: mergeCommand,
  report: reportCommand,
  overrule: overruleCommand,
  compare: compareCommand,
};

interface Flags {
  suite?: string;
}

async function mergeCommand(
  shards: string[],
  flags: Flags & { metrics?: boolean },
): Promise<Reply> {
  const dir = storeFolder(flags.suite);
  const { warnings, skipped, ...merged } = await mergeShards(dir, shards);
  warnings.forEach(printProgress);
  const run = await withTodaysMetrics(merged.run, dir);
  const stored = new StoredRun(runFile(dir, run.header.id));
  return {
    json: async () => ({ ...(await jsonOfStored(run, stored)), skipped }),
    text: () => sweepReport(run, { dir, skipped, metrics: flags.metrics }),
    exitCode: exitCodeOfRun(run, skipped.length > 0),
  };
}

async function reportCommand(
  name: string | undefined,
  { format, out, suite, json }: Flags & ReportRequest & { json?: boolean },
): Promise<Reply> {
  if (format && json && !out)
    throw new SetupError('--json and --format would both print. Add --out FILE.');
  const isSuite = name !== undefined && isFolder(name);
  const request = { run: isSuite ? undefined : name, format, out };
  const { stored, run, render } = await report(storeFolder(isSuite ? name : suite), request);
  if (out) printProgress(`Wrote ${out}`);
  else if (!json) writeOut(await render());
  // Writing a report of a failed run is no failure, unless the suite has a gate.
  const exitCode = isGated(run) ? exitCodeOfRun(run, false) : EXIT.passed;
  return { json: () => jsonOfStored(run, stored), exitCode };
}

async function overruleCommand(
  name: string | undefined,
  flags: Flags & OverruleRequest,
): Promise<Reply> {
  const dir = storeFolder(flags.suite);
  const stored = await new StoredRuns().find(dir, name);
  const episode = await overrule(dir, stored, flags);
  const overruledRun = await stored.summary();
  const outcomes = overruledRun.episodes.map(({ outcome }) => outcome);
  const { verdict, overruled, reason } = outcomes.find(({ id }) => id === episode) ?? {};
  const [run, summary] = [basename(stored.file, '.jsonl'), tallyOfRun(overruledRun)];
  return {
    json: () => ({ run, episode, verdict, overruled, summary }),
    text: () => [
      `${episode} is ${verdict}${overruled ? `. ${reason}` : ' again.'}`,
      `Run ${run}: ${showTally(summary)}`,
    ],
  };
}

async function compareCommand(names: string[], flags: Flags & { task?: string }): Promise<Reply> {
  if (names.length > 2) throw new SetupError(`Name two runs to compare, not ${names.length}.`);
  const [before, after] = names;
  const comparison = await compare(storeFolder(flags.suite), { before, after, task: flags.task });
  return {
    json: () => comparison,
    text: () => showComparison(comparison, flags.task),
    exitCode: exitCodeOfComparison(comparison),
  };
}

function exitCodeOfComparison({ verdict, tasks, missing }: Comparison): number {
  if (verdict === 'worse') return EXIT.failed;
  return tasks === 0 || missing.before + missing.after > 0 ? EXIT.ungraded : EXIT.passed;
}
