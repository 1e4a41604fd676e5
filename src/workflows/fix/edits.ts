import { fingerprint } from '../../base/data/fingerprint';
import { findQuote } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { excerpt } from '../../base/text/wording';
import type { Proposal } from '../../events/events';
import { endOfSystemText, type PromptFile } from '../../prompt/prompt';

/** The prompt with a proposal's edits made. Throws if it no longer holds the words that one replaces. */
export function withEdits(
  files: readonly PromptFile[],
  { edits, result }: Pick<Proposal, 'edits'> & Partial<Proposal>,
): PromptFile[] {
  if (fingerprint(files) === result) return [...files];
  const lost = edits.find(({ file }) => !files.some((one) => one.file === file));
  if (lost)
    throw new SetupError(`The edit is to ${lost.file}, which is no longer part of the prompt.`);
  return files.map(({ file, text }) => ({
    file,
    text: edits.filter((edit) => edit.file === file).reduce(edited, text),
  }));
}

function edited(text: string, { file, find, replace }: Proposal['edits'][number]): string {
  // An addition that is there already has been accepted before.
  if (replace.includes(find.trim()) && text.includes(replace.trim())) return text;
  if (!find.trim()) {
    const end = endOfSystemText({ file, text });
    return `${text.slice(0, end)}\n\n${replace.trim()}${text.slice(end).trimEnd()}\n`;
  }
  const at = findQuote(file, text, find);
  if (!at)
    throw new SetupError(
      `${file} does not hold "${excerpt(find, 80)}", so the edit cannot be made.`,
    );
  const lines = text.split('\n');
  const head = lines[at.line - 1]?.slice(0, at.column - 1);
  const tail = lines[at.endLine - 1]?.slice(at.endColumn - 1) ?? '';
  const line = replace.trim()
    ? `${head}${replace.trim()}${tail}`
    : `${head}${tail.trimStart()}`.trimEnd();
  const isGone = !replace.trim() && /^\s*[-*+]?\s*$/.test(line);
  return lines
    .toSpliced(at.line - 1, at.endLine - at.line + 1, ...(isGone ? [] : [line]))
    .join('\n');
}
