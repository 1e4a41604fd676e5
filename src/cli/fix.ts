import { SetupError } from '../base/text/setup-error';
import { both } from '../metrics/compare/pairs';
import { promptDiff } from '../metrics/compare/prompt-diff';
import { showFix } from '../metrics/compare/wording';
import { Traffic } from '../models/traffic';
import { StoredRuns } from '../store/stored-runs';
import { loadSuite } from '../suite/load';
import { compareStored } from '../workflows/compare/compare';
import { accept } from '../workflows/fix/accept';
import { withEdits } from '../workflows/fix/edits';
import { propose } from '../workflows/fix/propose';
import { planTest, runTest, showTest } from '../workflows/fix/testing';
import { showComparison, showHunks } from './comparison';
import { type EpisodeFlags, locateEpisode, openRun } from './episode-source';
import { EXIT } from './exit-codes';
import { printJson, printProgress, printResult, showFile } from './output';
import { cancellably, progressPrinter } from './record';
import { withFindings } from './selection';

type Flags = EpisodeFlags & { accept?: boolean; maxCalls?: number };

export function fix(name: string | undefined, flags: Flags): Promise<number> {
  return flags.accept
    ? acceptFix(name, flags)
    : cancellably((signal) => tryFix(name, flags, signal));
}

async function tryFix(
  name: string | undefined,
  flags: Flags,
  signal: AbortSignal,
): Promise<number> {
  const { dir, stored, source, loaded, access } = await locateEpisode(name, flags, signal);
  const test = await withFindings(
    dir,
    planTest(loaded, source, await stored.summary(), access),
    ({ plan }) => plan,
  );
  const traffic = new Traffic({ maxCalls: flags.maxCalls }, printProgress);
  const proposal = await propose(test.plan, source, access, traffic);
  printProgress(`${proposal.model} proposes: ${proposal.reason}\n${showTest(test)}`);

  const ids = await runTest(
    test,
    proposal,
    { ...access, traffic, seed: source.header.seed },
    progressPrinter(),
  );
  const runs = new StoredRuns();
  const comparison = await compareStored(both(ids, (id) => runs.open(dir, id)));
  const { stopped } = traffic.meter;
  const { works } = comparison;
  if (flags.json) printJson({ ...comparison, stopped });
  else
    printResult([
      ...showComparison(comparison),
      ...(stopped ? [`The test stopped. ${stopped}`] : []),
      '',
      `${showFix(comparison)} The prompt is unchanged.`,
      ...(works ? [`To make this edit: rehearse fix ${ids.after} --accept`] : []),
    ]);
  if (works === null) return EXIT.ungraded;
  return works ? EXIT.passed : EXIT.failed;
}

async function acceptFix(name: string | undefined, flags: Flags): Promise<number> {
  const { dir, stored } = await openRun(name, flags);
  const { id, proposal } = (await stored.summary()).header;
  if (!proposal)
    throw new SetupError(`Run ${id} tested no edit. "rehearse fix" without --accept proposes one.`);
  const loaded = await loadSuite(dir);
  const hunks = promptDiff({ before: loaded.prompt, after: withEdits(loaded.prompt, proposal) });
  const files = accept(loaded, proposal);
  if (flags.json) printJson({ files, promptDiff: hunks });
  else
    printResult(
      files.length > 0
        ? [...showHunks(hunks), ...files.map((file) => `Wrote ${showFile(dir, file)}`)]
        : ['The prompt has this edit already.'],
    );
  return EXIT.passed;
}
