// Spares a load the tasks that an edit has not touched.

import type { Finding, Location } from '../base/text/finding';
import type { Task } from './suite';
import { listEntries } from './yaml/list-entries';
import type { YamlValue } from './yaml/value';

/** All that a task's own text decides. */
export interface ReadTask {
  id: string;
  location: Location;
  task?: Task;
  own: Finding[];
  unfilled: Finding[];
}

/** What the last load read in one file, each task with the line on which it began when it was read. */
export interface KnownTasks {
  text: string;
  inOrder: Known[];
  /** By their text, the list entries that would be read the same anywhere in the list. */
  entries: Map<string, Known>;
}

interface Known {
  line: number;
  read: ReadTask;
}

const STUB = '{}';
const ANCHOR_OR_ALIAS = /[\s[{,:][&*]\S/;

/** One reading of a task file, which takes what it can from the one before. */
export class Rereading {
  readonly known: KnownTasks;
  readonly #earlier: KnownTasks | undefined;
  readonly #entries = new Map<number, { text: string; lines: number; known?: Known }>();
  /** The file with a one-line stub in place of each known entry, and the true number of each of its lines. */
  readonly abridged: string;
  readonly lineNumbers = [1];

  constructor(
    text: string,
    earlier: KnownTasks | undefined,
    private readonly stillHolds: (task: Task) => boolean,
  ) {
    this.known = { text, inOrder: [], entries: new Map() };
    this.#earlier = earlier;
    // A directive changes how all that follows it is read.
    const spans = /^%/m.test(text) ? [] : listEntries(text, 'tasks');
    let [abridged, done, line] = ['', 0, 1];
    const keep = (part: string) => {
      abridged += part;
      for (let left = countLines(part); left > 0; left--) this.lineNumbers.push(++line);
    };
    for (const [index, { start, end, misaligned }] of spans.entries()) {
      keep(text.slice(done, start));
      done = end;
      const entry = text.slice(start, end);
      const lines = countLines(entry);
      // What YAML makes of a stray dash depends on the lines above it.
      const isApart = !misaligned && !spans[index + 1]?.misaligned;
      const known = isApart ? this.#usable(earlier?.entries.get(entry)) : undefined;
      if (isApart) this.#entries.set(line, { text: entry, lines, known });
      if (known) line += lines - 1;
      keep(known ? `${entry.slice(0, entry.indexOf('-'))}- ${STUB}\n` : entry);
    }
    keep(text.slice(done));
    this.abridged = abridged;
  }

  /** Whether each stub has come out as a task. If not, the whole text has to be parsed to tell why. */
  fits(tasks: readonly YamlValue[]): boolean {
    const found = new Set(
      tasks.flatMap(({ typed, extent }) => (typed === STUB ? extent.line : [])),
    );
    return [...this.#entries].every(([line, { known }]) => !known || found.has(line));
  }

  /**
   * The file's next task, as it is known or else as `read` gives it, and how many lines it has moved
   * since. `slips` are what parsing found in the file, which a stub would hide.
   */
  next(written: YamlValue, slips: readonly Finding[], read: () => ReadTask) {
    const { line } = written.extent;
    const entry = this.#entries.get(line);
    const { text, inOrder, entries } = this.known;
    const isSameFile = this.#earlier?.text === text;
    const stubbed = written.typed === STUB ? entry?.known : undefined;
    const known = stubbed ??
      this.#usable(isSameFile ? this.#earlier?.inOrder[inOrder.length] : undefined) ?? {
        line,
        read: read(),
      };
    inOrder.push(known);
    const isInEntry = (slip: Finding) =>
      slip.line >= line && slip.line <= line + (entry?.lines ?? 0);
    if (entry && (stubbed || (standsAlone(written, entry.text) && !slips.some(isInEntry))))
      entries.set(entry.text, known);
    return { ...known.read, moved: line - known.line };
  }

  #usable(known: Known | undefined): Known | undefined {
    return known?.read.task && this.stillHolds(known.read.task) ? known : undefined;
  }
}

/** The entry holds this task and no more, shares nothing with another, and is not named by its place. */
function standsAlone(task: YamlValue, entry: string): boolean {
  const { typed } = task;
  const rest = entry.replace(/^ *- +/, '');
  return (
    rest.startsWith(typed) &&
    rest.slice(typed.length).replace(/#.*/g, '').trim() === '' &&
    task.get('id')?.kind === 'scalar' &&
    !ANCHOR_OR_ALIAS.test(entry)
  );
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}
