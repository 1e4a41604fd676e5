import { escapeRegExp } from '../base/text/escapes';
import type { Location, Span } from '../base/text/finding';
import { locatorOf, type PromptFile } from './prompt';

interface Found extends Span {
  prompt: PromptFile;
  at: Location;
}

/** Where a quotation stands now, however its lines are wrapped. Of several, the nearest to `near`. */
export function findQuote(
  files: readonly PromptFile[],
  quote: string,
  near?: { file?: string; line?: number },
): Found | undefined {
  const escaped = escapeRegExp(quote.trim());
  if (!escaped) return undefined;
  const pattern = new RegExp(escaped.replace(/['‘’]/g, "['‘’]").replace(/\s+/g, '\\s+'), 'g');
  const distance = ({ at }: Found) => Math.abs(at.line - (near?.line ?? at.line));
  return files
    .filter(({ file }) => file === (near?.file ?? file))
    .flatMap((prompt) => {
      const locate = locatorOf(prompt);
      return Array.from(prompt.text.matchAll(pattern), ({ 0: found, index: start }) => {
        const end = start + found.length;
        return { prompt, start, end, at: locate(start, end) };
      });
    })
    .sort((a, b) => distance(a) - distance(b))[0];
}
