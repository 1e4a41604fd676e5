import type { Span } from './finding';

export function splice(text: string, { start, end }: Span, words: string): string {
  return text.slice(0, start) + words + text.slice(end);
}

/** The spans ascend. One stays as it is if `by` gives nothing, or if it starts inside one that was replaced. */
export function replaceSpans<Part extends Span>(
  text: string,
  spans: readonly Part[],
  by: (words: string, span: Part) => string | undefined,
): string {
  let [made, from] = ['', 0];
  for (const span of spans) {
    const words = span.start < from ? undefined : by(text.slice(span.start, span.end), span);
    if (words === undefined) continue;
    made += text.slice(from, span.start) + words;
    from = span.end;
  }
  return made + text.slice(from);
}
