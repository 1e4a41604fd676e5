import { type Location, locatorFor } from './location';

/** Where a quotation stands now, however its lines are wrapped. Of several, the nearest to `line`. */
export function findQuote(
  file: string,
  text: string,
  quote: string,
  line = 1,
): Location | undefined {
  const words = quote
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replace(/['‘’]/g, "['‘’]"));
  if (!quote.trim()) return undefined;
  const locate = locatorFor(file, text);
  return Array.from(text.matchAll(new RegExp(words.join('\\s+'), 'g')), ({ 0: found, index }) =>
    locate(index, index + found.length),
  ).sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
}
