import { stat } from 'node:fs/promises';
import { SetupError } from '../text/setup-error';
import { listOf } from '../text/wording';
import { runFile, runsOf } from './paths';
import { listRuns } from './run-reader';

/** The file of a run that the user has named: by `last`, by its id or the start of that, or by its path. */
export async function findRun(suiteDir: string, name: string): Promise<string> {
  const ids = await listRuns(suiteDir);
  if (ids.includes(name)) return runFile(suiteDir, name);
  if (name !== 'last' && (await stat(name).catch(() => undefined))?.isFile()) return name;
  const [only, ...more] =
    name === 'last' ? ids.slice(0, 1) : ids.filter((id) => id.startsWith(name));
  if (only && more.length === 0) return runFile(suiteDir, only);
  if (only) throw new SetupError(`"${name}" could be ${listOf([only, ...more], 'or')}.`);
  if (ids.length === 0)
    throw new SetupError(
      `There is no run "${name}": ${runsOf(suiteDir)} holds none. Name the suite with --suite.`,
    );
  throw new SetupError(
    `There is no run "${name}". The newest is ${ids[0]}, which is also called "last".`,
  );
}
