import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { child } from '../base/data/json';
import { fits, type Shape } from '../base/data/shape';
import { type ModelNames, modelNames, type Replies } from '../models/cached';
import { type ChatReply, chatReply } from '../models/chat-model';
import { AppendLog } from './append-log';
import { linesOf, parseLine, textBetween } from './lines';
import { cacheDir, newId } from './paths';

interface Place {
  file: string;
  from: number;
  to: number;
}

/**
 * Models' replies, as lines of `[key, reply]`. Each process appends to a log of its own, so none
 * waits for another. Only the keys are held in memory. A line of `[key]` notes a whole episode,
 * or takes back a reply.
 */
export class ReplyCache implements Replies {
  failure: string | undefined;
  readonly #log: AppendLog;

  private constructor(
    private readonly suiteDir: string,
    folder: string,
    private readonly places: ReadonlyMap<string, Place>,
  ) {
    this.#log = new AppendLog(suiteDir, join(folder, `${newId()}.jsonl`));
  }

  /** Of two replies under one key, the newer counts. A log that cannot be read is only a miss. */
  static async open(suiteDir: string, folder = cacheDir(suiteDir)): Promise<ReplyCache> {
    const places = new Map<string, Place>();
    const names = await readdir(folder).catch(() => []);
    for (const name of names.filter((one) => one.endsWith('.jsonl')).sort())
      await index(join(folder, name), places).catch(() => {});
    return new ReplyCache(suiteDir, folder, places);
  }

  has(key: string): boolean {
    return this.places.has(key);
  }

  get(key: string): ChatReply | undefined {
    return this.#valueAt(key, chatReply);
  }

  namesAt(key: string): ModelNames | undefined {
    return this.#valueAt(key, modelNames);
  }

  /** The cache only saves calls, so no run stops for it. */
  set(key: string, value?: ChatReply | ModelNames): void {
    try {
      this.#log.append(`${JSON.stringify(value ? [key, value] : [key])}\n`);
    } catch {
      this.failure = `Cannot write in ${cacheDir(this.suiteDir)}, so this run goes on without the cache.`;
    }
  }

  close(): void {
    this.#log.close();
  }

  #valueAt<Value>(key: string, shape: Shape<Value>): Value | undefined {
    const place = this.places.get(key);
    try {
      const value = place && child(parseLine(textBetween(place.file, place.from, place.to)), 1);
      return fits(shape, value) ? value : undefined;
    } catch {
      return undefined;
    }
  }
}

async function index(file: string, places: Map<string, Place>): Promise<void> {
  for await (const lines of linesOf(file)) {
    // A slice of a line would keep the whole line alive, so the key is copied.
    for (const { text, from, to } of lines)
      places.set(Buffer.from(text.slice(2, text.indexOf('"', 2))).toString(), { file, from, to });
  }
}
