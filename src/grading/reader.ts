import type { Json } from '../base/data/json';
import type { CallOptions, ChatMessage, Usage } from '../models/chat-model';

/** One narrow question for a model. */
export interface Question<Answer> {
  /** A getter, where it holds a whole conversation that there may be nobody to read. */
  messages: ChatMessage[];
  /** Undefined for a reply that is no answer, or whose evidence is not where it says. */
  read(reply: Json | undefined): Answer | undefined;
}

/** An answer, or else why there is none. `model` is absent if none could be asked, and `stopped` means that the run ended first. */
export type Asked<Answer> = { model?: string; usages: readonly Usage[] } & (
  | { answer: Answer; problem?: undefined; stopped?: undefined }
  | { answer?: undefined; problem: string; stopped?: true }
);

export type Ask = <Answer>(question: Question<Answer>) => Promise<Asked<Answer>>;

export interface AskOptions extends Pick<CallOptions, 'signal' | 'onWasted'> {
  /** Passes over the cache. */
  afresh?: boolean;
}

/** A model that reads conversations. Whatever goes wrong with it comes back as a `problem`. */
export interface Reader {
  name: string;
  ask<Answer>(question: Question<Answer>, options: AskOptions): Promise<Asked<Answer>>;
}

export interface Readers {
  /** Answers what structure and patterns cannot, and rules on `expect.judge`. */
  reader: Reader;
  /** The models that were named as judges. Each gives a second opinion. */
  judges: readonly Reader[];
  /** They are asked afresh, whatever is in the cache. */
  afresh?: boolean;
}

/** Stands where there is no model, and gives `problem` for every question. */
export function nobody(problem: string): Reader {
  return { name: 'nobody', ask: async () => ({ problem, usages: [] }) };
}

export const NO_READERS: Readers = { reader: nobody('There is no reader.'), judges: [] };

/** What every reading records of a model's answer, or of its absence. */
export function readingOf<Answer extends object>({ answer, problem, model }: Asked<Answer>) {
  const type = 'reading';
  if (answer) return { type, model, reader: 'model', ...answer } as const;
  return { type, model, reader: 'nobody', answer: 'unread', why: problem } as const;
}
