const BRACKET_OR_STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}[\]()]/g;

/**
 * Where the CEL that begins at `start` ends: at the first bracket that it closes but did not open.
 * Gives -1 if there is none.
 */
export function endOfExpression(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(BRACKET_OR_STRING)) {
    if ('{[('.includes(token)) depth++;
    else if ('}])'.includes(token) && --depth < 0) return start + index;
  }
  return -1;
}
