import { isError } from '../base/text/finding';
import { openEpisode } from '../store/stored-episode';
import { StoredRuns } from '../store/stored-runs';
import { storeFolder } from '../workflows/locate';
import { saveAsTask } from '../workflows/replay/save';
import type { EpisodeFlags } from './access';
import { EXIT } from './exit-codes';
import { printJson, printResult, showFile, showFinding } from './output';

export async function save(
  name: string | undefined,
  flags: EpisodeFlags & { id?: string },
): Promise<number> {
  const dir = storeFolder(flags.suite);
  const stored = await new StoredRuns().find(dir, name);
  const saved = await saveAsTask(dir, await openEpisode(stored, flags.episode), flags.id);
  const { file, notes, findings } = saved;
  if (flags.json) printJson(saved);
  else
    printResult([
      `Wrote ${showFile(saved.dir, file)}`,
      ...notes,
      ...findings.map((one) => showFinding(saved.dir, one)),
    ]);
  return findings.some(isError) ? EXIT.failed : EXIT.passed;
}
