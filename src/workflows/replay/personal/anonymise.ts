// A logged episode with stand-ins for its personal data. All that is saved is made from this.

import type { Json } from '../../../base/data/json';
import type { EpisodeEvent } from '../../../events/events';
import type { Ask } from '../../../grading/reader';
import type { StoredEpisode } from '../../../store/stored-episode';
import { nameInWords } from '../../../suite/domain/tool-words';
import { EMAIL, emailStandIns } from './emails';
import { namesInStructure } from './find-names';
import { digitsOf } from './find-numbers';
import { guessNames } from './guess-names';
import { namesQuestion } from './names-question';
import { nameReplacer, nameStandIns } from './replace-names';
import { numberStandIns } from './replace-numbers';
import { editTexts, type Field, PROSE, type Text, textsIn, wordsIn } from './texts';
import { vocabularyOf } from './vocabulary';

interface Anonymising {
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
  const { standIns, isHeld } = nameStandIns(
    [...certain, ...(answer?.names ?? []), ...uncleared],
    read,
    texts,
    held,
  );
  const guessed = doubtful.flatMap((word) => (!read.has(word) && standIns.get(word)) || []);

  const all = withPrompt ? [...texts, ...textsIn(defined, 'prompt')] : texts;
  const emails = emailStandIns(all, held, standIns);
  const numbers = numberStandIns(all, held);
  const replaceNames = nameReplacer(standIns, read, vocabulary);
  const pieces = new RegExp(`(${EMAIL.source})`, 'u');
  const editor = (isConversation: boolean) => (text: string, field: Field) =>
    text
      .split(pieces)
      .map((piece, at) =>
        at % 2
          ? emails.replace(piece)
          : replaceNames(numbers.replace(piece, field), field, isConversation),
      )
      .join('');
  const clean = <Value>(value: Value, tool = '') =>
    editTexts(value as Json, editor(true), { ...PROSE, parent: nameInWords(tool) }) as Value;
  const cleanInstructions = <Value>(value: Value) =>
    editTexts(value as Json, editor(false)) as Value;
  const tools = header.tools.map((tool) => ({
    ...tool,
    description: cleanInstructions(tool.description),
    parameters: cleanInstructions(tool.parameters),
  }));
  const events = episode.events.map((event) => cleanEvent(event, clean));
  return {
    original: {
      ...original,
      header: { ...header, tools },
      episode: { ...episode, events },
      prompt: cleanInstructions(prompt),
    },
    clean,
    /** By kind, what each stand-in has in all its spellings. */
    standIns: { names: [...standIns.values()], emails: emails.standIns, ...numbers.standIns },
    /** What is known to be personal, and is in a text that was made of this all the same. */
    keptIn(written: string) {
      const words = new Set(wordsIn(written));
      const named = new Set([...read, ...uncleared.flat().filter((word) => !standIns.has(word))]);
      return [
        ...[...named].filter((word) => words.has(word)),
        ...emails.kept.filter((email) => written.toLowerCase().includes(email)),
        ...numbers.kept.filter((number) => digitsOf(written).includes(digitsOf(number))),
      ];
    },
    /** The stand-ins of the words that may have been no names. */
    guessed,
    /** Why no reader looked for names. */
    unread: problem,
    isSuitesCustomer: (isHeld || emails.kept.length > 0) && emails.standIns.length === 0,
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
