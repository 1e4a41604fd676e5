import { stat } from 'node:fs/promises';
import { SetupError } from '../base/text/setup-error';
import { listOf } from '../base/text/wording';
import { runFile, runsOf } from './paths';
import { listRuns } from './run-reader';
import { claimedHeaderOf } from './stored-run';

/** The file of a run that the user has named: by `last`, by its id or the start of that, or by its path. */
export async function findRun(suiteDir: string, name: string): Promise<string> {
  const ids = await listRuns(suiteDir);
  if (ids.includes(name)) return runFile(suiteDir, name);
  if (name !== 'last' && (await stat(name).catch(() => undefined))?.isFile()) return name;
  const newest = await newestOf(suiteDir, ids);
  const [only, ...more] = ids.filter((id) =>
    name === 'last' ? id === newest : id.startsWith(name),
  );
  if (only && more.length === 0) return runFile(suiteDir, only);
  if (only) throw new SetupError(`"${name}" could be ${listOf([only, ...more], 'or')}.`);
  if (!newest)
    throw new SetupError(`There is no run "${name}": ${runsOf(suiteDir)} holds none.`, {
      remedy: 'name-suite',
    });
  throw new SetupError(
    `There is no run "${name}". The newest is ${newest}, which is also called "last".`,
  );
}

/**
 * A full disk can leave a file with no header, which must not hide the run before it. A run that
 * cannot be opened, such as a later release's, is still the newest.
 */
async function newestOf(suiteDir: string, ids: readonly string[]): Promise<string | undefined> {
  for (const id of ids) if (await claimedHeaderOf(runFile(suiteDir, id))) return id;
  return undefined;
}
