import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readTextFile } from '../../base/input-file';
import { SetupError, writing } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { promptDiff } from '../../metrics/compare/prompt-diff';
import { replaceFile } from '../../store/replace-file';
import { StoredRuns } from '../../store/runs';
import { loadSuite } from '../../suite/load';
import { compare } from '../compare/compare';
import { editedFiles, withEdits } from './edits';

/** Makes the edits that a run tested, in the prompt's files, which keep their line ends. Gives those that changed, and the test if its runs are still there. */
export async function accept(dir: string, run: string | undefined) {
  const { id, proposal } = (await (await new StoredRuns().find(dir, run)).summary()).header;
  if (!proposal) throw new SetupError(`Run ${id} tested no edit.`, { remedy: 'propose-fix' });
  const failed = proposal.variations?.tried.filter(({ result }) => result === 'failed') ?? [];
  if (failed.length > 0)
    throw new SetupError(
      `The edit that run ${id} tested fails on ${count(failed.length, 'variation')} of ${proposal.task}, so it was not made. Ask for another.`,
    );
  const tested = await compare(dir, { before: proposal.base, after: run }).catch((thrown) => {
    if (!(thrown instanceof SetupError)) throw thrown;
  });
  const { prompt } = await loadSuite(dir);
  const after = withEdits(prompt, proposal);
  const changed = await editedFiles(prompt, after, (file) => readTextFile(resolve(dir, file)));
  for (const [file, text] of changed) {
    const path = resolve(dir, file);
    writing(path, () => {
      const isCrlf = readFileSync(path, 'utf8').includes('\r');
      replaceFile(path, isCrlf ? text.replaceAll('\n', '\r\n') : text);
    });
  }
  return {
    files: [...changed.keys()],
    promptDiff: promptDiff({ before: prompt, after }),
    proposal,
    tested,
  };
}
