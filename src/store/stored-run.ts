import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { child, type Json } from '../base/data/json';
import { SetupError } from '../base/text/setup-error';
import { messageOf } from '../base/text/wording';
import { corruptionIn } from '../events/damage';
import { FORMAT_VERSION, isAmendment, type RunEvent, type RunHeader } from '../events/events';
import { Ledger, type RunSummary } from '../metrics/ledger';
import type { PromptFile, Variables } from '../prompt/prompt';
import { linesOf, MAX_LINE_BYTES, parseLine, type StoredLine } from './lines';
import { loadIndex, saveIndex } from './run-index';

const SECOND_RUN =
  'a second run starts here. Keep each run in its own file, and join shards with "merge".';
const NOT_UTF8 = 'this line is not valid UTF-8. Save the file as UTF-8.';
const EVENT_START = /\{"type":"\w+","episode":("(?:[^"\\]|\\.){0,2000}")/g;

interface Line extends StoredLine {
  /** Absent if the line is no JSON, as when it was cut short. */
  event?: RunEvent;
}

/** What the first lines of a run's file tell. */
export interface Opening {
  stored: StoredRun;
  /** Its id is that of `stored`. */
  header: RunHeader;
  prompt: readonly PromptFile[];
  variables?: Variables;
  /** The time of its last write. */
  modified: number;
}

/** A run's file. It may still be growing, and each reading goes on from where the last stopped. */
export class StoredRun {
  #ledger: Ledger | undefined;
  #size = 0;
  /** How many lines come before a byte, for the last one that was asked about. */
  #counted = { to: 0, lines: 0 };
  #reading: Promise<unknown> = Promise.resolve();
  #opening: Opening | undefined;

  constructor(readonly file: string) {}

  /** Its file's name, so that a copy opens as itself. */
  get id(): string {
    return basename(this.file, '.jsonl');
  }

  async summary(): Promise<RunSummary> {
    return (await this.read()).ledger.summary();
  }

  /** All that is in the file by now, and the bytes that its whole lines take. */
  read(): Promise<{ ledger: Ledger; size: number }> {
    const done = this.#reading.then(() => this.#catchUp());
    this.#reading = done.catch(() => {});
    return done;
  }

  /** One episode's events, or none if the run has no such episode. */
  async episode(id: string): Promise<RunEvent[]> {
    return this.#eventsOf(id, (await this.read()).ledger);
  }

