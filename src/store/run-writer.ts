import { existsSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { secrets } from '../base/text/secrets';
import {
  type EpisodeEvent,
  isAmendment,
  type RunEvent,
  type RunHeader,
  type Started,
} from '../events/events';
import { Ledger, type RunSummary, type StoredAmendment } from '../metrics/ledger';
import type { Summary } from '../metrics/summary';
import { AppendLog } from './append-log';
import { textBetween } from './lines';
import { runFile } from './paths';
import { saveIndex } from './run-index';
import { lockRun } from './run-lock';
import type { StoredRun } from './stored-run';

/** Appends a run's events to its file as they happen, so a crash loses only the lines in hand. */
export class RunWriter {
  private constructor(
    private readonly log: AppendLog,
    private readonly ledger: Ledger,
    private size: number,
    private unlock?: () => void,
  ) {}

  static create(
    suiteDir: string,
    header: RunHeader,
    preamble: readonly RunEvent[] = [],
  ): RunWriter {
    const log = new AppendLog(suiteDir, runFile(suiteDir, header.id));
    const writer = new RunWriter(log, new Ledger(header), 0);
    writer.write([header, ...preamble]);
    writer.unlock = lockRun(log.file);
    return writer;
  }

  /**
   * Makes a run of the episodes that are `wanted` from `sources`. It appears only once it has
   * them all, since half a copy would be resumed or reported in place of its whole original.
   */
  static async assemble(
    suiteDir: string,
    header: RunHeader,
    preamble: readonly RunEvent[],
    sources: readonly StoredRun[],
    wanted: (id: string) => boolean = () => true,
  ): Promise<RunWriter> {
    const file = runFile(suiteDir, header.id);
    const draft = new RunWriter(new AppendLog(suiteDir, `${file}.part`), new Ledger(header), 0);
    try {
      draft.write([header, ...preamble]);
      for (const source of sources) await draft.#copy(source, wanted);
      draft.log.close();
      const unlock = lockRun(file);
      renameSync(draft.log.file, file);
      return new RunWriter(new AppendLog(suiteDir, file), draft.ledger, draft.size, unlock);
    } catch (thrown) {
      draft.log.close();
      if (existsSync(draft.log.file)) rmSync(draft.log.file);
      throw thrown;
    }
  }

  /** Goes on with a stored run, after its last whole line. One cut off before its first episode may lack its preamble. */
  static async reopen(
    suiteDir: string,
    stored: StoredRun,
    preamble: readonly RunEvent[],
  ): Promise<RunWriter> {
    const unlock = lockRun(stored.file);
    try {
      const { ledger, size } = await stored.read();
      truncateSync(stored.file, size);
      const writer = new RunWriter(new AppendLog(suiteDir, stored.file), ledger, size, unlock);
      // An editor may have saved the file without its last line break.
      if (textBetween(stored.file, size - 1, size) !== '\n') {
        writer.log.append('\n');
        writer.size++;
      }
      if (ledger.entries.size === 0) writer.write(preamble);
      return writer;
    } catch (thrown) {
      unlock();
      throw thrown;
    }
  }

  /** Gives an episode's summary if the last of the events is its last. */
  write(told: readonly RunEvent[], at = new Date().toISOString()): Summary | undefined {
    const events = storable(told, at);
    const from = this.#append(events.map(lineOf));
    return events.map((event) => this.ledger.add(event, from, this.size)).at(-1);
  }

  /** The same for a whole episode, but with no copy of each event, which tells on a hundred thousand. */
  writeEpisode(name: string, told: readonly EpisodeEvent[]): Summary {
    const [id, events] = [secrets.hide(name), storable(told, new Date().toISOString())];
    const named = `,"episode":${JSON.stringify(id)}`;
    const lines = events.map((event) => {
      const [line, start] = [JSON.stringify(event), `{"type":"${event.type}"`];
      if (line.startsWith(start)) return `${start}${named}${line.slice(start.length)}\n`;
      return lineOf({ ...event, episode: id });
    });
    const from = this.#append(lines);
    return this.ledger.addWhole({ id, started: events[0] as Started, events }, from, this.size);
  }

  /** Gives the byte at which they start. */
  #append(lines: readonly string[]): number {
    const bytes = Buffer.from(lines.join(''));
    this.log.append(bytes);
    this.size += bytes.length;
    return this.size - bytes.length;
  }

  /** `events` are those of its episode, which has been written before. */
  amend(events: readonly RunEvent[], amendment: StoredAmendment): void {
    const hidden = secrets.hide(amendment);
    this.#append([lineOf(hidden)]);
    this.ledger.amend(events, hidden);
  }

  /** What has been written so far. */
  summary(): RunSummary {
    return this.ledger.summary();
  }

  close(): void {
    this.log.close();
    saveIndex(this.log.file, this.ledger, this.size);
    this.unlock?.();
  }

  /** Copies a sweep's whole episodes, with their earlier tries, which hold what was spent on them, and what was added to them. */
  async #copy(from: StoredRun, wanted: (id: string) => boolean): Promise<void> {
    let events: RunEvent[] = [];
    const { entries, header } = (await from.read()).ledger;
    for await (const { event } of from.lines()) {
      // A try with a damaged line is not whole.
      if (!event) events = [];
      if (!event || !('episode' in event)) continue;
      if (!wanted(event.episode) || entries.get(event.episode)?.lost) continue;
      if (event.type === 'started') events = [];
      if (!isAmendment(event)) events.push(event);
      if (event.type === 'checked' && events[0]?.type === 'started')
        this.write(events, header.startedAt);
    }
    for (const [id, { amendments = [] }] of entries)
      for (const amendment of wanted(id) ? amendments : [])
        this.amend(await from.episode(id), amendment);
  }
}

function storable<Event extends RunEvent | EpisodeEvent>(
  told: readonly Event[],
  at: string,
): Event[] {
  return secrets
    .hide(told)
    .map((event) =>
      event.type === 'checked' ? ({ type: event.type, at, ...(event as object) } as Event) : event,
    );
}

/** The episode comes first, so that a line which is cut short still tells whose it was. */
function lineOf(event: RunEvent): string {
  const start = 'episode' in event && { type: event.type, episode: event.episode };
  return `${JSON.stringify({ ...start, ...event })}\n`;
}

export type OnEvent = (event: RunEvent, summary: Summary | undefined) => void;

/** Stores the run that `work` tells, which starts with its header. */
export async function storeRun<Result>(
  suiteDir: string,
  work: (emit: (event: RunEvent) => void) => Promise<Result>,
  onEvent?: OnEvent,
): Promise<{ run: RunSummary; result: Result }> {
  let writer: RunWriter | undefined;
  try {
    const result = await work((told) => {
      const event = secrets.hide(told);
      if (event.type === 'run') writer = RunWriter.create(suiteDir, event);
      const summary = event.type === 'run' ? undefined : writer?.write([event]);
      onEvent?.(event, summary);
    });
    if (!writer) throw new Error('The run told no header.');
    return { run: writer.summary(), result };
  } finally {
    writer?.close();
  }
}
