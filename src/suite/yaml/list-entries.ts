import { parseJson } from '../../base/data/json';
import { type Location, locatorFor, type Span } from '../../base/text/finding';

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

/**
 * The ids of a file's tasks, read from its lines without parsing it: a hundred times quicker, for
 * lenses to show while the suite loads. Gives nothing unless every task is laid out as usual.
 */
export function scanTasks(
  file: string,
  text: string,
): { id: string; location: Location }[] | undefined {
  const locate = locatorFor(file, text);
  const tasks = listEntries(text, 'tasks').map(({ start, end }) => {
    const [lead, typed] =
      /^ *- +id: +(?=("[^\n]*"|'[^'\n]*'|[\w.-]+)(?: +#.*| *)\r?\n)/.exec(text.slice(start, end)) ??
      [];
    if (!lead || !typed) return undefined;
    const id = typed.startsWith('"') ? parseJson(typed) : typed.replaceAll("'", '');
    const at = start + lead.length;
    return typeof id === 'string' ? { id, location: locate(at, at + typed.length) } : undefined;
  });
  return tasks.length > 0 && tasks.every((task) => task !== undefined) ? tasks : undefined;
}
