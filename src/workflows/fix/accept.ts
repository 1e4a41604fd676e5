import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { diffArrays } from 'diff';
import { readTextFile } from '../../base/input-file';
import { normalise } from '../../base/text/decode';
import { SetupError, writing } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { promptDiff } from '../../metrics/compare/prompt-diff';
import { replaceFile } from '../../store/replace-file';
import { StoredRuns } from '../../store/runs';
import { loadSuite } from '../../suite/load';
import { compare } from '../compare/compare';
import { editedFiles, withEdits } from './edits';

/** Makes the edits that a run tested, in the prompt's files, which keep their encoding and line ends. Gives those that changed, and the test if its runs are still there. */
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
    writing(path, () => replaceFile(path, savedLike(readFileSync(path), text)));
  }
  return {
    files: [...changed.keys()],
    promptDiff: promptDiff({ before: prompt, after }),
    proposal,
    tested,
  };
}

/** A new text for a file, in which each line that stays has the bytes that it had. */
function savedLike(bytes: Buffer, text: string): Buffer {
  const linesOf = (whole: string): string[] => whole.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const old = linesOf(legacyHookDecode(bytes));
  const encoding = getBOMEncoding(bytes);
  let [saved, at] = [encoding ? '\uFEFF' : '', 0];
  for (const { added, removed, value } of diffArrays(old.map(normalise), linesOf(text))) {
    const [end = '\n'] = /\r\n?$/.exec(old[Math.max(0, at - 1)] ?? '') ?? [];
    if (added) saved += value.join('').replaceAll('\n', end);
    else if (!removed) saved += old.slice(at, at + value.length).join('');
    if (!added) at += value.length;
  }
  const made = Buffer.from(saved, encoding?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return encoding === 'utf-16be' ? made.swap16() : made;
}
