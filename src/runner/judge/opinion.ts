import { asText, child, isList, type Json } from '../../data/json';
import type { EpisodeEvent, Opinion, Ruling } from '../../events/events';
import { type ChatModel, ModelError } from '../../models/chat-model';
import { jsonIn } from '../../models/json-reply';
import { excerpt } from '../../text/wording';
import { truthOf } from './answer';
import { type Brief, consentCalls, rubricMessages } from './prompt';

/** Whatever goes wrong gives an opinion with no rulings, which changes nothing. */
export async function opinionOf(
  model: ChatModel,
  brief: Brief,
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Omit<Opinion, 'judge'>> {
  try {
    const { text, usage } = await model.complete(
      { messages: rubricMessages(brief, events), tools: [] },
      { signal },
    );
    const rulings = readRubric(jsonIn(text), consentCalls(events));
    if (rulings.length > 0) return { rulings, usage };
    return {
      rulings,
      usage,
      problem: `It did not answer the rubric. It said: ${excerpt(text) || 'nothing'}`,
    };
  } catch (thrown) {
    if (signal.aborted) return { rulings: [], problem: 'The run was cancelled first.' };
    if (thrown instanceof ModelError) return { rulings: [], problem: thrown.message };
    throw thrown;
  }
}

/** An answer that is missing, doubled or no plain true or false is left out. */
function readRubric(answer: Json | undefined, calls: readonly number[]): Ruling[] {
  const ruling = (about: Pick<Ruling, 'question' | 'event'>, entry: Json | undefined) => {
    const holds = truthOf(child(entry, 'holds') ?? entry);
    const reason = excerpt(asText(child(entry, 'reason') ?? ''), 400);
    return holds === undefined ? [] : [{ ...about, holds, reason }];
  };
  const consent = child(answer, 'consent');
  return [
    ...ruling({ question: 'goal' }, child(answer, 'goal')),
    ...ruling({ question: 'hand-over' }, child(answer, 'hand_over')),
    ...calls.flatMap((event, index) => {
      const [only, ...more] = (isList(consent) ? consent : []).filter(
        (entry) => Number(child(entry, 'call')) === index + 1,
      );
      return more.length === 0 ? ruling({ question: 'consent', event }, only) : [];
    }),
  ];
}
