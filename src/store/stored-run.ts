import { stat } from 'node:fs/promises';
import { child } from '../data/json';
import type { RunEvent, RunHeader } from '../events/events';
import { SetupError } from '../text/setup-error';
import { messageOf } from '../text/wording';
import { Ledger, type RunSummary } from './ledger';
import { linesOf, parseLine } from './lines';
import { demandKnownVersion, notARun } from './run-header';
import { loadIndex, saveIndex } from './run-index';
import { damageIn } from './shapes/events';

const SECOND_RUN =
  'a second run starts here. Keep each run in its own file, and join shards with "merge".';
const NOT_UTF8 = 'this line is not valid UTF-8. Save the file as UTF-8.';

/** A run's file. It may still be growing, and each reading goes on from where the last stopped. */
export class StoredRun {
  #ledger: Ledger | undefined;
  #size = 0;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(readonly file: string) {}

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
    const { from = 0, to = 0, overruling } = entries.get(id) ?? {};
    const events: RunEvent[] = [];
    for await (const { event } of this.events(from, to)) {
      if ('episode' in event && event.episode === id) events.push(event);
    }
    return overruling ? [...events, overruling] : events;
  }

  async header(): Promise<RunHeader> {
    for await (const { event } of this.events()) return event as RunHeader;
    throw await notARun(this.file);
  }

  /** The header, prompts and tasks, which come before the first episode. */
  async preamble(): Promise<RunEvent[]> {
    const events: RunEvent[] = [];
    for await (const { event } of this.events()) {
      if ('episode' in event) break;
      events.push(event);
    }
    return events;
  }

  async *events(
    start = 0,
    end?: number,
  ): AsyncGenerator<{ event: RunEvent; from: number; to: number }> {
    for await (const lines of this.#lines(start, end)) {
      for (const { text, from, to, garbled } of lines) {
        const event = parseLine(text);
        const isHeader = child(event, 'type') === 'run';
        if (from === 0) {
          if (!isHeader) throw await notARun(this.file);
          demandKnownVersion(this.file, event);
        } else if (isHeader) throw await this.#refusal(to, SECOND_RUN);
        if (event === undefined && !text.trim()) continue;
        const damage = garbled ? NOT_UTF8 : damageIn(event);
        if (damage) throw await this.#refusal(to, damage);
        yield { event: event as unknown as RunEvent, from, to };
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
    for await (const { event, from, to } of this.events(this.#size, size)) {
      this.#ledger ??= new Ledger(event as RunHeader);
      const misfit = this.#ledger.misfitOf(event);
      if (misfit) throw await this.#refusal(to, misfit);
      if (event.type === 'overruling')
        this.#ledger.overrule(await this.#eventsOf(event.episode, this.#ledger), event);
      else this.#ledger.add(event, from, to);
      this.#size = to;
    }
    if (!this.#ledger) throw await notARun(this.file);
    if (whole && this.#size === size) saveIndex(this.file, this.#ledger, size);
    return { ledger: this.#ledger, size: this.#size };
  }

  async *#lines(start: number, end: number | undefined) {
    try {
      yield* linesOf(this.file, start, end);
    } catch (thrown) {
      this.#unreadable(thrown);
    }
  }

  /** Of the line that ends at byte `end`. */
  async #refusal(end: number, cause: string): Promise<SetupError> {
    let line = 0;
    for await (const lines of this.#lines(0, end)) line += lines.length;
    return new SetupError(`${this.file}:${line}: ${cause}`);
  }

  #unreadable(thrown: unknown): never {
    throw new SetupError(`Cannot read the run ${this.file}: ${messageOf(thrown)}`);
  }
}
