// What the commands do with a value once it is read, since that is where a bad one does its harm.

import assert from 'node:assert';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '../../src/base/text/decode';
import type { Finding } from '../../src/base/text/finding';
import { SetupError } from '../../src/base/text/setup-error';
import { showComparison } from '../../src/cli/comparison';
import { textReport } from '../../src/cli/results';
import type { RunEvent } from '../../src/events/events';
import { sessionsOfRun } from '../../src/formats/almanac/from-run';
import { jsonOfStored } from '../../src/formats/reports/json';
import { lintPrompt } from '../../src/prompt/lint';
import { runPlan } from '../../src/runner/run';
import { runFile } from '../../src/store/paths';
import { storeRun } from '../../src/store/run-writer';
import { findRun, readRun, StoredRuns } from '../../src/store/runs';
import { openEpisode } from '../../src/store/stored-episode';
import { StoredRun } from '../../src/store/stored-run';
import { loadSuite } from '../../src/suite/load';
import { checkSuite } from '../../src/workflows/check';
import { compare } from '../../src/workflows/compare/compare';
import { planReplay } from '../../src/workflows/replay/replay';
import { saveAsTask } from '../../src/workflows/replay/save';
import { renderReport } from '../../src/workflows/report';
import { mergeShards } from '../../src/workflows/sweep/merge';
import { plainAccess } from '../support/access';
import { scoreIn } from '../support/score';
import { demandNoBug, type Input } from './reader';

const { signal } = new AbortController();

export function demandInside(text: string, finding: Finding): void {
  const { line, column, endLine, message } = finding;
  const lines = text.split('\n');
  const inside = column >= 1 && column <= (lines[line - 1]?.length ?? -1) + 1;
  assert(inside && endLine <= lines.length, `${line}:${column} is outside the file: ${message}`);
  demandNoBug(message);
}

export async function check({ dir }: Input): Promise<void> {
  const loaded = await loadSuite(dir);
  const findings = [
    ...(await checkSuite(loaded, signal)),
    ...lintPrompt(loaded.prompt, loaded.lint),
  ];
  for (const finding of findings) {
    const decoded = decode(readFileSync(join(dir, finding.file)));
    if ('text' in decoded) demandInside(decoded.text, finding);
  }
}

/** Whatever a command stores must open again. */
export async function reopen(dir: string, id: string): Promise<void> {
  await assert.doesNotReject(new StoredRun(runFile(dir, id)).summary());
}

async function stored(dir: string, work: (emit: (event: RunEvent) => void) => Promise<unknown>) {
  const { run } = await storeRun(dir, work, () => {});
  textReport(run, { dir });
  await reopen(dir, run.header.id);
}

export async function score({ dir, path }: Input): Promise<void> {
  const suite = existsSync(join(dir, 'rehearse.yaml')) ? dir : undefined;
  const { run } = await scoreIn(dir, path, {
    suite,
    tau2Data: dir,
    irreversible: ['cancel_order'],
  });
  textReport(run, { dir });
  await reopen(dir, run.header.id);
}

/** `report`, `compare`, `replay`, `save`, `merge` and `almanac export`. One's refusal does not excuse the next. */
export async function useRun({ dir }: Input): Promise<void> {
  const runs = new StoredRuns();
  const after = new StoredRun(await findRun(dir, 'run'));
  const run = await after.summary();
  const source = () => openEpisode(after, run.episodes.at(-1)?.digest.id);
  const folders = { suite: dir, root: dir, assets: dir };
  const commands = [
    ...(['markdown', 'junit', 'csv', 'sarif'] as const).map(
      (format) => () => renderReport(format, after, run, folders),
    ),
    () => jsonOfStored(run, after),
    async () => textReport(run, { dir, transcripts: await readRun(dir, 'run') }),
    () => compare(dir, { after: 'run' }, runs),
    async () => showComparison(await compare(dir, { before: 'other', after: 'run' }, runs)),
    async () => {
      // With no overrides, the run's own servers are left aside and the suite plays offline.
      const access = plainAccess(signal);
      const plan = await planReplay(
        { stored: after, loaded: await loadSuite(dir), original: await source(), access },
        {},
      );
      await stored(dir, (emit) => runPlan(plan, { ...access, emit }));
    },
    async () => saveAsTask(dir, await source(), {}, plainAccess(signal)),
    () => mergeShards(dir, [after.file]),
    () => sessionsOfRun(dir, after.file, true),
  ];
  for (const command of commands) {
    try {
      await command();
    } catch (thrown) {
      if (!(thrown instanceof SetupError)) throw thrown;
      demandNoBug(thrown.message);
    }
  }
}
