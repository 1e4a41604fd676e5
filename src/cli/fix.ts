import { showFix } from '../metrics/compare/wording';
import { accept } from '../workflows/fix/accept';
import { propose } from '../workflows/fix/propose';
import { planTest, runTest, showTest } from '../workflows/fix/testing';
import { storeFolder } from '../workflows/locate';
import type { EpisodeFlags } from './access';
import { cancellably, reopenNamed, runProgress } from './access';
import { showComparison, showHunks } from './comparison';
import { EXIT } from './exit-codes';
import { printJson, printProgress, printResult, showFile } from './output';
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
  const reopened = await reopenNamed(name, flags, signal);
  const planning = planTest(reopened, flags.maxCalls);
  const test = await withFindings(reopened.loaded.dir, planning, ({ plan }) => plan);
  const proposal = await propose(test);
  printProgress(`${proposal.model} proposes: ${proposal.reason}\n${showTest(test)}`);

  const comparison = await runTest(test, proposal, runProgress());
  const { works, stopped, runs } = comparison;
  if (flags.json) printJson(comparison);
  else
    printResult([
      ...showComparison(comparison),
      ...(stopped ? [`The test stopped. ${stopped}`] : []),
      '',
      `${showFix(comparison)} The prompt is unchanged.`,
      ...(works ? [`To make this edit: rehearse fix ${runs.after} --accept`] : []),
    ]);
  if (works === null) return EXIT.ungraded;
  return works ? EXIT.passed : EXIT.failed;
}

async function acceptFix(name: string | undefined, flags: Flags): Promise<number> {
  const dir = storeFolder(flags.suite);
  const { files, promptDiff: hunks } = await accept(dir, name);
  if (flags.json) printJson({ files, promptDiff: hunks });
  else
    printResult(
      files.length > 0
        ? [...showHunks(hunks), ...files.map((file) => `Wrote ${showFile(dir, file)}`)]
        : ['The prompt has this edit already.'],
    );
  return EXIT.passed;
}
