import { type Location, locatorFor } from './location';

/** Where a quotation stands now, however its lines are wrapped. Of several, the nearest to `line`. */
export function findQuote(
  file: string,
  text: string,
  quote: string,
  line = 1,
): Location | undefined {
  const escaped = quote.trim().replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  if (!escaped) return undefined;
  const pattern = new RegExp(escaped.replace(/['‘’]/g, "['‘’]").replace(/\s+/g, '\\s+'), 'g');
  const locate = locatorFor(file, text);
  return [...text.matchAll(pattern)]
    .map(({ 0: found, index }) => locate(index, index + found.length))
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
}
