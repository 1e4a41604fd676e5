// Edits of a prompt's text, wherever that text stands.

import type { Fix, Span } from '../base/text/finding';
import { splice } from '../base/text/splice';
import { sourceEdits, withSplice } from './embedded/part';
import { isRendered, locatorOf, type PromptFile } from './prompt';
import { tagsIn } from './template/tags';

/** The tags of a template that stand in a span. They have their other halves elsewhere, and so must stay. */
export function tagsWithin(prompt: PromptFile, span: Span): string {
  return (isRendered(prompt) ? tagsIn(prompt.text) : [])
    .filter(({ start, end }) => span.start <= start && end <= span.end)
    .map(({ start, end }) => prompt.text.slice(start, end))
    .join('');
}

/** The prompt with other words in a span. No file is touched. */
export function spliced(prompt: PromptFile, span: Span, words: string): PromptFile {
  const { file, text, part } = prompt;
  if (part) return withSplice({ file, text, part }, span, words);
  return { ...prompt, text: splice(text, span, words) };
}

/** The edits of its file that put other words in a span, if there are any that are safe. */
function editsOf(prompt: PromptFile, span: Span, words: string) {
  const { file, text, part, printed } = prompt;
  if (printed) return undefined;
  if (part) return sourceEdits({ file, text, part }, span, words);
  return [{ location: locatorOf(prompt)(span.start, span.end), text: words }];
}

export function fixOf(
  title: string,
  prompt: PromptFile,
  span: Span,
  words: string,
): Fix | undefined {
  if (tagsWithin(prompt, span)) return undefined;
  const [edit, another] = editsOf(prompt, span, words) ?? [];
  return edit && !another ? { title, ...edit } : undefined;
}
