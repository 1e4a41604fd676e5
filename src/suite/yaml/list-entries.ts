import type { Span } from '../../base/text/location';

interface ListEntry extends Span {
  /** Its dash is one column off from the first entry's. */
  misaligned: boolean;
}

/**
 * The entries of a file's main list, found by indentation alone. That still works when the file
 * does not parse, which is how one broken entry is kept from taking the others with it.
 */
export function listEntries(text: string, listKey: string): ListEntry[] {
  const entries: ListEntry[] = [];
  let open: ListEntry | undefined;
  let inList = true;
  let indent: number | undefined;
  for (const { 0: line, index } of text.matchAll(/^.*\r?\n?/gm)) {
    const dash = /^( *)-(?:\s|$)/.exec(line)?.[1]?.length;
    // Once the list has begun, any other key at the margin has slipped out of an entry.
    const topLevel = open ? /^(---|\.\.\.|x-[\w-]+:)(\s|$)/ : /^(---|\.\.\.|[\w-]+:)(\s|$)/;
    if (topLevel.test(line)) {
      inList = line.startsWith('---') || line.startsWith(`${listKey}:`);
      open = undefined;
      indent = undefined;
    } else if (inList && dash !== undefined && dash <= (indent ?? dash) + 1) {
      indent ??= dash;
      open = { start: index, end: index, misaligned: dash !== indent };
      entries.push(open);
    }
    if (open) open.end = index + line.length;
  }
  return entries;
}
