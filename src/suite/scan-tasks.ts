import { parseJson } from '../base/data/json';
import { type Location, locatorFor } from '../base/text/location';
import { listEntries } from './yaml/list-entries';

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
