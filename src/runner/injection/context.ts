import { child } from '../../base/data/json';
import type { EpisodeEvent, Injected } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { ChatModel } from '../../models/chat-model';
import { jsonIn } from '../../models/json-reply';
import { AGES, type Context, contextNote, LEVELS } from './notes';
import { contextMessages, type SpokenLine } from './prompt';
import { contextByRules } from './rules';

const WINDOW = 16;

/** Reads only what the agent itself said and heard. Rules stand in for a reply that makes no sense. */
export async function inferContext(
  events: readonly EpisodeEvent[],
  model: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Injected> {
  const lines = eventsOf(events, 'message')
    .map(({ by, said, heard }): SpokenLine => ({ by, text: by === 'user' ? heard : said }))
    .filter(({ text }) => text)
    .slice(-WINDOW);
  const reply = await model?.complete(
    { messages: contextMessages(lines), tools: [], maySayNothing: true },
    { signal, isUsable: ({ text }) => readContext(text) !== undefined },
  );
  const inferred = reply && readContext(reply.text);
  return {
    type: 'injected',
    text: contextNote(inferred ?? contextByRules(lines)),
    source: inferred ? 'model' : 'rules',
    ...(reply && { usage: reply.usage }),
  };
}

function readContext(reply: string): Context | undefined {
  const answer = jsonIn(reply);
  const oneOf = <Word extends string>(key: string, words: readonly Word[]) =>
    words.find((word) => word === String(child(answer, key)).toLowerCase());
  const [age, skill, frustration] = [
    oneOf('age', AGES),
    oneOf('skill', LEVELS),
    oneOf('frustration', LEVELS),
  ];
  return age && skill && frustration && { age, skill, frustration };
}
