export interface Span {
  start: number;
  end: number;
}

/**
 * The entries of a file's main list, found by indentation alone. That still works when the file
 * does not parse, which is how one broken entry is kept from taking the others with it.
 */
export function listEntries(text: string, listKey: string): Span[] {
  const spans: Span[] = [];
  let open: Span | undefined;
  let inList = true;
  let indent: string | undefined;
  for (const { 0: line, index } of text.matchAll(/^.*\n?/gm)) {
    const [, dashIndent] = /^( *)-(?:\s|$)/.exec(line) ?? [];
    if (/^(---|\.\.\.|[\w-]+:)(\s|$)/.test(line)) {
      inList = line.startsWith('---') || line.startsWith(`${listKey}:`);
      open = undefined;
      indent = undefined;
    } else if (inList && dashIndent !== undefined && dashIndent === (indent ?? dashIndent)) {
      indent = dashIndent;
      open = { start: index, end: index };
      spans.push(open);
    }
    if (open) open.end = index + line.length;
  }
  return spans;
}
