// The commands that take up one stored episode again.

import { createInterface } from 'node:readline';
import { count, excerpt } from '../base/text/wording';
import type { Blame } from '../events/blame';
import { jsonOfPlan } from '../formats/reports/json';
import { EDITED_TASK } from '../grading/explain';
import { showFix, showUnquoted, showVariation } from '../metrics/compare/wording';
import type { ModelChoices } from '../models/access';
import { showCost } from '../models/prices';
import type { Listen } from '../runner/customer';
import type { OnEvent } from '../store/run-writer';
import { StoredRuns } from '../store/runs';
import { openEpisode } from '../store/stored-episode';
import { type BlameRequest, blame, jsonOfBlame, prepareBlame } from '../workflows/blame/blame';
import {
  OFFLINE_BLAME,
  showEvidence,
  showOutcome,
  showPrice,
  showSearch,
} from '../workflows/blame/wording';
import { accept } from '../workflows/fix/accept';
import { planTest, runTest, showTest } from '../workflows/fix/fix';
import { propose } from '../workflows/fix/propose';
import { reopen, storeFolder } from '../workflows/locate';
import { planReplay } from '../workflows/replay/replay';
import { type SaveRequest, saveAsTask } from '../workflows/replay/save';
import { playPlan } from '../workflows/run';
import { accessOf, cancellably } from './access';
import { showComparison, showHunks } from './comparison';
import { EXIT, paint, printProgress, showFile, showFinding, showWritten } from './output';
import { runProgress, withFindings } from './progress';
import { exitCodeOfFindings, exitCodeOfRun, type Reply } from './reply';
import { showRun } from './results';
import { showEvent } from './transcript';

export const EPISODE_COMMANDS = {
  replay: replayCommand,
  save: saveCommand,
  blame: blameCommand,
  fix: fixCommand,
};

const SAMPLES_A_LINE = 20;

interface Flags extends ModelChoices {
  suite?: string;
  episode?: string;
}

async function replayCommand(
  name: string | undefined,
  flags: Flags & { from?: number; takeOver?: boolean },
): Promise<Reply> {
  const reopened = await reopenNamed(name, flags);
  const { dir } = reopened.loaded;
  const listen = flags.takeOver ? keyboard() : undefined;
  const plan = await withFindings(dir, planReplay(reopened, { from: flags.from, listen }));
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
  return {
    json: () => ({ ...jsonOfPlan(run, plan), replay: run.header.replay }),
    text: () => showRun(run, { dir, plan, transcript: true }),
    // The suite's gate is for whole runs, so here the one verdict decides.
    exitCode: exitCodeOfRun({ ...run, header: { ...run.header, metrics: undefined } }, false),
  };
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

async function saveCommand(name: string | undefined, flags: Flags & SaveRequest): Promise<Reply> {
  const dir = storeFolder(flags.suite);
  const original = await openEpisode(await new StoredRuns().find(dir, name), flags.episode);
  const saved = await cancellably((signal) =>
    saveAsTask(dir, original, flags, accessOf(flags, signal)),
  );
  const { file, notes, findings } = saved;
  return {
    json: () => saved,
    text: () => [
      ...(saved.written ? showWritten(saved.dir, [file]) : []),
      ...notes,
      ...findings.map((finding) => showFinding(saved.dir, finding)),
    ],
    exitCode: exitCodeOfFindings(findings),
  };
}

function blameCommand(
  name: string | undefined,
  flags: Flags & BlameRequest & { dryRun?: boolean },
): Promise<Reply> {
  return cancellably(async (signal) => {
    const reopened = await reopenNamed(name, flags, signal);
    const { dir } = reopened.loaded;
    const prepared = await withFindings(dir, prepareBlame(reopened, flags));
    const { estimate } = prepared;
    const preview = [showSearch(estimate), showPrice(estimate)];
    if (flags.dryRun) return { json: () => ({ dryRun: true, ...estimate }), text: () => preview };
    preview.forEach(printProgress);
    const found = await blame(prepared, (samples) => {
      if (!estimate.offline && samples % SAMPLES_A_LINE === 0)
        printProgress(`${samples} samples so far`);
    });
    const undecided = ['stopped', 'inconclusive'].includes(found.outcome);
    const exitCode = undecided ? EXIT.ungraded : EXIT.passed;
    return { json: () => jsonOfBlame(found), text: () => showBlame(dir, found), exitCode };
  });
}

function showBlame(dir: string, found: Blame): string[] {
  const { causes, offline, calls, cost, model } = found;
  return [
    paint('bold', showOutcome(found)),
    ...causes.map(
      (cause) =>
        `${showFile(dir, cause.file)}:${cause.line}: ${excerpt(cause.text, 600)}\n    ${showEvidence(cause)}`,
    ),
    offline
      ? OFFLINE_BLAME
      : paint('dim', `${count(calls, 'call')} to ${model}, cost ${showCost(cost)}`),
  ];
}

function fixCommand(
  name: string | undefined,
  flags: Flags & { accept?: boolean; maxCalls?: number },
): Promise<Reply> {
  if (flags.accept) return acceptFix(storeFolder(flags.suite), name);
  return cancellably(async (signal) => {
    const reopened = await reopenNamed(name, flags, signal);
    const { dir } = reopened.loaded;
    const test = await withFindings(dir, planTest(reopened, flags.maxCalls));
    const { proposal, objection } = await propose(test);
    if (objection) {
      const { model, rule, task, file, line, reason } = objection;
      return {
        json: () => ({ works: false, testIsWrong: objection }),
        text: () => [
          `${model} holds that the test is wrong, so no edit was made or tested.`,
          `${showFile(dir, file)}:${line}: ${rule ? `rule ${rule}` : `task ${task}`}: ${reason}`,
        ],
        exitCode: EXIT.failed,
      };
    }
    printProgress(`${proposal.model} proposes: ${proposal.reason}\n${showTest(test)}`);

    const comparison = await runTest(test, proposal, runProgress());
    const { works, stopped, runs } = comparison;
    const { tried = [], runs: varied } = comparison.proposal?.variations ?? {};
    const decided = works ? EXIT.passed : EXIT.failed;
    return {
      json: () => comparison,
      text: () => [
        ...showComparison(comparison),
        ...(varied ? ['', `Variations (rehearse compare ${varied.before} ${varied.after})`] : []),
        ...tried.map((one) => `  ${showVariation(one)}`),
        ...(stopped ? [`The test stopped. ${stopped}`] : []),
        '',
        `${showFix(comparison)} The prompt is unchanged.`,
        ...(works
          ? [...showUnquoted(proposal), `To make this edit: rehearse fix ${runs.after} --accept`]
          : []),
      ],
      exitCode: works === null ? EXIT.ungraded : decided,
    };
  });
}

async function acceptFix(dir: string, name: string | undefined): Promise<Reply> {
  const { files, promptDiff, proposal, tested } = await accept(dir, name);
  const verdict = (tested && showFix(tested)) ?? [];
  const lines =
    files.length > 0
      ? [showHunks(promptDiff), verdict, showWritten(dir, files), showUnquoted(proposal)].flat()
      : ['The prompt has this edit already.'];
  const { unquoted = [] } = proposal;
  return {
    json: () => ({ files, promptDiff, works: tested?.works ?? null, unquoted }),
    text: () => lines,
  };
}

function reopenNamed(run: string | undefined, flags: Flags, signal?: AbortSignal) {
  const name = { dir: storeFolder(flags.suite), run, episode: flags.episode };
  return reopen(name, accessOf(flags, signal));
}
