// What of a template's files can reach the agent. The rest is blanked, so every offset holds.

import type { Span } from '../base/text/finding';
import { replaceSpans } from '../base/text/splice';
import { assemble, type Filling } from './assemble';
import { blank, isRendered, type PromptFile, systemText } from './prompt';
import { piecesIn, tagsIn } from './template/tags';

const MARK = '\uE000';

/** Without a Prompty's header and other roles, and a template's comments, any of which may hold a key. */
export function withoutUnsent(prompt: PromptFile): PromptFile {
  if (prompt.part || prompt.printed) return prompt;
  const comments = isRendered(prompt)
    ? piecesIn(prompt.text).filter(({ kind }) => kind === 'comment')
    : [];
  return { ...prompt, text: replaceSpans(systemText(prompt), comments, blank), sample: undefined };
}

/** Also without the branches that these values do not take, which a mark in each one shows. */
export function asSent(files: readonly PromptFile[], filling: Filling): readonly PromptFile[] {
  if (!files.some(isRendered)) return files;
  const markOf = (file: number, { start }: Span) => `${MARK}${file}.${start}${MARK}`;
  const stretches = files.map((prompt) => (isRendered(prompt) ? stretchesOf(prompt) : []));
  const marked = files.map((prompt, at) => ({
    ...prompt,
    text: replaceSpans(prompt.text, stretches[at] ?? [], (words, span) => markOf(at, span) + words),
  }));
  const { text: sent } = assemble(marked, filling);
  return files.map(withoutUnsent).map((prompt, at) => {
    const untaken = stretches[at]?.filter((span) => !sent.includes(markOf(at, span))) ?? [];
    return { ...prompt, text: replaceSpans(prompt.text, untaken, blank) };
  });
}

/** The words between each tag and the next. */
function stretchesOf(prompt: PromptFile): Span[] {
  const text = systemText(prompt);
  const tags = tagsIn(text);
  return tags.flatMap(({ end: from }, at) => {
    const end = tags[at + 1]?.start ?? text.length;
    const lead = text.slice(from, end).search(/\S/);
    return lead < 0 ? [] : { start: from + lead, end };
  });
}
