// The commands that read stored runs, and store no new episode.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import type { OverruleRequest } from '../events/readings';
import { markdownComment } from '../formats/reports/comment';
import { jsonOfStored } from '../formats/reports/json';
import { showTally } from '../metrics/breakdown';
import { outcomeOf } from '../metrics/compare/wording';
import { isGated, tallyOfRun } from '../metrics/run-metrics';
import type { ModelChoices } from '../models/access';
import { overrule } from '../store/overrule';
import { runFile } from '../store/paths';
import { StoredRuns } from '../store/runs';
import { StoredRun } from '../store/stored-run';
import { suiteAround } from '../suite/find';
import { compare } from '../workflows/compare/compare';
import type { ConfirmRequest } from '../workflows/compare/confirm';
import { isFolder, storeFolder } from '../workflows/locate';
import { type ReportRequest, report, saverOf, withTodaysMetrics } from '../workflows/report';
import { mergeShards } from '../workflows/sweep/merge';
import { accessOf, cancellably } from './access';
import { showComparison } from './comparison';
import { EXIT, printProgress, writeOut } from './output';
import { runProgress } from './progress';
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

interface CompareFlags
  extends Flags,
    ModelChoices,
    Pick<ReportRequest, 'format' | 'out'>,
    Pick<ConfirmRequest, 'maxCalls' | 'maxCost' | 'concurrency'> {
  confirm?: boolean;
  task?: string;
  json?: boolean;
}

const BOTH_PRINT = '--json and --format would both print. Add --out FILE.';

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
  if (format && json && !out) throw new SetupError(BOTH_PRINT);
  const isSuite = name !== undefined && isFolder(name);
  const request = { run: isSuite ? undefined : name, format, out };
  const { stored, run, render, warning } = await report(
    storeFolder(isSuite ? name : suite),
    request,
  );
  if (warning) printProgress(warning);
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
  const [run, summary] = [stored.id, tallyOfRun(overruledRun)];
  return {
    json: () => ({ run, episode, verdict, overruled, summary }),
    text: () => [
      `${episode} is ${verdict}${overruled ? `. ${reason}` : ' again.'}`,
      `Run ${run}: ${showTally(summary)}`,
    ],
  };
}

async function compareCommand(names: string[], flags: CompareFlags): Promise<Reply> {
  if (names.length > 2) throw new SetupError(`Name two runs to compare, not ${names.length}.`);
  const [before, after] = names;
  const { task, out, json, format = out ? 'markdown' : 'text' } = flags;
  if (!/^(?:text|markdown|md)$/i.test(format))
    throw new SetupError(`Unknown format "${format}". ${suggestion(format, ['text', 'markdown'])}`);
  const isText = /^text$/i.test(format);
  if (out && isText) throw new SetupError('--out writes Markdown. Leave out --format text.');
  if (flags.format && json && !out) throw new SetupError(BOTH_PRINT);
  // Outside any suite, a baseline tells which is meant by where it lies.
  const ofBaseline = before && existsSync(before) && !suiteAround('.') && suiteAround(before);
  const dir = storeFolder(flags.suite ?? (ofBaseline || undefined));
  const runs = new StoredRuns();
  if (out && before && resolve(out) === resolve(before))
    throw new SetupError(`${out} is being compared. Give the comment another name.`);
  const save = out && (await saverOf(out, 'markdown', dir, await runs.find(dir, after)));
  const compared = (confirm?: ConfirmRequest) =>
    compare(dir, { before, after, task }, runs, confirm);
  const comparison = await (flags.confirm
    ? cancellably((signal) =>
        compared({ ...flags, access: accessOf(flags, signal), onEvent: runProgress() }),
      )
    : compared());
  if (save) {
    save(markdownComment(comparison));
    printProgress(`Wrote ${out}`);
  } else if (!isText) writeOut(markdownComment(comparison));
  return {
    json: () => comparison,
    ...((isText || out) && { text: () => showComparison(comparison, task) }),
    exitCode: EXIT[outcomeOf(comparison)],
  };
}