  async #eventsOf(id: string, { entries }: Ledger): Promise<RunEvent[]> {
    const { from = 0, to = 0, amendments = [] } = entries.get(id) ?? {};
    const events: RunEvent[] = [];
    for await (const event of this.events(from, to))
      if ('episode' in event && event.episode === id) events.push(event);
    return [...events, ...amendments];
  }

  async header(): Promise<RunHeader> {
    for await (const event of this.events()) return event as RunHeader;
    throw await notARun(this.file);
  }

  /** It is read again only once the file has been written to. */
  async opening(): Promise<Opening> {
    const { mtimeMs: modified } = await stat(this.file).catch((thrown) => this.#unreadable(thrown));
    if (this.#opening?.modified === modified && this.#opening.prompt.length > 0)
      return this.#opening;
    const events: RunEvent[] = [];
    for await (const event of this.events()) if (events.push(event) === 2) break;
    const [header, next] = events;
    if (header?.type !== 'run') throw await notARun(this.file);
    const { id } = this;
    this.#opening = { stored: this, header: { ...header, id }, modified, ...promptIn(next) };
    return this.#opening;
  }

  /** The header, prompts and tasks, which come before the first episode. */
  async preamble(): Promise<RunEvent[]> {
    const events: RunEvent[] = [];
    for await (const event of this.events()) {
      if ('episode' in event) break;
      events.push(event);
    }
    return events;
  }

  /** The sound lines. */
  async *events(start = 0, end?: number): AsyncGenerator<RunEvent> {
    for await (const { event } of this.lines(start, end)) if (event) yield event;
  }

  /** Sound JSON that is no event was not broken by a crash or a disk, so it refuses the run. */
  async *lines(start = 0, end?: number): AsyncGenerator<Line> {
    for await (const lines of this.#lines(start, end)) {
      for (const { text, from, to, garbled } of lines) {
        const event = parseLine(text);
        const isHeader = child(event, 'type') === 'run';
        if (from === 0) {
          if (!isHeader) throw await notARun(this.file);
          demandKnownVersion(this.file, event);
        } else if (isHeader) throw await this.#refusal(to, SECOND_RUN);
        if (event === undefined && !text.trim()) continue;
        const damage = event !== undefined && (garbled ? NOT_UTF8 : corruptionIn(event));
        if (damage) throw await this.#refusal(to, damage);
        yield { event: event as unknown as RunEvent | undefined, text, from, to, garbled };
      }
    }
  }

  async #catchUp(): Promise<{ ledger: Ledger; size: number }> {
    const { size } = await stat(this.file).catch((thrown) => this.#unreadable(thrown));
    if (!this.#ledger || size < this.#size) {
      this.#ledger = loadIndex(this.file, size);
      this.#size = this.#ledger ? size : 0;
    }
    const whole = this.#size === 0;
    for await (const line of this.lines(this.#size, size)) {
      this.#ledger ??= new Ledger(line.event as RunHeader);
      await this.#enter(line, this.#ledger);
      this.#size = line.to;
    }
    if (!this.#ledger) throw await notARun(this.file);
    if (whole && this.#size === size) saveIndex(this.file, this.#ledger, size);
    return { ledger: this.#ledger, size: this.#size };
  }

  async #enter({ event, text, from, to }: Line, ledger: Ledger): Promise<void> {
    if (!event) {
      // A line that lost its break has the next one in it.
      const starts = [...text.matchAll(EVENT_START)];
      const named = starts
        .map(([, id = '']) => parseLine(id))
        .filter((id) => typeof id === 'string');
      return ledger.damaged(await this.#lineAt(to), named, starts[0]?.index === 0);
    }
    const misfit = ledger.misfitOf(event);
    if (misfit) throw await this.#refusal(to, misfit);
    if (isAmendment(event)) ledger.amend(await this.#eventsOf(event.episode, ledger), event);
    else ledger.add(event, from, to);
  }

  async *#lines(start: number, end: number | undefined) {
    try {
      yield* linesOf(this.file, start, end);
    } catch (thrown) {
      this.#unreadable(thrown);
    }
  }

  /** The number of the line that ends at byte `end`. */
  async #lineAt(end: number): Promise<number> {
    let { to, lines } = this.#counted.to <= end ? this.#counted : { to: 0, lines: 0 };
    for await (const batch of this.#lines(to, end)) lines += batch.length;
    this.#counted = { to: end, lines };
    return lines;
  }

  async #refusal(end: number, cause: string): Promise<SetupError> {
    return new SetupError(`${this.file}:${await this.#lineAt(end)}: ${cause}`);
  }

  #unreadable(thrown: unknown): never {
    throw new SetupError(`Cannot read the run ${this.file}: ${messageOf(thrown)}`);
  }
}

/** Without the files as written, there is the prompt as the first task's agent got it. */
function promptIn(event: RunEvent | undefined): Pick<Opening, 'prompt' | 'variables'> {
  if (event?.type === 'written') return { prompt: event.files, variables: event.variables };
  if (event?.type !== 'prompt') return { prompt: [] };
  return { prompt: [{ file: event.origins[0]?.file ?? 'prompt', text: event.text }] };
}

/** Empty if the file cannot be read. */
async function firstLineOf(path: string): Promise<string> {
  const file = await open(path).catch(() => undefined);
  try {
    for await (const line of file?.readLines({ end: MAX_LINE_BYTES }) ?? [])
      return line.replace(/^\uFEFF/, '');
    return '';
  } catch {
    return '';
  } finally {
    await file?.close();
  }
}

/** The first line, if it says that it starts a run. Only `type` and `version` hold in every format. */
export async function claimedHeaderOf(path: string): Promise<Json | undefined> {
  const line = parseLine(await firstLineOf(path));
  return child(line, 'type') === 'run' ? line : undefined;
}

function demandKnownVersion(file: string, header: Json | undefined): void {
  const version = child(header, 'version');
  if (version === 1 || version === FORMAT_VERSION) return;
  throw new SetupError(
    typeof version === 'number' && version > FORMAT_VERSION
      ? `${file} has format version ${version}. Update Rehearse to open it.`
      : `${file}:1: this line is damaged: it names no format version.`,
  );
}

/** Says why a file does not start as a run does. A line that does start one was kept from being read by its encoding or by its ending. */
async function notARun(file: string): Promise<SetupError> {
  const line = await firstLineOf(file);
  const refusal = (advice = '') => new SetupError(`${file} is not a stored run.${advice}`);
  if (line.includes('"\0t\0y\0p\0e\0"')) return refusal(' It is in UTF-16: save it as UTF-8.');
  if (child(parseLine(line), 'type') !== 'run') return refusal();
  return refusal(' Its lines end in CR alone: save it with LF or CRLF.');
}
