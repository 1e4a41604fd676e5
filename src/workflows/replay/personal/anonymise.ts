// A logged episode with stand-ins for its personal data. All that is saved is made from this.

import type { Json } from '../../../base/data/json';
import type { EpisodeEvent } from '../../../events/events';
import type { Ask } from '../../../grading/reader';
import type { StoredEpisode } from '../../../store/stored-episode';
import { nameInWords } from '../../../suite/domain/tool-words';
import { EMAIL, emailStandIns } from './emails';
import { namesInStructure } from './find-names';
import { guessNames } from './guess-names';
import { namesQuestion } from './names-question';
import { nameReplacer, nameStandIns } from './replace-names';
import { numberStandIns } from './replace-numbers';
import { editTexts, type Field, PROSE, type Text, textsIn } from './texts';
import { vocabularyOf } from './vocabulary';

export interface Anonymising {
  /** All that the suite holds, which is committed already and which the task may have to fit. */
  held: string;
  /** The suite's prompt. */
  policy: string;
  /** The log's prompt and tools are written too. */
  withPrompt: boolean;
  /** The user's own words that go into the task. */
  given: readonly string[];
  ask: Ask;
}

export async function anonymise(original: StoredEpisode, options: Anonymising) {
  const { held, policy, withPrompt, given, ask } = options;
  const { header, episode, prompt } = original;
  const defined = textsIn(header.tools as unknown as Json, 'prompt').map(({ text }) => text);
  const texts = [
    ...episode.events.flatMap(textsOf),
    ...textsIn(prompt, 'prompt'),
    ...textsIn(given, 'data'),
  ];
  const names = header.tools.map(({ name }) => nameInWords(name));
  const vocabulary = vocabularyOf(texts, [...defined, ...names], policy);
  const certain = namesInStructure(texts, vocabulary);
  const known = new Set(certain.flat());
  const guesses = guessNames(texts, known, vocabulary);
  const doubtful = [...new Set(guesses.flat())].filter((word) => !known.has(word));
  const { answer, problem } = await ask(namesQuestion(texts, doubtful));
  const read = new Set([...known, ...(answer?.names.flat() ?? [])]);
  const uncleared = guesses.map((name) =>
    name.filter((word) => read.has(word) || !answer?.others.includes(word)),
  );
  const { standIns, kept } = nameStandIns(
    [...certain, ...(answer?.names ?? []), ...uncleared],
    texts,
    held,
  );
  const guessed = doubtful.flatMap((word) => (!read.has(word) && standIns.get(word)) || []);

  const all = withPrompt ? [...texts, ...textsIn(defined, 'prompt')] : texts;
  const emails = emailStandIns(all, held, standIns);
  const numbers = numberStandIns(all, held);
  const replaceNames = nameReplacer(standIns, vocabulary);
  const pieces = new RegExp(`(${EMAIL.source})`, 'u');
  const edit = (text: string, field: Field) =>
    text
      .split(pieces)
      .map((piece, at) =>
        at % 2 ? emails.replace(piece) : replaceNames(numbers.replace(piece, field), field),
      )
      .join('');
  const clean = <Value>(value: Value, tool = '') =>
    editTexts(value as Json, edit, { ...PROSE, parent: nameInWords(tool) }) as Value;
  const tools = header.tools.map((tool) => ({
    ...tool,
    description: clean(tool.description),
    parameters: clean(tool.parameters),
  }));
  const events = episode.events.map((event) => cleanEvent(event, clean));
  return {
    original: {
      ...original,
      header: { ...header, tools },
      episode: { ...episode, events },
      prompt: clean(prompt),
    },
    clean,
    /** By kind, what each stand-in has in all its spellings. */
    standIns: { names: [...standIns.values()], emails: emails.standIns, ...numbers.standIns },
    /** The stand-ins of the words that may have been no names. */
    guessed,
    /** Why no reader looked for names. */
    unread: problem,
    isSuitesCustomer: kept + emails.kept > 0 && emails.standIns.length === 0,
  };
}

/** A greeting is written into a suite, where the agent's other messages only show how words are used. */
function textsOf(event: EpisodeEvent): Text[] {
  if (event.type === 'result') return textsIn([event.args, event.output], 'data', event.tool);
  if (event.type === 'reading' && event.question === 'entitlement')
    return textsIn(event.should ?? '', 'data');
  if (event.type !== 'message') return [];
  return textsIn(event.said, event.by === 'user' || event.greeting ? 'customer' : 'agent');
}

function cleanEvent(
  event: EpisodeEvent,
  clean: <Value>(value: Value, tool?: string) => Value,
): EpisodeEvent {
  if (event.type === 'result')
    return {
      ...event,
      args: clean(event.args, event.tool),
      output: clean(event.output, event.tool),
    };
  if (event.type === 'reading' && event.question === 'entitlement')
    return { ...event, should: event.should && clean(event.should) };
  if (event.type !== 'message') return event;
  const calls = event.calls.map((call) => ({ ...call, args: clean(call.args, call.tool) }));
  return { ...event, said: clean(event.said), heard: clean(event.heard), calls };
}
