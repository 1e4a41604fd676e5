import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { SetupError } from '../../base/text/setup-error';
import { messageOf } from '../../base/text/wording';
import type { Proposal } from '../../events/events';
import { replaceFile } from '../../store/replace-file';
import type { LoadedSuite } from '../../suite/suite';
import { withEdits } from './edits';

/** Makes a proposal's edits in the prompt's files, which keep their line ends. Gives those that changed. */
export function accept({ dir, prompt }: LoadedSuite, proposal: Proposal): string[] {
  const changed = withEdits(prompt, proposal).filter(({ text }, at) => text !== prompt[at]?.text);
  for (const { file, text } of changed) {
    const path = resolve(dir, file);
    try {
      const isCrlf = readFileSync(path, 'utf8').includes('\r');
      replaceFile(path, isCrlf ? text.replaceAll('\n', '\r\n') : text);
    } catch (thrown) {
      throw new SetupError(`Cannot write ${path}: ${messageOf(thrown)}`);
    }
  }
  return changed.map(({ file }) => file);
}
