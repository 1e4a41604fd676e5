import { fingerprint } from '../../base/data/fingerprint';
import type { Span } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { excerpt } from '../../base/text/wording';
import type { Proposal } from '../../events/events';
import { spliced } from '../../prompt/edit';
import { findQuote } from '../../prompt/find-quote';
import { contentsOf, endOfSystemText, nameOf, type PromptFile } from '../../prompt/prompt';
import { withoutUnsent } from '../../prompt/sent';

type Edit = Proposal['edits'][number];

/** The prompt with a proposal's edits made. Throws if it no longer holds the words that one replaces. */
export function withEdits(
  files: readonly PromptFile[],
  { edits, result }: Pick<Proposal, 'edits'> & Partial<Proposal>,
): PromptFile[] {
  if (fingerprint(contentsOf(files)) === result) return [...files];
  const lost = edits.find(({ file }) => !files.some((one) => nameOf(one) === file));
  if (lost)
    throw new SetupError(`The edit is to ${lost.file}, which is no longer part of the prompt.`);
  return files.map((prompt) =>
    edits.filter(({ file }) => file === nameOf(prompt)).reduce(edited, prompt),
  );
}

function edited(prompt: PromptFile, edit: Edit): PromptFile {
  const { find, replace } = edit;
  // An addition that is there already has been accepted before.
  if (replace.includes(find.trim()) && prompt.text.includes(replace.trim())) return prompt;
  const { words, ...span } = find.trim() ? replacement(prompt, edit) : addition(prompt, edit);
  return spliced(prompt, span, words);
}

function addition(prompt: PromptFile, { replace }: Edit): Span & { words: string } {
  const start = endOfSystemText(prompt);
  const words = `\n\n${replace.trim()}`;
  const isUnended = !prompt.part && start === prompt.text.length;
  return { start, end: start, words: isUnended ? `${words}\n` : words };
}

function replacement(
  prompt: PromptFile,
  { file, find, replace, line }: Edit,
): Span & { words: string } {
  const found = findQuote([withoutUnsent(prompt)], find, { line }) ?? findQuote([prompt], find);
  if (!found)
    throw new SetupError(
      `${file} does not hold "${excerpt(find, 80)}", so the edit cannot be made.`,
    );
  const { start, end } = found;
  const words = replace.trim();
  if (words) return { start, end, words };
  const { text } = prompt;
  const head = text.slice(text.slice(0, start).lastIndexOf('\n') + 1, start);
  const [tail = ''] = text.slice(end).split('\n', 1);
  if (tail.trim()) return { start, end: end + tail.length - tail.trimStart().length, words };
  const lineEnd = end + tail.length;
  return /^\s*[-*+]?\s*$/.test(head)
    ? { start: start - head.length, end: Math.min(lineEnd + 1, text.length), words }
    : { start: start - head.length + head.trimEnd().length, end: lineEnd, words };
}

/** The text of each file that changes when `before` becomes `after`. `read` gives a file as it is now. */
export async function editedFiles(
  before: readonly PromptFile[],
  after: readonly PromptFile[],
  read: (file: string) => string | Promise<string>,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const prompt of after.filter(({ text }, at) => text !== before[at]?.text)) {
    const { file, text, part } = prompt;
    if (prompt.printed) throw unwritable(prompt);
    if (!part) texts.set(file, text);
    else {
      const { readPart, rewritten } = await import('../../prompt/embedded/read');
      // An earlier prompt of the same file may have moved this one.
      const source = texts.get(file) ?? (await read(file));
      const now = readPart(file, source, part.name);
      const changed = 'part' in now ? rewritten(source, now, text) : undefined;
      if (changed === undefined) throw unwritable(prompt);
      texts.set(file, changed);
    }
  }
  return texts;
}

function unwritable(prompt: PromptFile): SetupError {
  const cause = prompt.printed
    ? 'A program prints this prompt, so there is no file to edit.'
    : `${nameOf(prompt)} cannot be edited there without a risk of breaking it.`;
  return new SetupError(`${cause} Make the edit by hand.`);
}
