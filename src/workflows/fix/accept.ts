import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import { promptDiff } from '../../metrics/compare/prompt-diff';
import { replaceFile } from '../../store/replace-file';
import { StoredRuns } from '../../store/stored-runs';
import { loadSuite } from '../../suite/load';
import { withEdits } from './edits';

/** Makes the edits that a run tested, in the prompt's files, which keep their line ends. Gives those that changed. */
export async function accept(dir: string, run: string | undefined) {
  const { id, proposal } = (await (await new StoredRuns().find(dir, run)).summary()).header;
  if (!proposal) throw new SetupError(`Run ${id} tested no edit. A fix has to be proposed first.`);
  const { prompt } = await loadSuite(dir);
  const after = withEdits(prompt, proposal);
  const changed = after.filter(({ text }, at) => text !== prompt[at]?.text);
  for (const { file, text } of changed) {
    const path = resolve(dir, file);
    try {
      const isCrlf = readFileSync(path, 'utf8').includes('\r');
      replaceFile(path, isCrlf ? text.replaceAll('\n', '\r\n') : text);
    } catch (thrown) {
      throw new SetupError(`Cannot write ${path}: ${messageOf(thrown)}`);
    }
  }
  return {
    files: changed.map(({ file }) => file),
    promptDiff: promptDiff({ before: prompt, after }),
  };
}
