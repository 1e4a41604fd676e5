import { fingerprint } from '../base/data/fingerprint';
import { child, type Json } from '../base/data/json';
import { memoize } from '../base/data/memoize';
import { SetupError } from '../base/text/setup-error';
import { excerpt } from '../base/text/wording';
import { takeExam } from '../grading/exam';
import { type AskOptions, nobody, type Reader, type Readers } from '../grading/reader';
import { ModelCache } from '../models/cached';
import {
  type ChatModel,
  type ChatReply,
  ModelError,
  Stopped,
  type Usage,
} from '../models/chat-model';
import type { Endpoint, Models } from '../models/endpoints';
import { jsonIn } from '../models/json-reply';
import { readScore, storeScore } from '../store/exams';
import { readerCacheDir } from '../store/paths';
import { ReplyCache } from '../store/reply-cache';

/** The advice is stored with a verdict, so it has to hold wherever the run is opened. */
const withAdvice = (lack: string) => `${lack} Name one under models.judge in rehearse.yaml.`;

interface ReaderOptions {
  /** The folder whose store keeps the answers and the exam's scores. */
  dir: string;
  connect(endpoint: Endpoint): Promise<ChatModel>;
  notify?(message: string): void;
  /** A reader that was unsure is not asked again. */
  keepsDoubts?: boolean;
}

/** Opened at the first question, and shared by the readers of a run. */
const answersOf = memoize(({ dir }: ReaderOptions) => ReplyCache.open(dir, readerCacheDir(dir)));

/** The first judge reads, or else the customer's model. `lack` says why, if it is known already that nobody will. */
export async function openReaders(
  { judges: named = [], reader: fallback }: Partial<Models>,
  options: ReaderOptions,
): Promise<Readers & { lack?: string }> {
  const open = async (endpoint: Endpoint, name: string) =>
    modelReader(name, endpoint, await options.connect(endpoint), options);

  const judges: Reader[] = [];
  for (const [index, endpoint] of named.entries()) {
    const namesakes = named.slice(0, index).filter(({ name }) => name === endpoint.name).length;
    const name = namesakes ? `${endpoint.name} (${namesakes + 1})` : endpoint.name;
    judges.push(await open(endpoint, name));
  }
  if (judges[0]) return { reader: judges[0], judges };
  const none = (lack: string) => ({ reader: nobody(withAdvice(lack)), judges, lack });
  if (!fallback) return none('There is no reader.');
  try {
    const score = await currentScore(fallback, options);
    if (score?.passed === false) return none(showFailure(fallback.name));
    const reader = await open(fallback, fallback.name);
    return { reader: score ? reader : examined(reader, fallback, options), judges };
  } catch (thrown) {
    // Where every customer has a script, nothing else needs this model's key.
    if (thrown instanceof SetupError) return none(`There is no reader: ${thrown.message}`);
    throw thrown;
  }
}

/** A score lapses when the server no longer lists the model that earned it. */
async function currentScore(endpoint: Endpoint, { dir, connect }: ReaderOptions) {
  const score = await readScore(dir, endpoint);
  const listed = (score?.served && (await (await connect(endpoint)).list?.())) || [];
  const isListed = listed.some((id) => id === score?.served || id === endpoint.name);
  return isListed || listed.length === 0 ? score : undefined;
}

/** Only replies that were answers are kept, and one question is never under way twice. */
export function modelReader(
  name: string,
  endpoint: Endpoint,
  model: ChatModel,
  options?: ReaderOptions,
): Reader {
  let kept: ModelCache | undefined;
  const known = new Map<string, Promise<ChatReply>>();
  return {
    name,
    async ask({ messages, read }, { signal, afresh, onWasted }) {
      const key = fingerprint(name, endpoint.api, endpoint.parameters, messages);
      const cache = await (options && answersOf(options));
      kept ??= cache && new ModelCache(cache, model, endpoint, options?.notify);
      const failed = (problem: string, usages: Usage[] = []) => ({ model: name, problem, usages });
      try {
        signal.throwIfAborted();
        const stored = afresh ? undefined : await kept?.get(key);
        const earlier = known.get(key) ?? stored?.reply;
        const asking = earlier ?? model.complete({ messages, tools: [] }, { signal, onWasted });
        known.set(key, Promise.resolve(asking));
        const reply = await asking;
        const usages = [earlier ? { ...reply.usage, cached: true as const } : reply.usage];
        const answer = read(jsonIn(reply.text));
        if (!answer) {
          known.delete(key);
          const said = excerpt(reply.text);
          return failed(`${name} gave no answer that can be checked. It said: ${said}`, usages);
        }
        // A reader that is unsure leaves the episode ungraded, which the next run should try to mend.
        const isKept = options?.keepsDoubts || child(answer as Json, 'answer') !== 'unread';
        if (!earlier && isKept) await kept?.set(key, reply);
        return { model: name, answer, usages };
      } catch (thrown) {
        known.delete(key);
        if (signal.aborted) return { ...failed('The run was cancelled first.'), stopped: true };
        if (thrown instanceof Stopped) return { ...failed(thrown.message), stopped: true };
        if (thrown instanceof ModelError) return failed(thrown.message);
        throw thrown;
      } finally {
        cache?.close();
      }
    },
  };
}

/** A reader that sits the exam at its first question, and answers none unless it passes. */
function examined(reader: Reader, endpoint: Endpoint, { dir, notify }: ReaderOptions): Reader {
  const { name } = reader;
  const failure = withAdvice(showFailure(name));
  let sitting: ReturnType<typeof takeExam> | undefined;
  const sit = async (options: AskOptions) => {
    notify?.(`No judge is named, so ${name} sits a short exam to be the reader.`);
    const sat = await takeExam(reader, options, { stopEarly: true });
    if (sat.problem) {
      // The server may be well again by the next question.
      sitting = undefined;
      return sat;
    }
    storeScore(dir, endpoint, sat.score);
    notify?.(sat.score.passed ? `${name} passed the exam.` : failure);
    return sat;
  };
  return {
    name,
    async ask(question, options) {
      const isFirst = !sitting;
      sitting ??= sit(options);
      const { score, problem, stopped, usages } = await sitting;
      const fit = score.passed ? reader : nobody(failure);
      const excuse = `${name} could not sit the exam. ${problem}`;
      const reply = problem
        ? { model: name, problem: excuse, stopped, usages: [] }
        : await fit.ask(question, options);
      return isFirst ? { ...reply, usages: [...usages, ...reply.usages] } : reply;
    },
  };
}

function showFailure(name: string): string {
  return `There is no reader: ${name} failed the exam for readers.`;
}
